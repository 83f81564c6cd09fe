"""When a project retrains a model, and which run is current."""

from typing import Annotated

from django.db import transaction
from django.db.models import QuerySet
from msgspec import Meta

from annotation.kinds.registry import DATASET_KINDS
from annotation.labels import ranked_labels
from models_bench.models import ROUNDS_KEPT, RetrainingRule, Run
from models_bench.registry import Task, level_of, require_installed, trainable
from models_bench.run_folder import Level
from models_bench.runs import NewRun, check_settings
from models_bench.score import BOARDS
from models_bench.systems import Board
from workspace.errors import Refused
from workspace.models import Project, User

KIND_OF_TABLE = {kind.table: name for name, kind in DATASET_KINDS.items()}
LABELLED_BOARDS = [board for board in BOARDS if board.source in KIND_OF_TABLE]


class NewRule(NewRun, forbid_unknown_fields=True):
    every_labels: Annotated[int, Meta(ge=1, le=10**6)] | None = None
    """Retrain once this many more labels have been accepted."""
    every_hours: Annotated[int, Meta(ge=1, le=24 * 366)] | None = None
    """Retrain this long after the last round, if there is a new label. With neither, only on request."""
    rounds_kept: Annotated[int, Meta(ge=1, le=10**6)] = ROUNDS_KEPT
    """An older round loses its release and run, unless they are in use or a person has worked with them."""


def current_run(project: Project, task: Task, level: Level | None = None) -> Run | None:
    """The run to make suggestions with. One that learned from an erased recording is not."""
    rule = standing_rules().filter(project=project, task=task, table=Board(task, level).table).first()
    return rule.current_run if rule else None


def standing_rules() -> QuerySet[RetrainingRule]:
    return RetrainingRule.objects.select_related("current__release").defer("current__release__manifest")


@transaction.atomic
def set_rule(project: Project, new: NewRule, by: User) -> RetrainingRule:
    """Replaces the rule for the same task and level, whose rounds and current run stay."""
    board = Board(trainable(new.model).task, level_of(new.model, new.level))
    if board not in LABELLED_BOARDS:
        raise Refused(f"{new.model} learns from no queue's labels, so it cannot be retrained.", field="model")
    require_installed(new.model)
    check_settings(Run(project=project, model=new.model, preset=new.preset, settings=new.settings))
    fields = {name: getattr(new, name) for name in NewRule.__struct_fields__ if name != "level"}
    return RetrainingRule.objects.update_or_create(
        project=project, task=board.task, table=board.table, defaults=fields | {"set_by": by}
    )[0]


def accepted_labels(rule: RetrainingRule) -> int:
    return ranked_labels(rule.project).filter(kind=KIND_OF_TABLE[rule.board.source]).count()
