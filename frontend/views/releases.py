"""The releases page."""

import msgspec
from django.http import HttpResponse

from annotation.models import Release
from annotation.releases.format import Manifest, row_counts
from corpus.splits import plan_state
from frontend.views.page import InProject, paged, project_page, show
from frontend.views.selection import carried_selection
from workspace.access import Ability


def contents(release: Release) -> dict[str, object] | None:
    if release.manifest is None:
        return None
    manifest = msgspec.convert(release.manifest, Manifest)
    return {
        "tables": {table: rows for table, rows in row_counts(manifest).items() if any(rows.values())},
        "left_out": manifest.left_out,
        "bytes": sum(file.bytes for file in manifest.files.values()),
    }


@project_page(Ability.RESEARCH)
def releases(request: InProject) -> HttpResponse:
    project = request.membership.project
    page = paged(request, project.releases.select_related("job__started_by"))
    return show(
        request,
        "releases",
        "releases",
        page=page,
        releases=[(release, contents(release)) for release in page],
        plan=plan_state(project),
        **carried_selection(request),
    )
