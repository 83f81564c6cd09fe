"""Runs a baseline or a finished run on a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from models_bench.run_folder import Level
from models_bench.summarize.clips import EXTRACT_LENGTH
from models_bench.systems import Board, board_of, find_run
from models_bench.tasks.task import Asked, definition
from workspace.errors import Refused
from workspace.progress import QUIET, Progress


def predict(
    system: str,
    file: Path,
    *,
    language: str | None = None,
    recogniser: str | None = None,
    level: Level | None = None,
    segmenter: str | None = None,
    utterances: int = EXTRACT_LENGTH,
    clip_seconds: int | None = None,
    transcript_alone: bool = False,
    preset: str = "default",
    settings: dict[str, Any] | None = None,
    progress: Progress = QUIET,
) -> Iterator[Struct]:
    """`system` is a baseline's name or a run's folder. A run keeps its level or its clip length."""
    if system == "oracle":
        raise Refused("oracle copies a release's labels, so it can be scored but cannot predict.")
    run = find_run(system)
    if segmenter and not run and (cutter := find_run(segmenter)):
        level = level or cutter.level
    board = board_of(system, level)
    if segmenter:
        _check_segmenter(segmenter, system, board)
    if (settings or preset != "default") and board.task != "hierarchies":
        raise Refused(
            f"{system} takes no preset or settings here; a run keeps those that it was trained with."
        )
    asked = Asked(
        system=system,
        run=run,
        file=file,
        language=language,
        recogniser=recogniser,
        level=board.level,
        segmenter=segmenter,
        utterances=utterances,
        clip_seconds=clip_seconds,
        transcript_alone=transcript_alone,
        preset=preset,
        settings=settings or {},
        progress=progress,
    )
    return iter(definition(board.task).predict(asked))


def _check_segmenter(segmenter: str, system: str, board: Board) -> None:
    if board.task != "keyphrases":
        raise Refused(f"{system} gives {board}, and only keyphrases need a segmenter.", field="segmenter")
    if (gives := board_of(segmenter, board.level)).task != "boundaries":
        raise Refused(f"{segmenter} gives {gives}; name a segmenter's run.", field="segmenter")
