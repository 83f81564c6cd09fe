"""Scores a baseline, a run or a file of predictions against a release's reference labels."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from annotation.releases.format import read_manifest, read_table, row_counts
from corpus.transcript import Split
from models_bench.registry import BASELINES, TASKS
from models_bench.run_folder import LEVELS, Level, RunRecord, SeenRecording
from models_bench.scorer import Result, Scorer, Scores
from models_bench.systems import Board, board_of, find_run, is_file
from models_bench.tasks.task import scorings
from workspace.errors import Refused
from workspace.progress import QUIET, Progress

SCORINGS = scorings()
BOARDS = [Board(task, level) for task in SCORINGS for level in ([None] if TASKS[task].table else LEVELS)]


def score(
    system: str,
    release: Path,
    *,
    level: Level | None = None,
    split: Split = "test",
    progress: Progress = QUIET,
) -> Scores:
    if system == "oracle" and level is None:
        rows = row_counts(read_manifest(release))
        boards = [board for board in BOARDS if system in BASELINES.get(board.task, ())]
        level = next((board.level for board in boards if rows[board.source][split]), None)
    return evaluate(system, scorer_for(board_of(system, level), release, split), progress).scores


def scorer_for(board: Board, release: Path, split: Split = "test") -> Scorer[Any]:
    if board.task not in SCORINGS:
        raise Refused(f"A release holds nothing to score {board} against; use `earmark predict`.")
    return SCORINGS[board.task].scorer(release, board.level, split)


def evaluate(system: str, scorer: Scorer[Any], progress: Progress = QUIET) -> Result:
    if not scorer.recordings:
        raise Refused(
            f"The release's {scorer.split} split has no {scorer.lacks}; add some and release again."
        )
    if is_file(system):
        return scorer.measure(system, scorer.read(Path(system)))
    if (run := find_run(system)) and (seen := seen_recording(run, scorer)):
        raise Refused(
            f"This run was {seen[0]} on the transcript of {seen[1]}, "
            f"which is in this release's {scorer.split} split; train a run on this release instead."
        )
    return scorer.measure(system, scorer.ask(system, progress))


def seen_recording(run: RunRecord, scorer: Scorer[Any]) -> tuple[str, str] | None:
    return seen_among(run, scorer.release, scorer.split, scorer.recordings)


def seen_among(
    run: RunRecord, release: Path, split: Split, recordings: Iterable[str]
) -> tuple[str, str] | None:
    """Whether the run was "trained" or "tuned" on a recording that is to be scored, and which."""
    # Validation is where runs are tuned and compared, so only there may a run meet what it was tuned on.
    seen = {} if split == "validation" else {each.fingerprint: "tuned" for each in run.tuned_on}
    seen |= {each.fingerprint: "trained" for each in run.trained_on}
    scored = set(recordings)
    for recording in read_table(release, "recordings", split, SeenRecording):
        if recording.id in scored and recording.fingerprint in seen:
            return seen[recording.fingerprint], recording.id
    return None
