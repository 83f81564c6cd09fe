"""The leaderboard and the page of a run."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Struct

from frontend.charts import loss_curve
from frontend.views.page import InProject, project_page, query, show
from models_bench.api import training_of
from models_bench.leaderboard import leaderboard
from models_bench.models import Origin
from models_bench.registry import BASELINES, TRAINABLE
from workspace.access import Ability
from workspace.models import JobStatus
from workspace.shapes import Id

RUNS_SHOWN = 50


class ReleaseQuery(Struct):
    release: Id | None = None


@project_page(Ability.RESEARCH)
def models(request: InProject) -> HttpResponse:
    project, asked = request.membership.project, query(request, ReleaseQuery).release
    ready = project.releases.filter(manifest__isnull=False).defer("manifest")
    release = get_object_or_404(ready, pk=asked) if asked else ready.first()
    if release is None:
        return show(request, "models", "models")
    latest_scoring = project.jobs.filter(name="score", arguments__release=release.pk).first()
    entries = leaderboard(release)
    return show(
        request,
        "models",
        "models",
        releases=ready,
        release=release,
        entries=entries,
        baselines=BASELINES,
        scored_runs={int(entry.key) for entry in entries if entry.origin == Origin.RUN},
        trainable=TRAINABLE,
        presets=list(dict.fromkeys(preset for model in TRAINABLE.values() for preset in model.presets)),
        runs=project.runs.select_related("job", "release").defer("release__manifest")[:RUNS_SHOWN],
        scoring=latest_scoring if latest_scoring and latest_scoring.status != JobStatus.SUCCEEDED else None,
    )


@project_page(Ability.RESEARCH)
def run(request: InProject, id: int) -> HttpResponse:
    project = request.membership.project
    found = get_object_or_404(project.runs.select_related("job", "release"), pk=id)
    training = training_of(found)
    return show(
        request,
        "run",
        "models",
        run=found,
        job=found.job,
        record=training.record,
        last_point=training.curve[-1] if training.curve else None,
        chart=loss_curve(training.curve),
        entry=found.release.entries.filter(origin=Origin.RUN, key=found.pk).first(),
        scoring=project.jobs.filter(
            name="score", arguments__run=found.pk, arguments__release=found.release_id
        ).first(),
    )
