"""The preview of uploaded files, before anything is stored."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotation.ingest.choices import Choices
from annotation.ingest.preview import FilePreview
from annotation.ingest.uploads import choices_of, preview_of
from corpus.readers import FORMATS, ROLES, TIME_UNITS
from frontend.views.page import ROWS_A_PAGE, InProject, project_page, show
from workspace.access import Ability

STANDINGS = ("problem", "untranscribed", "warning", "ready", "skipped")


@project_page(Ability.MANAGE)
def upload(request: InProject, id: int) -> HttpResponse:
    job = get_object_or_404(request.membership.project.jobs, name="preview", pk=id)
    rows = [(file, _standing(file)) for file in preview_of(job)]
    rows.sort(key=lambda row: (STANDINGS.index(row[1]), not row[0].utterances))
    page = Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
    asked = [row for row in rows if row[0].report.file == request.GET.get("file")]
    shown, standing = [*asked, *page, (None, "")][0]
    choices, counts = choices_of(job), Counter(standing for _, standing in rows)
    return show(
        request,
        "upload",
        "recordings",
        job=job,
        upload_api=f"/api/v1/uploads/{job.pk}/",
        page=page,
        counts=counts,
        taken=counts["ready"] + counts["warning"],
        every_file=choices.every_file,
        shown=shown,
        standing=standing,
        **(_as_chosen(shown, choices) if shown else {}),
        alike=sum(file.layout == shown.layout for file, _ in rows) - 1 if shown and shown.layout else 0,
        formats=FORMATS,
        roles=ROLES,
        time_units=TIME_UNITS,
    )


def _as_chosen(file: FilePreview, choices: Choices) -> dict[str, object]:
    """The preview may still be that of earlier choices, and the form must not send those again."""
    choice, found = choices.of(file.report.file), file.inspection
    return {
        "choice": choice,
        "own": choices.own(file.report.file),
        "mapping": (found.mapping if found else {}) | (choice.columns or {}),
        "tiers_in_use": choice.tiers or (found.tiers_in_use if found else ()),
    }


def _standing(file: FilePreview) -> str:
    report = file.report
    if report.untranscribed:
        return "untranscribed"
    if report.error or report.skipped:
        return "problem" if report.error else "skipped"
    return "warning" if report.warning else "ready"
