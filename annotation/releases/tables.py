"""Writes each table as JSON Lines and as Parquet, a block of recordings at a time."""

import hashlib
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet
from msgspec import Struct

from annotation.releases.blocks import MEMORY, Block, arrow_schema
from annotation.releases.format import RecordingRow, ReleasedFile, listing_of, parquet_file, table_file
from corpus.transcript import SPLITS, Split
from workspace.files import sync

BLOCK_BYTES = 4 * 1024 * 1024
"""Of JSON, in all tables. Each block becomes one row group of each."""
MOST_BLOCKS_WAITING = 2
SWITCH_SECONDS = 0.0002
"""The other threads need the GIL back after each call. At Python's 5 ms they would mostly be waiting."""


class Tables(ExitStack):
    """Rows are encoded here. Other threads convert, write and sync them, which needs no GIL."""

    def __init__(self, folder: Path, row_shapes: Mapping[str, type[Struct]]) -> None:
        super().__init__()
        self._schemas = {table: arrow_schema(shape) for table, shape in row_shapes.items()}
        self._blocks = {split: Block() for split in SPLITS}
        self._files = {
            (table, split): _SplitFiles(folder, table, split, schema, self)
            for table, schema in self._schemas.items()
            for split in SPLITS
        }
        self.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_SECONDS)
        # Entered last, so that they have finished before the files close.
        self._syncer, self._parser, self._writer = (
            self.enter_context(ThreadPoolExecutor(1)) for _ in range(3)
        )
        self._syncing = self._syncer.submit(sync)
        self._waiting: deque[Future[None]] = deque()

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
        # A disk may report a failure only once, so the last sync could pass in spite of it.
        self._syncing.result()
        return {name: listing for files in self._files.values() for name, listing in files.finish().items()}

    def _hand_over(self, split: Split) -> None:
        block, self._blocks[split] = self._blocks[split], Block()
        parsed = self._parser.submit(block.as_tables, self._schemas)
        self._waiting.append(self._writer.submit(self._write, block, split, parsed))

    def _write(self, block: Block, split: Split, parsed: Future[dict[str, pa.Table]]) -> None:
        for table, rows in parsed.result().items():
            self._files[table, split].write(block.lines(table), rows)
        # The disk works while the rest is made, so the sync at the end has little left to wait for.
        if self._syncing.done():
            self._syncing.result()
            paths = [path for files in self._files.values() for path in files.paths]
            self._syncing = self._syncer.submit(sync, *paths)

    def _wait_until(self, blocks: int) -> None:
        while len(self._waiting) > blocks:
            self._waiting.popleft().result()


class _SplitFiles:
    def __init__(self, folder: Path, table: str, split: Split, schema: pa.Schema, stack: ExitStack) -> None:
        self._hash, self._rows = hashlib.sha256(), 0
        self._names = table_file(table, split), parquet_file(table, split)
        self.paths = lines, parquet = [folder / name for name in self._names]
        for path in self.paths:
            path.parent.mkdir(parents=True, exist_ok=True)
        self._lines = stack.enter_context(lines.open("wb"))
        # Arrow's own file, since each write to one of Python's would wait for the GIL.
        self._parquet_file = stack.enter_context(pa.OSFile(str(parquet), "wb"))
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

    def write(self, lines: bytes, rows: pa.Table) -> None:
        self._lines.write(lines)

        self._hash.update(lines)
        self._parquet.write_table(rows)
        self._rows += len(rows)

    def finish(self) -> dict[str, ReleasedFile]:
        self._parquet.close()
        self._parquet_file.close()
        lines, parquet = self._names
        return {
            lines: ReleasedFile(self._hash.hexdigest(), self._lines.tell(), self._rows),
            parquet: listing_of(self.paths[1]),
        }
