"""The whole dashboard. What depends on labels alone is kept until they change."""

from typing import Annotated

from django.utils import timezone
from msgspec import Meta, Struct

from annotation.agreement.trends import tasks_to_narrow
from annotation.dashboard.agreement import AgreementTrends, agreement_trends
from annotation.dashboard.evidence import latest_work
from annotation.dashboard.flags import Flag, flags_of
from annotation.dashboard.pace import DayCount, QueuePace, daily_labels, paces_in
from annotation.dashboard.people import PersonFigures, people_figures
from annotation.dashboard.scope import Scope
from annotation.dashboard.suggestions import SuggestionEffects, suggestion_effects
from annotation.kinds.registry import kind_named
from workspace.errors import NotFound
from workspace.models import Project
from workspace.shapes import Id


class ScopeQuery(Struct, kw_only=True):
    kind: str | None = None
    """Without it or a queue, the kind of the project's first queue."""
    queue: Id | None = None


class DashboardQuery(ScopeQuery, kw_only=True):
    width: Annotated[float, Meta(ge=0.001, le=1)] = 0.05
    """The width wanted for the interval of agreement."""


class FlagQuery(ScopeQuery, kw_only=True):
    person: str | None = None
    sign: str | None = None
    """Of the flags that fit, the surest is meant."""


class Dashboard(Struct):
    kind: str
    flags: list[Flag]
    """The surest first."""
    queues: list[QueuePace]
    days: list[DayCount]
    people: list[PersonFigures]
    """Those who are flagged first, and then those who agree least with the others."""
    agreement: AgreementTrends | None
    suggestions: SuggestionEffects | None
    width: float
    more_shared_tasks: int | None
    """How many more would narrow the interval of `agreement.overall` to `width`. Null if too few are in."""


def scope_of(project: Project, asked: ScopeQuery) -> Scope:
    if asked.queue:
        if (queue := project.queues.filter(pk=asked.queue).first()) is None:
            raise NotFound("There is no such queue.")
        return Scope(project, queue.kind, queue)
    kind = asked.kind or project.queues.values_list("kind", flat=True).first() or "summary"
    return Scope(project, kind_named(kind).name)


def dashboard_of(scope: Scope, width: float) -> Dashboard:
    flags = flags_in(scope)
    agreement = scope.kept(f"agreement:{timezone.get_current_timezone_name()}", agreement_trends)
    flagged = list(dict.fromkeys(flag.person for flag in flags))

    def urgency(person: PersonFigures) -> tuple[int, float, str]:
        name = person.username
        own = agreement.people.get(name) if agreement else None
        rank = flagged.index(name) if name in flagged else len(flagged)
        return rank, own.value if own and own.value is not None else 1, name

    return Dashboard(
        kind=scope.kind,
        flags=flags,
        queues=paces_in(scope),
        days=daily_labels(scope),
        people=sorted(people_figures(scope), key=urgency),
        agreement=agreement,
        suggestions=suggestion_effects(scope),
        width=width,
        more_shared_tasks=tasks_to_narrow(agreement.overall, agreement.shared_tasks, width)
        if agreement
        else None,
    )


def flags_in(scope: Scope) -> list[Flag]:
    return scope.kept("flags", lambda scope: flags_of(latest_work(scope)))


def flag_named(scope: Scope, asked: FlagQuery) -> Flag | None:
    fitting = (
        flag
        for flag in flags_in(scope)
        if asked.person in (None, flag.person) and asked.sign in (None, flag.sign)
    )
    return next(fitting, None)
