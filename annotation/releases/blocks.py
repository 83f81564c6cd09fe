"""Some recordings' rows in every table, as JSON Lines and as Arrow tables.

Utterances are nearly all of a release, and a clip's row repeats its recording's. So each is encoded once and
parsed once, and the rows that hold it are given that part of the result.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.json
from msgspec import Struct, structs

from annotation.releases.columns import Column, columns_of
from annotation.releases.format import RECORDINGS, RecordingRow, ReleasedUtterance

LONGEST_ROW_FOR_ARROW = 900_000
"""In bytes. Arrow 27 cannot parse a row of about a megabyte, such as one with a recognised transcript."""
MOST_UTTERANCES_A_PIECE = 500
ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
UTTERANCES = "utterances"
# No text can hold this, since JSON escapes its quotation marks.
OPENING = b',"utterances":['

# Arrow's own allocator would keep some 80 MB that it no longer needs.
MEMORY = pa.system_memory_pool()

ENCODER = msgspec.json.Encoder()


class Block:
    """`add` needs the GIL throughout. `lines` and `as_tables` hardly do, so other threads can call them."""

    def __init__(self) -> None:
        self.size = 0
        """Of its JSON, in bytes."""
        self._tables: defaultdict[str, _Rows] = defaultdict(_Rows)
        self._utterance_pieces: list[bytes] = []
        self._utterance_count = 0

    def add(self, recording: RecordingRow, labelled: Mapping[str, Sequence[Any]]) -> None:
        rows = [(RECORDINGS, recording), *((table, row) for table, some in labelled.items() for row in some)]
        runs = [_runs(getattr(row, UTTERANCES, ())) for _, row in rows]
        encoded, before = _EncodedRuns(recording.utterances, chain(*runs)), self._utterance_count
        for (table, row), its_runs in zip(rows, runs, strict=True):
            bare = ENCODER.encode_lines([structs.replace(row, utterances=[]) if its_runs else row])
            gathered, pieces = self._tables[table], [bare]
            if its_runs:
                gap = bare.index(OPENING) + len(OPENING)
                pieces = [bare[:gap], *encoded.listed(its_runs), bare[gap:]]
                gathered.runs.append([range(before + run.start, before + run.stop) for run in its_runs])
            gathered.pieces += pieces
            gathered.bare_lines.append(bare)
            self.size += sum(map(len, pieces))
        self._utterance_pieces += encoded.pieces
        self._utterance_count += len(recording.utterances)

    def lines(self, table: str) -> bytes:
        return b"".join(self._tables[table].pieces)

    def as_tables(self, schemas: Mapping[str, pa.Schema]) -> dict[str, pa.Table]:
        """Those that it has rows of."""
        lines = [part for piece in self._utterance_pieces for part in (b'{"utterances":[', piece, b"]}\n")]
        in_pieces = _parse(b"".join(lines), pa.schema([schemas[RECORDINGS].field(UTTERANCES)]))
        utterances = pa.chunked_array([chunk.values for chunk in in_pieces[UTTERANCES].chunks])
        tables = {}
        for name, rows in self._tables.items():
            tables[name] = _parse(b"".join(rows.bare_lines), schemas[name])
            if rows.runs:
                place, column = schemas[name].get_field_index(UTTERANCES), _lists(utterances, rows.runs)
                tables[name] = tables[name].set_column(place, UTTERANCES, column)
        return tables


class _Rows(Struct):
    pieces: list[bytes] = []
    """Of their JSON Lines."""
    bare_lines: list[bytes] = []
    """The same, without utterances."""
    runs: list[list[range]] = []
    """Where each row's utterances are among the block's, in a table that has any."""


class _EncodedRuns:
    """A recording's utterances as JSON, in pieces that begin and end wherever a run does."""

    def __init__(self, utterances: list[ReleasedUtterance], runs: Iterable[range]) -> None:
        ends = {edge for run in runs for edge in (run.start, run.stop)}
        edges = sorted(ends.union(range(0, len(utterances), MOST_UTTERANCES_A_PIECE)))
        self._places = {edge: place for place, edge in enumerate(edges)}
        self.pieces = [ENCODER.encode(utterances[start:stop])[1:-1] for start, stop in pairwise(edges)]

    def listed(self, runs: list[range]) -> list[bytes]:
        """With commas between them."""
        pieces = (self.pieces[self._places[run.start] : self._places[run.stop]] for run in runs)
        return [part for piece in chain(*pieces) for part in (b",", piece)][1:]


def _runs(utterances: Sequence[ReleasedUtterance]) -> list[range]:
    """Their positions, which rise. They are one run, unless a file's order is not that of its times."""
    if not utterances:
        return []
    whole = range(utterances[0].index, utterances[-1].index + 1)
    if len(whole) == len(utterances):
        return [whole]
    return [range(each.index, each.index + 1) for each in utterances]


def _lists(values: pa.ChunkedArray, rows: list[list[range]]) -> pa.ListArray:
    pieces = [chunk for run in _joined(chain(*rows)) for chunk in values.slice(run.start, len(run)).chunks]
    offsets = array("i", accumulate((sum(map(len, row)) for row in rows), initial=0))
    # `pa.array` would import pandas, which takes longer than all of this.
    return pa.ListArray.from_arrays(
        pa.Array.from_buffers(pa.int32(), len(offsets), [None, pa.py_buffer(offsets)]),
        pieces[0] if len(pieces) == 1 else pa.concat_arrays(pieces, MEMORY),
    )


def _joined(runs: Iterable[range]) -> list[range]:
    joined: list[range] = []
    for run in runs:
        if joined and joined[-1].stop == run.start:
            joined[-1] = range(joined[-1].start, run.stop)
        else:
            joined.append(run)
    return joined


def _parse(lines: bytes, schema: pa.Schema) -> pa.Table:
    whole = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines))
    exactly = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
    try:
        return pyarrow.json.read_json(pa.BufferReader(lines), whole, exactly, MEMORY)
    except pa.ArrowInvalid:
        if max(map(len, lines.splitlines())) < LONGEST_ROW_FOR_ARROW:
            raise
    return pa.Table.from_pylist(msgspec.json.Decoder().decode_lines(lines), schema)


def arrow_schema(row_shape: type[Struct]) -> pa.Schema:
    return pa.schema(map(_arrow_field, columns_of(row_shape)))


def _arrow_field(column: Column) -> pa.Field:
    holds = column.holds
    one = pa.struct(map(_arrow_field, holds)) if isinstance(holds, tuple) else ARROW_TYPES[holds]
    return pa.field(column.name, pa.list_(one) if column.repeated else one)
