"""An annotator's pages."""

from django.db.models import F, Max, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from msgspec import Struct

from annotation import inbox
from annotation.admissions import practice_result
from annotation.assignments import own_assignment
from annotation.guidelines import changes_between, guidelines_of, version_known, version_read
from annotation.models import Assignment, Status
from annotation.pools import queues_for
from annotation.progress import submitted_since
from frontend.localtime import start_of_today
from frontend.side_by_side import side_by_side
from frontend.views.page import InProject, SignedIn, page, paged, project_page, query, show
from workspace.access import Ability
from workspace.errors import NotFound
from workspace.shapes import Id


class WorkQuery(Struct):
    assignment: Id | None = None
    seen: Id | None = None
    """The version of the guidelines that an open workbench has."""


@page
def workbench(request: SignedIn, id: int) -> HttpResponse:
    asked = query(request, WorkQuery)
    assignment_id = asked.assignment
    # Someone who has left the pool can still open their own work.
    queue = (
        own_assignment(request.user, assignment_id).queue
        if assignment_id
        else queues_for(request.user).filter(pk=id).first()
    )
    if queue is None or queue.pk != id:
        raise NotFound("There is no such queue.")
    known = version_known(queue, request.user) or asked.seen or 0
    config = {
        "queue": queue.pk,
        "kind": queue.kind,
        "user": request.user.pk,
        "today": submitted_since(request.user, queue, start_of_today()),
        "assignment": assignment_id,
        "guidelineVersion": queue.guideline_version,
        "guidelinesChanged": 0 < known < queue.guideline_version,
        "guidelinesRead": version_read(queue, request.user) == queue.guideline_version,
        "homeUrl": reverse("overview", args=[queue.project.slug]),
        "historyUrl": reverse("own-work", args=[queue.project.slug]),
    }
    guidelines = guidelines_of(queue) or ""
    before = guidelines_of(queue, known) if config["guidelinesChanged"] else None
    context = {
        "project": queue.project,
        "queue": queue,
        "kind": queue.kind,
        "guidelines": guidelines,
        "changes": [] if before is None else changes_between(before, guidelines),
        "unread": inbox.unread_count(request.user, queue.project),
        "config": config,
    }
    return render(request, "workbench/page.html", context)


@project_page(Ability.BELONG)
def own_work(request: InProject) -> HttpResponse:
    theirs = Assignment.objects.filter(user=request.user, queue__project=request.membership.project)
    begun = theirs.filter(Q(status=Status.SUBMITTED) | Q(draft__isnull=False) | Q(has_feedback=True))
    rows = begun.select_related("queue", "task__recording").annotate(
        clip_number=F("task__clip__number"), revision=Max("labels__revision")
    )
    return show(request, "own_work", "own-work", page=paged(request, rows.order_by("-id")))


@project_page(Ability.BELONG)
def own_inbox(request: InProject) -> HttpResponse:
    messages = inbox.messages_of(request.user, request.membership.project)
    rows = messages.annotate(queue_name=F("queue__name"), status=F("assignment__status"))
    return show(request, "inbox", "inbox", page=paged(request, rows))


@project_page(Ability.BELONG)
def practice_answer(request: InProject, id: int) -> HttpResponse:
    assignment = own_assignment(request.user, id)
    if assignment.queue.project_id != request.membership.project_id:
        raise NotFound("There is no such assignment.")
    label, known, others = practice_result(assignment)
    return show(
        request,
        "practice_answer",
        "own-work",
        sheet=side_by_side(label, [("Yours", label), ("The answer", known.label)]),
        queue=assignment.queue,
        explanation=known.explanation,
        score=label.score,
        others=others,
    )
