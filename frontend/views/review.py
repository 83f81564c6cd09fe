"""A reviewer's pages: labels that wait, questions, and adjudication."""

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from msgspec import Struct

from annotation import adjudication, reviews
from annotation.guidelines import guidelines_of
from annotation.kinds.registry import KINDS
from annotation.labels import beside
from annotation.models import Label, Review
from annotation.questions import questions_in
from frontend.side_by_side import side_by_side
from frontend.views.page import InProject, paged, project_page, query, show
from workspace.access import Ability
from workspace.errors import NotFound
from workspace.models import Project

RECENT = 15


def waiting_counts(project: Project) -> dict[str, int]:
    return {
        "labels": reviews.backlog(project).count(),
        "questions": questions_in(project).filter(answered_at=None).count(),
    }


def _show_tab(request: InProject, name: str, **context: object) -> HttpResponse:
    counts = waiting_counts(request.membership.project)
    return show(request, name, "review", tab=name, counts=counts, **context)


@project_page(Ability.REVIEW)
def backlog(request: InProject) -> HttpResponse:
    project = request.membership.project
    rows = reviews.backlog(project).defer("content", "figures")
    waiting = rows.annotate(
        title=F("recording__title"), clip_number=F("clip__number"), queue_name=F("assignment__queue__name")
    )
    done = reviews.reviews_in(project).annotate(
        title=F("label__recording__title"), clip_number=F("label__clip__number")
    )
    return _show_tab(
        request,
        "review",
        page=paged(request, waiting),
        can_start=reviews.backlog_for(request.user, project).exists(),
        recent=done[:RECENT],
    )


@project_page(Ability.REVIEW)
def questions(request: InProject) -> HttpResponse:
    rows = questions_in(request.membership.project).select_related("answered_by")
    described = rows.annotate(
        asker=F("assignment__user__username"),
        queue_name=F("assignment__queue__name"),
        title=F("assignment__task__recording__title"),
        recording_id=F("assignment__task__recording_id"),
        clip_id=F("assignment__task__clip_id"),
        clip_number=F("assignment__task__clip__number"),
    )
    unanswered_first = described.order_by(F("answered_at").desc(nulls_first=True), "id")
    return _show_tab(request, "questions", page=paged(request, unanswered_first))


@project_page(Ability.REVIEW)
def contested(request: InProject) -> HttpResponse:
    rows = adjudication.contested(request.membership.project)
    return _show_tab(request, "contested", page=paged(request, rows))


def _label(request: InProject, id: int) -> Label:
    label = reviews.work_label(request.user, id)
    if label.project_id != request.membership.project_id:
        raise NotFound("There is no such label.")
    return label


@project_page(Ability.REVIEW)
def labels_beside(request: InProject, id: int) -> HttpResponse:
    label = _label(request, id)
    labels, settles = list(beside(label)), KINDS[label.kind].has_right_answer
    return show(
        request,
        "labels_beside",
        "review",
        sheet=side_by_side(
            label, [("Reference" if each.adjudicated else each.annotator, each) for each in labels]
        ),
        has_stake=settles and adjudication.has_a_stake(request.user, label),
        settles=settles,
        queues=request.membership.project.queues.filter(kind=label.kind) if settles else [],
    )


class DeskQuery(Struct):
    adjudicate: bool = False


@project_page(Ability.REVIEW)
def desk(request: InProject, id: int) -> HttpResponse:
    """One label in its kind's own editor, to review or to edit into the reference."""
    project, label = request.membership.project, _label(request, id)
    adjudicating = query(request, DeskQuery).adjudicate or label.adjudicated
    queue = label.assignment.queue if label.assignment else None
    same_work = Review.objects.filter(label__assignment=label.assignment) if queue else label.reviews.all()
    earlier = list(same_work.select_related("reviewer").order_by("-id"))
    is_own = adjudication.has_a_stake if adjudicating else reviews.is_author
    config = {
        "label": label.pk,
        "kind": label.kind,
        "adjudicating": adjudicating,
        "earlier": earlier[0].comments if earlier else [],
        "project": project.slug,
        "homeUrl": reverse("review", args=[project.slug]),
        "besideUrl": reverse("labels-beside", args=[project.slug, label.pk]),
    }
    context = {
        "project": project,
        "queue": queue,
        "kind": label.kind,
        "label": label,
        "earlier": earlier,
        "is_own": is_own(request.user, label),
        "guidelines": queue and guidelines_of(queue, label.guideline_version),
        "config": config,
    }
    return render(request, "workbench/review.html", context)
