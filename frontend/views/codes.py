"""The code explorer of a VQ-VAE run, and its sweeps."""

import json
from collections import defaultdict

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Struct

from frontend.code_charts import sweep_chart, usage_chart
from frontend.views.page import InProject, project_page, query, show
from models_bench.codes.explorer import CodedClip, Explorer, require_codes
from models_bench.codes.sweeps import MOST_MODELS, record_of, sweep_of, sweeps_of
from models_bench.models import Run
from models_bench.summarize.vqvae.trials import Trial
from workspace.access import Ability
from workspace.shapes import Id

CODES_IN_THE_TABLE = 8
SWEEPS_LISTED = 50
# One for each of the stylesheet's colours.
MOST_LINES = 6
OFFERED = {
    "codes": ("Codes, K", (4, 8, 16, 32, 64, 256, 512, 1024, 2048)),
    "filters": ("Filters, D", (4, 16, 64, 100, 128, 256)),
    "prominent": ("Prominent codes, P", (4, 6, 8, 10, 20, 30, 40, 50, 60, 70)),
}


class CodesQuery(Struct):
    clip: Id | None = None


class SweepsQuery(Struct):
    sweep: Id | None = None


@project_page(Ability.RESEARCH)
def codes(request: InProject, id: int) -> HttpResponse:
    run = _run(request, id)
    explorer = Explorer(run)
    overview = explorer.codes()
    chosen = query(request, CodesQuery).clip or next((clip.id for clip in overview.clips), None)
    coded = explorer.clip(chosen) if chosen else None
    return show(
        request,
        "codes",
        "models",
        run=run,
        codes=overview,
        chart=usage_chart(overview.usage),
        chosen=chosen,
        coded=coded,
        **(_table_7(coded) if coded else {}),
    )


def _table_7(coded: CodedClip) -> dict[str, object]:
    columns = coded.codes[:CODES_IN_THE_TABLE]
    marked = [{each.utterance for each in code.representatives} for code in columns]
    return {
        "columns": columns,
        "rows": [(each, [each.index in column for column in marked]) for each in coded.utterances],
        "by_position": {each.index: each for each in coded.utterances},
    }


@project_page(Ability.RESEARCH)
def sweeps(request: InProject, id: int) -> HttpResponse:
    run, asked = _run(request, id), query(request, SweepsQuery).sweep
    require_codes(run)
    record, jobs = record_of(run), sweeps_of(run)
    job = get_object_or_404(jobs, pk=asked) if asked else jobs.first()
    trials = sweep_of(job).trials if job else []
    # Best first, as the trials are.
    models: defaultdict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        models[f"K {trial.codes}, D {trial.filters}"].append(trial)
    lines = dict(list(models.items())[:MOST_LINES])
    own = record.settings | {"prominent": record.findings["prominent_codes"]}
    return show(
        request,
        "sweeps",
        "models",
        run=run,
        record=record,
        job=job,
        jobs=jobs.defer("result", "log")[:SWEEPS_LISTED],
        trials=[(trial, _settings_of(run, trial)) for trial in trials],
        lines=list(lines),
        more_lines=len(models) > MOST_LINES,
        chart=sweep_chart(lines) if lines else None,
        offered=[
            (name, title, sorted({*values, own[name]}), own[name])
            for name, (title, values) in OFFERED.items()
        ],
        most_models=MOST_MODELS,
    )


def _settings_of(run: Run, trial: Trial) -> str:
    return json.dumps(run.settings | {name: getattr(trial, name) for name in OFFERED})


def _run(request: InProject, id: int) -> Run:
    runs = request.membership.project.runs.select_related("job", "release").defer("release__manifest")
    return get_object_or_404(runs, pk=id)
