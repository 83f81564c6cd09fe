"""Some recordings' rows in every table, as JSON Lines and as Arrow tables.

Utterances are nearly all of a release, and a clip's row repeats its recording's. So each is encoded once and
parsed once, and the rows that hold it are given that part of the result.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.json
from msgspec import Struct

from annotation.releases.columns import Column, columns_of
from annotation.releases.format import RECORDINGS, RecordingRow, ReleasedUtterance

LONGEST_ROW_FOR_ARROW = 900_000
"""In bytes. Arrow 27 cannot parse a row of about a megabyte, such as a very long recording's."""
ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
UTTERANCES = "utterances"
# No text can hold this, since JSON escapes its quotation marks.
OPENING = b',"utterances":['

# Arrow's own allocator would keep some 80 MB that it no longer needs.
MEMORY = pa.system_memory_pool()

ENCODER = msgspec.json.Encoder()


class Block:
    def __init__(self) -> None:
        self.lines: defaultdict[str, bytearray] = defaultdict(bytearray)
        """By table."""
        self._utterance_lines: list[bytes] = []
        self._utterance_count = 0
        self._bare_lines: defaultdict[str, bytearray] = defaultdict(bytearray)
        """The rows that hold utterances, without them."""
        self._held: defaultdict[str, list[list[range]]] = defaultdict(list)
        """For each such row, where its utterances are among the block's."""

    @property
    def size(self) -> int:
        return sum(map(len, self.lines.values()))

    def add(self, recording: RecordingRow, labelled: Mapping[str, Sequence[Any]]) -> None:
        encoded = ENCODER.encode_lines(recording.utterances)
        starts = [0, *(np.flatnonzero(np.frombuffer(encoded, np.uint8) == ord("\n")) + 1).tolist()]
        listed = memoryview(encoded.replace(b"\n", b","))
        for table, rows in {RECORDINGS: [recording], **labelled}.items():
            for row in rows:
                lines = self.lines[table]
                if not hasattr(row, UTTERANCES):
                    lines += ENCODER.encode_lines([row])
                    continue
                bare = ENCODER.encode_lines([msgspec.structs.replace(row, utterances=[])])
                gap, runs = bare.index(OPENING) + len(OPENING), _runs(row.utterances)
                lines += bare[:gap]
                for run in runs:
                    lines += listed[starts[run.start] : starts[run.stop]]
                lines[-1:] = bare[gap:]
                self._bare_lines[table] += bare
                before = self._utterance_count
                self._held[table].append([range(before + run.start, before + run.stop) for run in runs])
        self._utterance_lines.append(encoded)
        self._utterance_count += len(recording.utterances)

    def as_tables(self, schemas: Mapping[str, pa.Schema]) -> dict[str, pa.Table]:
        parsed = _parse(b"".join(self._utterance_lines), arrow_schema(ReleasedUtterance))
        utterances = parsed.to_struct_array()
        tables = {}
        for name, lines in self.lines.items():
            table = _parse(self._bare_lines.get(name, lines), schemas[name])
            if name in self._held:
                column = _lists(utterances, self._held[name])
                table = table.set_column(table.schema.get_field_index(UTTERANCES), UTTERANCES, column)
            tables[name] = table
        return tables


def _runs(utterances: Sequence[ReleasedUtterance]) -> list[range]:
    """Their positions, which rise. They are one run, unless a file's order is not that of its times."""
    whole = range(utterances[0].index, utterances[-1].index + 1)
    if len(whole) == len(utterances):
        return [whole]
    return [range(each.index, each.index + 1) for each in utterances]


def _lists(values: pa.ChunkedArray, rows: list[list[range]]) -> pa.ListArray:
    runs = _joined(run for row in rows for run in row)
    pieces = [chunk for run in runs for chunk in values.slice(run.start, len(run)).chunks]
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


def _parse(lines: bytes | bytearray, schema: pa.Schema) -> pa.Table:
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
