"""An annotator's pages."""

from django.db.models import F, Max, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from msgspec import Struct

from annotation.assignments import own_assignment
from annotation.guidelines import guidelines_of
from annotation.models import Assignment, Status
from annotation.pools import queues_for
from annotation.progress import submitted_since
from frontend.localtime import start_of_today
from frontend.markdown import markdown_html
from frontend.views.page import InProject, SignedIn, page, paged, project_page, query, show
from workspace.access import Ability
from workspace.errors import NotFound
from workspace.shapes import Id


class WorkQuery(Struct):
    assignment: Id | None = None


@page
def workbench(request: SignedIn, id: int) -> HttpResponse:
    assignment_id = query(request, WorkQuery).assignment
    # Someone who has left the pool can still open their own work.
    queue = (
        own_assignment(request.user, assignment_id).queue
        if assignment_id
        else queues_for(request.user).filter(pk=id).first()
    )
    if queue is None or queue.pk != id:
        raise NotFound("There is no such queue.")
    config = {
        "queue": queue.pk,
        "kind": queue.kind,
        "user": request.user.pk,
        "today": submitted_since(request.user, queue, start_of_today()),
        "assignment": assignment_id,
        "guidelineVersion": queue.guideline_version,
        "homeUrl": reverse("overview", args=[queue.project.slug]),
        "historyUrl": reverse("own-work", args=[queue.project.slug]),
    }
    guidelines = markdown_html(guidelines_of(queue) or "")
    context = {"project": queue.project, "queue": queue, "guidelines": guidelines, "config": config}
    return render(request, "workbench/page.html", context)


@project_page(Ability.BELONG)
def own_work(request: InProject) -> HttpResponse:
    theirs = Assignment.objects.filter(user=request.user, queue__project=request.membership.project)
    begun = theirs.filter(Q(status=Status.SUBMITTED) | Q(draft__isnull=False))
    rows = begun.select_related("queue", "task__recording").annotate(
        clip_number=F("task__clip__number"), revision=Max("labels__revision")
    )
    return show(request, "own_work", "own-work", page=paged(request, rows.order_by("-id")))
