"""Writes each table as JSON Lines and as Parquet, a block of recordings at a time."""

import hashlib
import os
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet
from msgspec import Struct

from annotation.releases.blocks import MEMORY, Block, arrow_schema
from annotation.releases.format import RecordingRow, ReleasedFile, listing_of, parquet_file, table_file
from corpus.transcript import SPLITS, Split

BLOCK_BYTES = 4 * 1024 * 1024
"""Of JSON, in all tables. Each block becomes one row group of each."""
MOST_BLOCKS_WAITING = 3


class Tables(ExitStack):
    """Rows are encoded here. Other threads do the rest, which needs no GIL: each keeps the blocks' order."""

    def __init__(self, folder: Path, row_shapes: Mapping[str, type[Struct]]) -> None:
        super().__init__()
        self._schemas = {table: arrow_schema(shape) for table, shape in row_shapes.items()}
        self._blocks = {split: Block() for split in SPLITS}
        self._files = {
            (table, split): _SplitFiles(folder, table, split, schema, self)
            for table, schema in self._schemas.items()
            for split in SPLITS
        }
        # Entered last, so that they have finished before the files close.
        self._lines, self._converter, self._parquet = (
            self.enter_context(ThreadPoolExecutor(1)) for _ in range(3)
        )
        self._waiting: deque[tuple[Future[None], ...]] = deque()

    def add(self, recording: RecordingRow, labelled: Mapping[str, Sequence[Any]]) -> None:
        """`labelled` has the recording's rows in the other tables."""
        block = self._blocks[recording.split]
        block.add(recording, labelled)
        if block.size >= BLOCK_BYTES:
            self._hand_over(recording.split)
            self._wait_until(MOST_BLOCKS_WAITING)

    def start_finishing(self) -> None:
        for split, block in self._blocks.items():
            if block.size:
                self._hand_over(split)

    def finish(self) -> dict[str, ReleasedFile]:
        self.start_finishing()
        self._wait_until(0)
        return {name: listing for files in self._files.values() for name, listing in files.finish().items()}

    def _hand_over(self, split: Split) -> None:
        block, self._blocks[split] = self._blocks[split], Block()
        converted = self._converter.submit(block.as_tables, self._schemas)

        def write_lines() -> None:
            for table, lines in block.lines.items():
                self._files[table, split].write_lines(lines)

        def write_parquet() -> None:
            for table, rows in converted.result().items():
                self._files[table, split].write_parquet(rows)

        self._waiting.append((self._lines.submit(write_lines), self._parquet.submit(write_parquet)))

    def _wait_until(self, blocks: int) -> None:
        while len(self._waiting) > blocks:
            for writing in self._waiting.popleft():
                writing.result()


class _SplitFiles:
    def __init__(self, folder: Path, table: str, split: Split, schema: pa.Schema, stack: ExitStack) -> None:
        self._folder, self._hash, self._rows = folder, hashlib.sha256(), 0
        self._names = table_file(table, split), parquet_file(table, split)
        for name in self._names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        self._lines = stack.enter_context((folder / self._names[0]).open("wb"))
        # Arrow's own file, since each write to one of Python's would wait for the GIL.
        self._parquet_file = stack.enter_context(pa.OSFile(str(folder / self._names[1]), "wb"))
        self._parquet = stack.enter_context(
            pyarrow.parquet.ParquetWriter(
                self._parquet_file,
                schema,
                compression="snappy",
                use_dictionary=False,
                write_statistics=False,
                memory_pool=MEMORY,
            )
        )

    def write_lines(self, lines: bytearray) -> None:
        self._lines.write(lines)
        _start_writing_back(self._lines, len(lines))
        self._hash.update(lines)

    def write_parquet(self, rows: pa.Table) -> None:
        self._parquet.write_table(rows)
        self._rows += len(rows)

    def finish(self) -> dict[str, ReleasedFile]:
        self._parquet.close()
        self._parquet_file.close()
        lines, parquet = self._names
        return {
            lines: ReleasedFile(self._hash.hexdigest(), self._lines.tell(), self._rows),
            parquet: listing_of(self._folder / parquet),
        }


def _start_writing_back(file: BinaryIO, last_bytes: int) -> None:
    """The disk then works while the rest is made, and the sync at the end has little left to wait for."""
    if sys.platform == "linux":
        # Linux starts to write the pages out, and keeps them cached since they are not yet clean.
        os.posix_fadvise(file.fileno(), file.tell() - last_bytes, last_bytes, os.POSIX_FADV_DONTNEED)
