"""Small release folders, written without a database."""

import hashlib
import json
from random import Random

import msgspec

from annotation.releases.format import (
    FORMAT_VERSION,
    MANIFEST,
    ChapterParagraph,
    ChapterRow,
    HostedKeyphrase,
    Keyphrase,
    Manifest,
    RecordingRow,
    ReleasedFile,
    ReleasedUtterance,
    SegmentRow,
    SummaryLabelRow,
    SummaryRow,
    table_file,
)
from corpus.text.language import language
from corpus.text.phrases import PhraseFinder
from corpus.transcript import SPLITS

CLIP_SECONDS = 60
TABLES = {
    "recordings": RecordingRow,
    "summaries": SummaryRow,
    "paragraphs": SegmentRow,
    "chapters": ChapterRow,
}
WORDS = "we paint the sky with a soft brush and then blend each cloud on its own layer".split()  # noqa: SIM905


def label(extract, abstract=""):
    return SummaryLabelRow("annotator-1", extract, abstract, chitchat=not extract, model_made=False)


def recording(name, split, clips, labels=None, *, code="en", selected=None):
    """`clips` holds each clip's texts. `labels` maps a clip's number to its labels, the reference first."""
    utterances, by_clip = [], []
    for number, texts in enumerate(clips):
        for place, text in enumerate(texts):
            start = number * CLIP_SECONDS + place
            words = language(code).count_words(text)
            utterances.append(ReleasedUtterance(len(utterances), start, start + 1, "", text, words, False))
        by_clip.append(utterances[len(utterances) - len(texts) :])
    row = RecordingRow(
        id=name,
        title=name,
        description="",
        group=name,
        split=split,
        language=code,
        source_url="",
        licence="",
        duration=len(clips) * CLIP_SECONDS,
        media="",
        fingerprint=hashlib.sha256(repr(clips).encode()).hexdigest(),
        selected_clips=list(range(len(clips))) if selected is None else selected,
        chitchat_clips=[],
        abstracts=[],
        utterances=utterances,
    )
    summaries = [
        SummaryRow(name, n, n * CLIP_SECONDS, (n + 1) * CLIP_SECONDS, code, by_clip[n], given[0], given)
        for n, given in (labels or {}).items()
    ]
    return row, summaries


def babble(seed, clips=2, utterances=12):
    generator = Random(seed)
    return [
        [" ".join(generator.choices(WORDS, k=generator.randint(5, 12))) for _ in range(utterances)]
        for _ in range(clips)
    ]


def three_splits(test_extract=(1, 4)):
    return [
        recording("unlabelled", "train", babble(1)),
        recording("held-out", "validation", babble(2), {0: [label([0, 3])], 1: [label([13, 20])]}),
        recording("final", "test", babble(3), {0: [label(list(test_extract), "We paint the sky.")]}),
    ]


def segmented(name, split, paragraphs, chapters=None, *, code="en"):
    """`paragraphs` holds (texts, phrases) for each. `chapters` holds (how many paragraphs, phrases)."""
    row, _ = recording(name, split, [texts for texts, _ in paragraphs], code=code)
    said = [utterance.text for utterance in row.utterances]
    finder = PhraseFinder(said, language(code))

    def segment(kind, first, last, phrases, *rest):
        found = [Keyphrase(phrase, bool(finder.find(phrase, first, last))) for phrase in phrases]
        span = (first, last, row.utterances[first].start, row.utterances[last].end)
        text = language(code).join(said[first : last + 1])
        return kind(name, *span, code, text, found, False, "annotator-1", [], *rest)

    def nested(inner):
        hosted = [HostedKeyphrase(phrase.text, phrase.present, None) for phrase in inner.keyphrases]
        return ChapterParagraph(inner.first, inner.last, hosted, off_topic=False)

    rows, first = [], 0
    for texts, phrases in paragraphs:
        rows.append(segment(SegmentRow, first, first + len(texts) - 1, phrases))
        first += len(texts)
    at = 0
    for count, phrases in chapters or []:
        inside, at = rows[at : at + count], at + count
        rows.append(segment(ChapterRow, inside[0].first, inside[-1].last, phrases, list(map(nested, inside))))
    return row, rows


TOPICS = [
    ("soft brush", "painting tools"),
    ("storm cloud", "weather"),
    ("layer mask", "editing"),
    ("colour wheel", "theory"),
]


def lesson(name, split, topics=TOPICS):
    """A paragraph on each topic, with one present phrase and one absent, and a chapter for every two."""
    paragraphs = [
        (
            [f"Now we turn to the {said}.", f"In {name} the {said} is what we need.", "So that is it."],
            [said, unsaid],
        )
        for said, unsaid in topics
    ]
    return segmented(name, split, paragraphs, [(2, list(topic)) for topic in topics[::2]])


def keyphrase_splits():
    """For `write_release`: six lessons, each of four paragraphs in two chapters."""
    splits = ["train"] * 4 + ["validation", "test"]
    return [lesson(f"lesson-{n}", split, TOPICS[n % 4 :] + TOPICS[: n % 4]) for n, split in enumerate(splits)]


def write_release(folder, recordings):
    """`recordings` holds what `recording` and `segmented` give."""
    files = {}
    for split in SPLITS:
        held = [each for row, labelled in recordings if row.split == split for each in (row, *labelled)]
        tables = {table: [row for row in held if type(row) is kind] for table, kind in TABLES.items()}
        for table, rows in tables.items():
            name, lines = table_file(table, split), msgspec.json.Encoder().encode_lines(rows)
            (folder / table).mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(lines)
            files[name] = ReleasedFile(hashlib.sha256(lines).hexdigest(), len(lines), len(rows))
    manifest = Manifest(FORMAT_VERSION, "tests", CLIP_SECONDS, {}, {}, [], files)
    (folder / MANIFEST).write_bytes(msgspec.json.encode(manifest))
    return folder


def write_predictions(folder, *rows, name="picks.jsonl"):
    """A row is a dict, or a line as it is to be written."""
    (folder / name).write_text(
        "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)
    )
    return str(folder / name)
