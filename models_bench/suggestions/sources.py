"""The runs and baselines that can make a kind's suggestions."""

from typing import NamedTuple

from annotation.kinds.registry import DATASET_KINDS
from annotation.models import Queue
from models_bench.models import Run
from models_bench.previews.choice import usable_runs
from models_bench.registry import BASELINES
from models_bench.retraining.rules import current_run
from models_bench.run_folder import LEVELS
from models_bench.systems import Board
from workspace.models import Project

CURRENT = "current"
BASELINES_OFFERED = {
    "summaries": ("longest", "lead", "textrank"),
    "keyphrases": ("tfidf", "yake"),
    "boundaries": ("even",),
}
MODELS_WITH_DOUBT = ("ranker",)

Choice = int | str
"""A run's id, a baseline's name, or `current` for the run that retraining keeps."""


class Source(NamedTuple):
    choice: Choice
    name: str
    run: Run | None = None

    @property
    def system(self) -> str:
        return str(self.run.folder) if self.run else self.name

    @property
    def has_doubt(self) -> bool:
        return self.run is not None and self.run.model in MODELS_WITH_DOUBT


def boards_of(queue: Queue) -> dict[str, Board]:
    """By the setting that each fills. A chapter queue takes only what was trained for chapters."""
    table = DATASET_KINDS[queue.kind].table if queue.kind in DATASET_KINDS else None
    if table in LEVELS:
        return {"model": Board("keyphrases", table), "segmenter": Board("boundaries", table)}
    return {"model": Board("summaries")} if table == "summaries" else {}


def sources_for(project: Project, board: Board) -> list[Source]:
    """The newest run first."""
    runs = [run for run in usable_runs(project) if run.board == board]
    return [
        *(Source(run.pk, run.name, run) for run in runs),
        *(Source(name, name) for name in BASELINES_OFFERED[board.task]),
    ]


def resolve(project: Project, board: Board, choice: Choice | None) -> Source | None:
    """None where nothing stands behind the choice now."""
    if choice == CURRENT:
        run = current_run(project, board.task, board.level)
        choice = run.pk if run else None
    return next((each for each in sources_for(project, board) if each.choice == choice), None)


def described(source: Source, board: Board) -> str:
    if source.run:
        return f"{source.name}, on release {source.run.release.number}"
    return f"{source.name}: {BASELINES[board.task][source.name].description.lower()}"
