"""A project's overview, jobs and settings."""

from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotation.labels import has_work, ranked_labels
from annotation.pools import workable_queues
from annotation.progress import standings_of
from frontend.views.page import InProject, paged, project_page, show
from frontend.views.queues import with_progress
from frontend.views.review import waiting_counts
from workspace.access import Ability, can
from workspace.models import Role


@project_page(Ability.BELONG)
def overview(request: InProject) -> HttpResponse:
    project = request.membership.project
    own_queues = standings_of(request.user, workable_queues(request.user, project))
    if not can(request.membership, Ability.READ):
        return show(request, "own_queues", "overview", own_queues=own_queues)
    return show(
        request,
        "overview",
        "overview",
        own_queues=own_queues,
        corpus=project.recordings.aggregate(
            recordings=Count("id"),
            duration_ms=Sum("duration_ms", default=0),
            utterances=Sum("utterance_count", default=0),
        ),
        labels=ranked_labels(project).count(),
        annotators=project.memberships.filter(role=Role.ANNOTATOR).count(),
        waiting=waiting_counts(project) if can(request.membership, Ability.REVIEW) else {},
        queues=with_progress(project),
        releases=project.releases.filter(manifest__isnull=False).count(),
        runs=project.runs.count(),
        jobs=project.jobs.defer("log", "result")[:5],
    )


@project_page(Ability.RESEARCH)
def jobs(request: InProject) -> HttpResponse:
    rows = request.membership.project.jobs.select_related("started_by").defer("log", "result")
    return show(request, "jobs", "jobs", page=paged(request, rows))


@project_page(Ability.RESEARCH)
def job(request: InProject, id: int) -> HttpResponse:
    return show(request, "job", "jobs", job=get_object_or_404(request.membership.project.jobs, pk=id))


@project_page(Ability.MANAGE)
def settings(request: InProject) -> HttpResponse:
    return show(
        request, "settings", "settings", has_work=has_work(request.membership.project.recordings.all())
    )
