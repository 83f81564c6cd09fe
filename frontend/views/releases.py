"""The releases page, and the changes between two releases."""

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotation.kinds.registry import DATASET_KINDS
from annotation.models import Release
from annotation.releases.format import Manifest, row_counts
from annotation.releases.left_out import left_out_in_words
from corpus.splits import plan_state
from frontend.views.page import InProject, paged, project_page, show
from frontend.views.selection import carried_selection, filters_in
from workspace.access import Ability

MOST_CHANGES_SHOWN = 200


def contents(release: Release) -> dict[str, object] | None:
    if release.manifest is None:
        return None
    manifest = msgspec.convert(release.manifest, Manifest)
    return {
        "tables": {table: rows for table, rows in row_counts(manifest).items() if any(rows.values())},
        "left_out": left_out_in_words(manifest),
        "bytes": sum(file.bytes for file in manifest.files.values()),
    }


@project_page(Ability.RESEARCH)
def releases(request: InProject) -> HttpResponse:
    project = request.membership.project
    page = paged(request, project.releases.select_related("job__started_by"))
    checks = project.jobs.filter(name="verify", arguments__release__in=[release.pk for release in page])
    latest_check = {job.arguments["release"]: job for job in checks.order_by("id")}
    return show(
        request,
        "releases",
        "releases",
        page=page,
        releases=[(release, contents(release), latest_check.get(release.pk)) for release in page],
        kinds=DATASET_KINDS.values(),
        plan=plan_state(project, filters_in(request).first_split_rule),
        **carried_selection(request),
    )


@project_page(Ability.RESEARCH)
def changes(request: InProject, id: int) -> HttpResponse:
    project = request.membership.project
    release = get_object_or_404(project.releases, pk=id)
    others = project.releases.filter(manifest__isnull=False, withdrawn="").exclude(pk=id).defer("manifest")
    job = project.jobs.filter(name="compare", arguments__after=id).first()
    previous = others.filter(number__lt=release.number).first()
    return show(
        request,
        "release_changes",
        "releases",
        release=release,
        others=others,
        chosen=job.arguments["before"] if job else previous and previous.pk,
        job=job,
        found=job and job.result,
        most=MOST_CHANGES_SHOWN,
    )
