"""Rows share their utterances' encoding, and must come out as if each had been encoded alone."""

from collections import defaultdict

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from annotation.releases.blocks import OPENING, Block, arrow_schema
from annotation.releases.format import RecordingRow, SummaryLabelRow, SummaryRow, released_utterances
from annotation.releases.write import ROW_SHAPES
from corpus.transcript import Utterance

SCHEMAS = {table: arrow_schema(shape) for table, shape in ROW_SHAPES.items()}
TEXTS = st.text(max_size=5) | st.sampled_from([OPENING.decode(), "a\nb", '\\",', "]}"])
# Each utterance's clip and text. Clips interleave, and only the even ones have a row.
RECORDINGS = st.lists(st.tuples(st.integers(0, 3), TEXTS), min_size=1, max_size=8)


def rows_of(spoken, title):
    utterances = released_utterances(
        Utterance(n, 333 * n, 1000 * n, text, n, text, estimated=n % 3 == 1)
        for n, (_, text) in enumerate(spoken)
    )
    clips = defaultdict(list)
    for (clip, _), utterance in zip(spoken, utterances, strict=True):
        clips[clip].append(utterance)
    label = SummaryLabelRow("annotator-1", [0], title, False, False)
    summaries = [
        SummaryRow(title, clip, 0.0, 1.0, "en", clips[clip], label, [label])
        for clip in (0, 2)
        if clip in clips
    ]
    details = (title, title, title, "", "train", "en", "", "", 9.0, "", "", [], [], [])
    return RecordingRow(*details, utterances, recognised=utterances[:1]), summaries


@given(st.lists(st.tuples(RECORDINGS, TEXTS), min_size=1, max_size=3))
def test_both_forms_hold_each_row_as_it_would_be_encoded_alone(recordings):
    block, expected = Block(), defaultdict(list)
    for recording, summaries in (rows_of(*each) for each in recordings):
        block.add(recording, {"summaries": summaries})
        expected["recordings"].append(recording)
        expected["summaries"] += summaries
    tables = block.as_tables(SCHEMAS)
    assert tables.keys() == {table for table, rows in expected.items() if rows}
    for table, columns in tables.items():
        assert block.lines(table) == msgspec.json.Encoder().encode_lines(expected[table])
        assert (columns.schema, columns.to_pylist()) == (SCHEMAS[table], msgspec.to_builtins(expected[table]))
