"""Small release folders, written without a database."""

import hashlib
from random import Random

import msgspec

from annotation.releases.format import (
    FORMAT_VERSION,
    MANIFEST,
    Manifest,
    RecordingRow,
    ReleasedFile,
    ReleasedUtterance,
    SummaryLabelRow,
    SummaryRow,
    table_file,
)
from corpus.text.language import language
from corpus.transcript import SPLITS

CLIP_SECONDS = 60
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


def write_release(folder, recordings):
    files = {}
    for split in SPLITS:
        held = [(row, summaries) for row, summaries in recordings if row.split == split]
        tables = {
            "recordings": [row for row, _ in held],
            "summaries": [summary for _, summaries in held for summary in summaries],
        }
        for table, rows in tables.items():
            name, lines = table_file(table, split), msgspec.json.Encoder().encode_lines(rows)
            (folder / table).mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(lines)
            files[name] = ReleasedFile(hashlib.sha256(lines).hexdigest(), len(lines), len(rows))
    manifest = Manifest(FORMAT_VERSION, "tests", CLIP_SECONDS, {}, {}, [], files)
    (folder / MANIFEST).write_bytes(msgspec.json.encode(manifest))
    return folder
