import gzip
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.readers import bundle_line, read_file
from corpus.transcript import (
    AbstractSentence,
    ChaptersAnnotation,
    ParagraphsAnnotation,
    Segment,
    SummaryAnnotation,
    Transcript,
    Utterance,
    Word,
)

UTTERANCES = [{"start": 0, "end": 2, "text": "One two"}, {"start": 400, "end": 401, "text": "three. Four."}]


def recording(**fields):
    return {"id": "a", "utterances": UTTERANCES} | fields


def lines(*recordings):
    return "\n".join(map(json.dumps, recordings))


def test_loose_spellings_are_read_and_nothing_is_recut(read):
    utterances = [
        {"start": "4.5", "end": 6, "speaker": 0, "text": "and. so"},
        UTTERANCES[0] | {"speaker": None},
    ]
    given_as = recording(
        id=7,
        group=2.0,
        split="DEV",
        title=None,
        language="ES-mx",
        duration=1,
        audio_url="x",
        utterances=utterances,
    )
    assert read(given_as) == [
        Transcript(
            id="7",
            group="2",
            split="validation",
            language="es",
            duration_ms=6000,
            utterances=[Utterance(0, 4500, 6000, "and. so", 2, "0"), Utterance(1, 0, 2000, "One two", 2)],
            line=1,
        )
    ]


@pytest.mark.parametrize(
    ("write", "second_line"),
    [
        (lambda a, b: f"\ufeff{json.dumps(a)}\r\n\r\n{json.dumps(b)}\r\n", 3),
        (lambda a, b: gzip.compress(lines(a, b).encode()), 2),
        (lambda a, b: lines(a, b).encode("utf-16"), 2),
        (lambda a, b: json.dumps([a, b]), 1),
        (lambda a, b: json.dumps([a, b], indent=2), 17),
        (lambda a, b: f"{json.dumps(a, indent=2)}\n{json.dumps(b, indent=2)}", 16),
    ],
)
def test_layouts(read, write, second_line):
    first, second = read(write(recording(), recording(id="b")))
    assert (first.id, second.id, second.line, len(second.utterances)) == ("a", "b", second_line, 2)


def test_what_a_database_cannot_store_is_cleaned(read):
    [transcript] = read(recording(title="a\0b", utterances=[{"text": "x\ud800 \\u0000"}]))
    assert (transcript.title, transcript.utterances[0].text) == ("ab", "x\ufffd \\u0000")
    [transcript] = read(recording(utterances=[{"text": "only\0 a NUL"}]))
    assert transcript.utterances[0].text == "only a NUL"


@pytest.mark.parametrize(("url", "kept"), [("https://example.org/a", True), ("javascript:alert(1)", False)])
def test_only_a_web_address_is_kept(read, url, kept):
    assert read(recording(source_url=url))[0].source_url == (url if kept else "")


def test_short_forms_of_a_summary(read):
    annotations = [
        {
            "task": "summary",
            "extract": [1, 1],
            "abstract": "All of it.",
            "submitted_at": "2024-01-02T03:04:05",
        },
        {"task": "summary", "annotator": 5, "chitchat": True, "clips": [1], "clip_seconds": 300},
    ]
    assert read(recording(annotations=annotations))[0].annotations == (
        SummaryAnnotation(
            extract=(1,),
            abstract=(AbstractSentence("All of it."),),
            submitted_at=datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC),
        ),
        SummaryAnnotation(annotator="5", clips=(1,), clip_seconds=300),
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": "first"}, "the id “first” is already used on line 1"),
        ({"id": None}, "the recording has no id"),
        ({"id": "x" * 201}, "the id has 201 characters, and the limit is 200"),
        ({"utterances": []}, "the recording “a” has no utterances"),
        ({"utterances": [{"start": 1}]}, "utterances[0] has no text"),
        ({"utterances": [{"text": "a", "end": "soon"}]}, "utterances[0].end must be a number"),
        (
            {"utterances": [{"text": ""}] * 200_001},
            "the recording has 200,001 utterances, and the limit is 200,000",
        ),
        ({"duration": 3_600_000}, "a time of 3,600,000 seconds is past the limit of 168 hours"),
        ({"split": "holdout"}, "the split “holdout” is not train, validation or test"),
        ({"language": "xx"}, "“xx” is not a language code such as en, es or ja"),
    ],
)
def test_a_bad_recording_is_named_by_line_and_cause(refusal, fields, cause):
    assert refusal(lines(recording(id="first"), recording(**fields))) == (2, cause)


@pytest.mark.parametrize("broken", [0, 1])
def test_a_line_that_is_cut_short_is_named(refusal, broken):
    rows = [json.dumps(recording(id=name)) for name in "abc"]
    rows[broken] = rows[broken][:-1]
    line, cause = refusal("\n".join(rows))
    assert (line, cause.partition(":")[0]) == (broken + 1, "the JSON is not valid")


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [
        ({"task": "mood"}, "the task “mood” is not summary, paragraphs or chapters"),
        ({}, "the summary has no extract, abstract or chitchat"),
        ({"extract": [2]}, "the extract points at utterance 2, but the recording has only 0 to 1"),
        (
            {"abstract": [{"text": "x", "utterances": [-1]}]},
            "the abstract points at utterance -1, but the recording has only 0 to 1",
        ),
        ({"extract": [0], "chitchat": True}, "the summary is marked as chit-chat but has an extract"),
        ({"extract": [], "clips": [0]}, "clips needs clip_seconds, the length at which they were cut"),
        ({"extract": [], "clips": [2], "clip_seconds": 300}, "clip 2 is outside the recording"),
        (
            {"extract": [1], "clips": [0], "clip_seconds": 300},
            "the extract picks utterance 1 in clip 1, which clips does not list",
        ),
        ({"task": "chapters"}, "there are no segments"),
        (
            {"task": "chapters", "segments": [{"first": 1}]},
            "the first segment must start at utterance 0, not 1",
        ),
        (
            {"task": "paragraphs", "segments": [{"first": 0}, {"first": 0}]},
            "segments must be in ascending order, but 0 follows 0",
        ),
    ],
)
def test_a_bad_annotation_is_named(refusal, annotation, cause):
    content = recording(annotations=[{"task": "summary"} | annotation])
    assert refusal(content) == (1, f"in annotations[0], {cause}")


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
names = texts.map(str.strip).filter(bool)
spans = st.lists(st.integers(0, 600_000_000), min_size=2, max_size=2).map(sorted)


@st.composite
def transcripts(draw):
    utterances = []
    for index, text in enumerate(draw(st.lists(texts, min_size=1, max_size=4))):
        words = tuple(Word(*draw(spans), word) for word in text.split()[: draw(st.integers(0, 2))])
        utterances.append(
            Utterance(index, *draw(spans), text, len(text.split()), draw(texts), words, draw(st.booleans()))
        )
    positions = st.lists(st.integers(0, len(utterances) - 1), unique=True).map(tuple)
    segments = positions.map(lambda firsts: sorted({0, *firsts})).flatmap(
        lambda firsts: st.tuples(
            *(st.builds(Segment, st.just(first), st.tuples(names), st.booleans()) for first in firsts)
        )
    )
    shared = {
        "annotator": names,
        "submitted_at": st.none() | st.datetimes(timezones=st.just(UTC)),
        "active_ms": st.integers(0, 10**7),
        "model_made": st.booleans(),
        "suggestion_shown": st.booleans(),
    }
    abstracts = st.tuples(st.builds(AbstractSentence, names, positions, st.sampled_from([None, 0])))
    annotations = st.one_of(
        st.builds(SummaryAnnotation, extract=positions, abstract=abstracts, **shared),
        st.builds(SummaryAnnotation, clips=st.sampled_from([(), (0,)]), clip_seconds=st.just(60), **shared),
        st.builds(ParagraphsAnnotation, segments=segments, **shared),
        st.builds(ChaptersAnnotation, segments=segments, **shared),
    )
    return Transcript(
        **{field: draw(names) for field in ("id", "title", "description", "group", "licence", "media")},
        language="es",
        split=draw(st.sampled_from([None, "validation"])),
        source_url="https://example.org",
        duration_ms=max(utterance.end_ms for utterance in utterances) + draw(st.integers(0, 9)),
        utterances=utterances,
        annotations=tuple(draw(st.lists(annotations, max_size=3))),
        line=1,
    )


@given(transcripts())
def test_what_is_written_reads_back_the_same(tmp_path_factory, transcript):
    path = tmp_path_factory.getbasetemp() / "round-trip.jsonl"
    path.write_bytes(bundle_line(transcript))
    assert list(read_file(path)) == [transcript]
