"""The agreement page."""

from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotation.agreement.report import agreement_report
from annotation.api.labels import AgreementQuery
from annotation.kinds.registry import DATASET_KINDS, dataset_kind_named
from frontend.views.page import InProject, project_page, query, show
from frontend.views.queues import with_progress
from workspace.access import Ability


class Matrix(NamedTuple):
    people: list[str]
    rows: list[tuple[str, list[Any]]]
    """Each person, and their pair with each of `people`, or None."""


def pair_matrix(pairs: list[Any]) -> Matrix:
    by_people = {frozenset((pair.first, pair.second)): pair for pair in pairs}
    people = sorted({person for both in by_people for person in both})
    return Matrix(
        people, [(one, [by_people.get(frozenset((one, other))) for other in people]) for one in people]
    )


@project_page(Ability.READ)
def agreement(request: InProject) -> HttpResponse:
    project, asked = request.membership.project, query(request, AgreementQuery)
    queue = get_object_or_404(project.queues, pk=asked.queue) if asked.queue else None
    kind = dataset_kind_named(queue.kind if queue else asked.kind)
    report: Any = agreement_report(project, kind.name, queue)
    return show(
        request,
        "agreement",
        "agreement",
        kind=kind,
        kinds=DATASET_KINDS.values(),
        queue=queue,
        queues=[(each, progress) for each, progress in with_progress(project) if each.kind == kind.name],
        report=report,
        matrix=pair_matrix(report.pairs),
    )
