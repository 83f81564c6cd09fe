"""A recording's recognised transcript, and the cascade's tables."""

from contextlib import suppress

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from corpus.recognition import RECOGNISERS, Silence
from corpus.recordings import utterances_of
from frontend.views.page import ROWS_A_PAGE, InProject, project_page, show
from models_bench.cascade.jobs import has_media, latest_cascade
from models_bench.cascade.results import PRETRAINED
from models_bench.transcribing import recognition_of
from workspace.access import Ability
from workspace.errors import NotFound
from workspace.models import JobStatus


@project_page(Ability.READ)
def recognised(request: InProject, id: int) -> HttpResponse:
    recording = get_object_or_404(request.membership.project.recordings, pk=id)
    found: dict[str, object] = {}
    with suppress(NotFound):
        recognition, utterances = recognition_of(recording), utterances_of(recording)
        rows = [(utterances[each.first], each) for each in recognition.passages]
        found = {
            "recognition": recognition,
            "counts": {
                name: sum(getattr(each, name) for each in recognition.passages)
                for name in ("words", "substituted", "deleted", "inserted")
            },
            "page": Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page")),
        }
    return show(request, "recognised", "recordings", recording=recording, **found)


@project_page(Ability.RESEARCH)
def cascade(request: InProject, id: int) -> HttpResponse:
    project = request.membership.project
    release = get_object_or_404(project.releases, pk=id, manifest__isnull=False)
    latest = project.jobs.filter(name="cascade", arguments__release=release.pk).first()
    return show(
        request,
        "cascade",
        "models",
        release=release,
        has_media=has_media(release),
        cascade=latest_cascade(release),
        job=latest if latest and latest.status != JobStatus.SUCCEEDED else None,
        others={name: offered for name, offered in RECOGNISERS.items() if name != PRETRAINED},
        silence=Silence(),
    )
