"""A paired comparison: two systems on the same items, and on the same bootstrap resamples of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from annotation.agreement.estimate import Estimate
from corpus.transcript import Split
from models_bench.metrics.means import Figure
from models_bench.registry import Task
from models_bench.run_folder import Level
from models_bench.score import SCORINGS, evaluate, scorer_for
from models_bench.systems import Board, board_of, find_run, is_file
from workspace.errors import Refused
from workspace.progress import QUIET, Progress

LEAST_ITEMS = 10
"""For a verdict. A bootstrap over fewer is far too sure of itself."""


class Side(NamedTuple):
    name: str
    figures: dict[str, Figure]
    by_item: Sequence[float]
    """The headline figure of each clip, segment or recording, in the release's order."""


class Difference(Struct):
    figure: str
    system: Estimate
    against: Estimate
    difference: Estimate
    """The system's figure less the other's."""
    verdict: Literal["better", "worse", "unclear"]
    """For the system. Unclear where the difference's 95% interval holds 0, or rests on too little."""


class Comparison(Struct, kw_only=True):
    system: str
    against: str
    task: Task
    level: Level | None
    differences: list[Difference]
    """The figures that both have, the headline first."""
    wins: int | None
    """Items on which the system has the better headline figure. Null between an extract and an abstract."""
    ties: int | None
    losses: int | None


def compare(
    system: str,
    against: str,
    release: Path,
    *,
    level: Level | None = None,
    split: Split = "test",
    progress: Progress = QUIET,
) -> Comparison:
    names = (system, against)
    # A baseline or a file takes the level of a run that it is compared with.
    level = level or next(
        (run.level for name in names if not is_file(name) and (run := find_run(name))), None
    )
    level = level or board_of(system).level or board_of(against).level
    ours, theirs = (board_of(name) if _has_no_level(name) else board_of(name, level) for name in names)
    require_one_board(system, ours, against, theirs)
    scorer = scorer_for(ours, release, split)
    results = {name: evaluate(name, scorer, progress) for name in names}
    sides = (
        Side(name, results[name].figures, [each.figure for each in results[name].outcomes]) for name in names
    )
    return paired(ours, *sides)


def _has_no_level(system: str) -> bool:
    return system != "oracle" and board_of(system).level is None


def require_one_board(system: str, ours: Board, against: str, theirs: Board) -> None:
    if ours != theirs:
        raise Refused(f"{system} gives {ours} and {against} gives {theirs}; compare two of one kind.")


def paired(board: Board, system: Side, against: Side) -> Comparison:
    sign = -1 if SCORINGS[board.task].scorer.lower_is_better else 1
    wins = ties = losses = None
    if next(iter(system.figures)) == next(iter(against.figures)):
        gains = [sign * (ours - theirs) for ours, theirs in zip(system.by_item, against.by_item, strict=True)]
        wins, ties, losses = sum(gain > 0 for gain in gains), gains.count(0), sum(gain < 0 for gain in gains)
    return Comparison(
        system=system.name,
        against=against.name,
        task=board.task,
        level=board.level,
        differences=[
            _difference(name, ours, against.figures[name], sign)
            for name, ours in system.figures.items()
            if name in against.figures
        ],
        wins=wins,
        ties=ties,
        losses=losses,
    )


def _difference(name: str, ours: Figure, theirs: Figure, sign: int) -> Difference:
    gap = (ours - theirs).estimate
    difference = Difference(name, ours.estimate, theirs.estimate, gap, "unclear")
    if ours.items >= LEAST_ITEMS and gap.low is not None and gap.high is not None and gap.low * gap.high > 0:
        difference.verdict = "better" if sign * gap.low > 0 else "worse"
    return difference
