"""The page of retraining: the rule, the current run, its learning curve and the rounds."""

import msgspec
from django.http import HttpResponse
from msgspec import Struct

from frontend.charts import learning_chart
from frontend.views.page import InProject, paged, project_page, query, show
from models_bench.learning_curve import LearningCurve
from models_bench.models import ROUNDS_KEPT, Round
from models_bench.registry import TRAINABLE, Task
from models_bench.retraining.judging import latest_curve
from models_bench.retraining.rules import LABELLED_BOARDS, accepted_labels, standing_rules
from models_bench.run_folder import Level
from models_bench.score import SCORINGS
from models_bench.systems import Board
from workspace.access import Ability
from workspace.errors import Refused

ROUNDS_A_PAGE = 20


class BoardQuery(Struct):
    task: Task = "summaries"
    level: Level | None = None


@project_page(Ability.RESEARCH)
def retraining(request: InProject) -> HttpResponse:
    asked = query(request, BoardQuery)
    if (board := Board(asked.task, asked.level)) not in LABELLED_BOARDS:
        raise Refused(f"Choose from {', '.join(map(str, LABELLED_BOARDS))}.", field="task")
    rules = standing_rules().filter(project=request.membership.project)
    rule = rules.filter(task=board.task, table=board.table).first()
    current = rule.current_run if rule else None
    rounds = (
        Round.objects.filter(rule=rule).select_related("job", "run", "release").defer("release__manifest")
    )
    measuring = latest_curve(current) if current else None
    curve = msgspec.convert(measuring.result, LearningCurve) if measuring and measuring.result else None
    names = [name for name, each in TRAINABLE.items() if each.task == board.task]
    scorer = SCORINGS[board.task].scorer
    noun = scorer.noun if board.level is None else board.level.removesuffix("s")
    return show(
        request,
        "retraining",
        "models",
        boards=LABELLED_BOARDS,
        board=board,
        rule=rule,
        rounds_kept=rule.rounds_kept if rule else ROUNDS_KEPT,
        current=current,
        standing=_standing(rounds.exclude(figure="").first(), current.pk) if current else None,
        new_labels=max(0, accepted_labels(rule) - rule.labels_seen) if rule else 0,
        under_way=rounds.filter(outcome="").first(),
        page=paged(request, rounds, ROUNDS_A_PAGE),
        trainable={name: TRAINABLE[name] for name in names},
        presets=TRAINABLE[names[0]].presets,
        settings_text="\n".join(f"{name}={_typed(it)}" for name, it in rule.settings.items()) if rule else "",
        lower_is_better=scorer.lower_is_better,
        noun=noun,
        measuring=measuring,
        curve=curve,
        chart=curve and learning_chart(curve.figure, noun, [(at.labelled, at.score) for at in curve.points]),
    )


def _typed(setting: object) -> str:
    return setting if isinstance(setting, str) else msgspec.json.encode(setting).decode()


def _standing(latest: Round | None, current: int) -> tuple[str, object] | None:
    """The current run's figure, from the latest round that scored it."""
    if latest is None or current not in (latest.run_id, latest.against_id):
        return None
    return latest.figure, latest.score if latest.run_id == current else latest.against_score
