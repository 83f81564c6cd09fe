"""Writes each table as JSON Lines and as Parquet, a block of rows at a time."""

import hashlib
import os
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import msgspec
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet
from msgspec import Struct

from annotation.releases.columns import Column, columns_of
from annotation.releases.format import ReleasedFile, listing_of, parquet_file, table_file
from corpus.transcript import SPLITS, Split

BLOCK_BYTES = 2 * 1024 * 1024
"""Of JSON. Each block becomes one row group."""
MOST_BLOCKS_WAITING = 2
LONGEST_ROW_FOR_ARROW = 900_000
"""In bytes. Arrow 27 cannot parse a row of about a megabyte, such as a very long recording's."""
ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}

# Arrow's own allocator would keep some 80 MB that it no longer needs.
MEMORY = pa.system_memory_pool()

_encode_into = msgspec.json.Encoder().encode_into


class Tables(ExitStack):
    """Rows are encoded here, while a second thread hashes, converts and writes, which need no GIL."""

    def __init__(self, folder: Path, row_shapes: Mapping[str, type[Struct]]) -> None:
        super().__init__()
        self._splits = {
            (table, split): _SplitFiles(folder, table, split, schema, self)
            for table, schema in ((table, arrow_schema(shape)) for table, shape in row_shapes.items())
            for split in SPLITS
        }
        # Entered last, so that it has finished before the files close.
        self._thread = self.enter_context(ThreadPoolExecutor(1))
        self._waiting: deque[Future[None]] = deque()

    def add(self, table: str, split: Split, rows: Iterable[Struct]) -> None:
        files = self._splits[table, split]
        for row in rows:
            _encode_into(row, files.block, -1)
            files.block += b"\n"
            files.rows += 1
            if len(files.block) >= BLOCK_BYTES:
                self._hand_over(files)

    def finish(self) -> dict[str, ReleasedFile]:
        for files in self._splits.values():
            if files.block:
                self._hand_over(files)
        self._wait_until(0)
        return {name: listing for files in self._splits.values() for name, listing in files.finish().items()}

    def _hand_over(self, files: "_SplitFiles") -> None:
        self._waiting.append(self._thread.submit(files.write, files.block))
        files.block = bytearray()
        self._wait_until(MOST_BLOCKS_WAITING)

    def _wait_until(self, blocks: int) -> None:
        while len(self._waiting) > blocks:
            self._waiting.popleft().result()


class _SplitFiles:
    def __init__(self, folder: Path, table: str, split: Split, schema: pa.Schema, stack: ExitStack) -> None:
        self.block, self.rows = bytearray(), 0
        self._folder, self._hash = folder, hashlib.sha256()
        self._names = table_file(table, split), parquet_file(table, split)
        for name in self._names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        self._lines, parquet = (stack.enter_context((folder / name).open("wb")) for name in self._names)
        self._parquet_file = parquet
        self._parquet = stack.enter_context(
            pyarrow.parquet.ParquetWriter(
                parquet,
                schema,
                compression="snappy",
                use_dictionary=False,
                write_statistics=False,
                memory_pool=MEMORY,
            )
        )
        self._parsing = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")

    def write(self, block: bytearray) -> None:
        self._lines.write(block)
        _start_writing_back(self._lines, len(block))
        self._hash.update(block)
        self._parquet.write_table(self._as_table(block))

    def _as_table(self, block: bytearray) -> pa.Table:
        whole = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block))
        try:
            return pyarrow.json.read_json(pa.BufferReader(block), whole, self._parsing, MEMORY)
        except pa.ArrowInvalid:
            if max(map(len, block.splitlines())) < LONGEST_ROW_FOR_ARROW:
                raise
        rows = msgspec.json.Decoder().decode_lines(block)
        return pa.Table.from_pylist(rows, self._parsing.explicit_schema)

    def finish(self) -> dict[str, ReleasedFile]:
        self._parquet.close()
        self._parquet_file.close()
        lines, parquet = self._names
        return {
            lines: ReleasedFile(self._hash.hexdigest(), self._lines.tell(), self.rows),
            parquet: listing_of(self._folder / parquet),
        }


def _start_writing_back(file: BinaryIO, last_bytes: int) -> None:
    """The disk then works while the rest is made, and the sync at the end has little left to wait for."""
    if sys.platform == "linux":
        # Linux starts to write the pages out, and keeps them cached since they are not yet clean.
        os.posix_fadvise(file.fileno(), file.tell() - last_bytes, last_bytes, os.POSIX_FADV_DONTNEED)


def arrow_schema(row_shape: type[Struct]) -> pa.Schema:
    return pa.schema(map(_arrow_field, columns_of(row_shape)))


def _arrow_field(column: Column) -> pa.Field:
    holds = column.holds
    one = pa.struct(map(_arrow_field, holds)) if isinstance(holds, tuple) else ARROW_TYPES[holds]
    return pa.field(column.name, pa.list_(one) if column.repeated else one)
