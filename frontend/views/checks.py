"""A lead's pages for a queue's guidelines, known answers and admissions."""

from django.db.models import Count, F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Struct

from annotation import admissions, gold
from annotation.guidelines import changes_between, guidelines_of, yet_to_read
from annotation.kinds.registry import KINDS
from annotation.labels import ranked_labels
from annotation.models import Label, Purpose
from frontend.side_by_side import side_by_side
from frontend.views.page import InProject, project_page, query, show
from workspace.access import Ability
from workspace.errors import NotFound
from workspace.shapes import Id

LABELS_OFFERED = 200
ANSWERS_SHOWN = 12


class ChecksQuery(Struct):
    label: Id | None = None


@project_page(Ability.MANAGE)
def checks(request: InProject, id: int) -> HttpResponse:
    queue = get_object_or_404(request.membership.project.queues, pk=id)
    attempts = gold.attempts_in(queue)
    scores, by_task = gold.scores_of(attempts), gold.grouped_by_task(attempts)
    known = gold.gold_in(queue).annotate(
        title=F("task__recording__title"),
        clip_number=F("task__clip__number"),
        author=F("label__annotator"),
        set_aside=F("task__set_aside"),
    )
    accepted = ranked_labels(queue.project).filter(kind=queue.kind)
    chosen = query(request, ChecksQuery).label
    offered = (accepted.filter(pk=chosen) if chosen else accepted).values(
        "id", "annotator", "adjudicated", title=F("recording__title"), clip_number=F("clip__number")
    )
    return show(
        request,
        "checks",
        "queues",
        queue=queue,
        kind=KINDS[queue.kind],
        known=[
            (each, len(by_task[each.task_id]), gold.mean_of(one.score for one in by_task[each.task_id]))
            for each in known
        ],
        has_hidden_gold=any(each.purpose == Purpose.GOLD for each in known),
        scores=scores,
        candidates=admissions.candidates_in(queue, scores) if queue.screened else [],
        offered=offered[:LABELS_OFFERED],
        chosen=chosen,
    )


@project_page(Ability.MANAGE)
def known_answer(request: InProject, id: int, known: int) -> HttpResponse:
    queue = get_object_or_404(request.membership.project.queues, pk=id)
    found = get_object_or_404(gold.gold_in(queue), pk=known)
    given = Label.objects.filter(assignment__task=found.task_id, independent=True).exclude(
        purpose=Purpose.WORK
    )
    named = [(each.annotator, each) for each in given.order_by("-id")[:ANSWERS_SHOWN]]
    sheet = side_by_side(found.label, [("Known answer", found.label), *named])
    return show(request, "known_answer", "queues", queue=queue, known=found, sheet=sheet)


class VersionQuery(Struct):
    version: Id | None = None


@project_page(Ability.READ)
def guidelines(request: InProject, id: int) -> HttpResponse:
    queue = get_object_or_404(request.membership.project.queues, pk=id)
    version = query(request, VersionQuery).version or queue.guideline_version
    text, before = guidelines_of(queue, version), guidelines_of(queue, version - 1)
    if text is None:
        raise NotFound("The guidelines have no such version.")
    made = Label.objects.filter(assignment__queue=queue, revision=1).order_by()
    return show(
        request,
        "guidelines",
        "queues",
        queue=queue,
        version=version,
        markdown=text,
        changes=[] if before is None else changes_between(before, text),
        versions=queue.guidelines.defer("markdown").order_by("-version"),
        labels_under=dict(made.values_list("guideline_version").annotate(Count("id"))),
        unread_by=yet_to_read(queue),
    )
