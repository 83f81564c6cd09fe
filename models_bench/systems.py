"""What a system is: a baseline's name, a run's folder or a file of predictions, with a task and a level."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from msgspec import Struct

from models_bench.predictions import task_of_file
from models_bench.registry import (
    BASELINE_NAMES,
    BASELINES,
    TASKS,
    TRAINABLE,
    Task,
    is_baseline,
    level_for,
    require_installed,
    require_modules,
    trainable,
)
from models_bench.run_folder import Level, RunRecord, read_run
from workspace.errors import Refused


class Board(Struct, frozen=True):
    """A task at a level. Systems can be compared when they are on one board."""

    task: Task
    level: Level | None = None

    @property
    def table(self) -> str:
        """The name that its leaderboard is listed under. The boards of one level share it."""
        return self.level or self.task

    @property
    def source(self) -> str:
        """The release's table that holds its references."""
        return TASKS[self.task].table or self.table

    def __str__(self) -> str:
        return f"{self.level.removesuffix('s')} {self.task}" if self.level else self.task


def is_file(system: str) -> bool:
    return not is_baseline(system) and Path(system).is_file()


def find_run(system: str) -> RunRecord | None:
    """The run in the folder `system`, or None for a baseline, whose name wins over a folder's."""
    if is_baseline(system):
        return None
    if Path(system).exists():
        return read_run(Path(system))
    if system in TRAINABLE:
        raise _untrained(system)
    names = ", ".join(BASELINE_NAMES)
    raise Refused(f"{system} is not a baseline ({names}), and no such folder or file exists.")


def _untrained(model: str) -> Refused:
    other = f"{model}-summarizer"
    hint = f" For abstracts, name {other}." if is_baseline(other) else ""
    return Refused(f"{model} must be trained first: run `earmark train`, then name the run's folder.{hint}")


def board_of(system: str, level: Level | None = None) -> Board:
    """A run knows its level. Others take `level`, or paragraphs; `oracle` without one is the summarizer."""
    if is_file(system):
        task = task_of_file(Path(system))
    elif run := find_run(system):
        board = Board(trainable(run.model).task, run.level)
        if level not in (None, run.level):
            raise Refused(f"{system} was trained for {board}, not for {level}.", field="level")
        return board
    else:
        tasks = [task for task, baselines in BASELINES.items() if system in baselines]
        task = tasks[-1 if level else 0]
    return Board(task, level_for(task, system, level))


def load_baseline(name: str, board: Board, release: Path | None) -> Any:
    baseline = BASELINES[board.task].get(name)
    if baseline is None:
        raise Refused(f"{name} gives no {board.task}; choose from {', '.join(BASELINES[board.task])}.")
    require_modules(name, baseline.needs)
    function = resolve_name(baseline.function)
    return function(release, board.level) if baseline.learns else function


def run_loader(run: RunRecord, task: Task, module: str) -> Any:
    """The `load` function in that module of the run's package."""
    model = trainable(run.model)
    if model.task != task:
        raise Refused(f"A {run.model} run gives {model.task}, not {task}; name another run.")
    require_installed(run.model)
    return resolve_name(f"{model.package}.{module}:load")
