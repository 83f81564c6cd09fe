"""A lead's pages for queues."""

from itertools import islice
from typing import Any, NamedTuple

import msgspec
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Struct

from annotation.follow_on import notices
from annotation.guidelines import guidelines_of
from annotation.judging.withheld import held_back
from annotation.kinds.best_worst import BestWorst
from annotation.kinds.registry import KINDS, kind_named
from annotation.models import Queue
from annotation.pools import on_the_other_side, pool_of
from annotation.progress import QueueProgress, people_in, progress_of, skips_in
from corpus.selection import Filters, describe
from frontend.views.judging import study_choices
from frontend.views.page import InProject, project_page, query, show
from frontend.views.selection import carried_selection
from workspace.access import Ability, can
from workspace.models import Project, Role

ROWS_SHOWN = 100


class RuleField(NamedTuple):
    name: str
    schema: dict[str, Any]
    value: object


def rule_fields(rules: Struct) -> list[RuleField]:
    """A kind's rules describe themselves, so the form needs to know nothing of kinds."""
    _, parts = msgspec.json.schema_components([type(rules)])
    properties = parts[type(rules).__name__]["properties"]
    for schema in properties.values():
        schema["enum"] = [level for level in ("block", "warn", "off") if level in schema.get("enum", ())]
    return [RuleField(name, schema, getattr(rules, name)) for name, schema in properties.items()]


def with_progress(project: Project) -> list[tuple[Queue, QueueProgress]]:
    found = list(project.queues.all())
    progress = progress_of(found)
    return [(queue, progress[queue.pk]) for queue in found]


@project_page(Ability.READ)
def queues(request: InProject) -> HttpResponse:
    return show(request, "queues", "queues", queues=with_progress(request.membership.project))


class KindQuery(Struct):
    kind: str = "summary"


@project_page(Ability.MANAGE)
def new_queue(request: InProject) -> HttpResponse:
    kind = kind_named(query(request, KindQuery).kind)
    is_study = kind.name == BestWorst.name
    return show(
        request,
        "new_study" if is_study else "new_queue",
        "queues",
        kind=kind,
        kinds=KINDS.values(),
        rules=rule_fields(kind.rules_shape()),
        guidelines=kind.starting_guidelines(),
        members=_members(request),
        pool=[] if kind.judges else _free_annotators(request.membership.project, kind.name),
        **(study_choices(request.membership.project) if is_study else carried_selection(request)),
    )


@project_page(Ability.READ)
def queue(request: InProject, id: int) -> HttpResponse:
    found = get_object_or_404(request.membership.project.queues, pk=id)
    kind = KINDS[found.kind]
    skips = skips_in(found).select_related("user", "task__recording").annotate(clip=F("task__clip__number"))
    return show(
        request,
        "queue",
        "queues",
        queue=found,
        kind=kind,
        progress=progress_of([found])[found.pk],
        filters=describe(msgspec.convert(found.filters, Filters)),
        people=people_in(found),
        held_back=held_back(found) if kind.judges else {},
        skips=skips[:ROWS_SHOWN],
        notices=list(islice(notices(found), ROWS_SHOWN)) if can(request.membership, Ability.MANAGE) else [],
        rules=rule_fields(msgspec.convert(found.rules, kind.rules_shape)),
        guidelines=guidelines_of(found),
        members=_members(request),
        pool=list(pool_of(found).values_list("username", flat=True)),
    )


def _members(request: InProject) -> list[tuple[str, str]]:
    members = request.membership.project.memberships.order_by("user__username")
    return list(members.values_list("user__username", "role"))


def _free_annotators(project: Project, kind: str) -> list[str]:
    """Those whom a new queue's pool can name without being refused."""
    taken = on_the_other_side(Queue(project=project, kind=kind, apart=True))
    free = project.memberships.filter(role=Role.ANNOTATOR).exclude(user__in=taken)
    return list(free.values_list("user__username", flat=True))
