"""The leaderboards, the page of a run, the paired comparison and the error browser."""

import msgspec
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Struct

from annotation.releases.format import Manifest, row_counts
from frontend.charts import step_chart
from frontend.marked_text import marked_lines
from frontend.views.page import InProject, project_page, query, show
from models_bench.api import ExampleQuery
from models_bench.cascade.jobs import has_media
from models_bench.compare import Difference
from models_bench.findings import finding_rows
from models_bench.keyphrase.neural.inputs import PARAGRAPH_BASELINES
from models_bench.leaderboard import compare_entries, error_view, examples, leaderboard, ranked_items
from models_bench.models import Entry, Origin
from models_bench.registry import BASELINES, TRAINABLE
from models_bench.run_folder import CurvePoint
from models_bench.runs import training_of
from models_bench.score import BOARDS, SCORINGS
from workspace.access import Ability
from workspace.errors import Refused
from workspace.models import JobStatus
from workspace.shapes import Id

RUNS_SHOWN = 50
EXAMPLES_A_PAGE = 10


class LeaderboardQuery(Struct):
    release: Id | None = None
    table: str | None = None


class ComparisonQuery(Struct):
    against: Id | None = None


@project_page(Ability.RESEARCH)
def models(request: InProject) -> HttpResponse:
    project, asked = request.membership.project, query(request, LeaderboardQuery)
    ready = project.releases.filter(manifest__isnull=False, withdrawn="").defer("manifest")
    release = get_object_or_404(ready, pk=asked.release) if asked.release else ready.first()
    if release is None:
        return show(request, "models", "models")
    rows = row_counts(msgspec.convert(release.manifest, Manifest))
    tables = list(dict.fromkeys(board.table for board in BOARDS))
    with_rows = [board.table for board in BOARDS if rows[board.source]["test"]]
    table = asked.table or (with_rows or tables)[0]
    if table not in tables:
        raise Refused(f"Choose a leaderboard from {', '.join(tables)}.", field="table")
    boards = [board for board in BOARDS if board.table == table]
    level, entries = boards[0].level, list(leaderboard(release, table=table))
    tasks = {board.task: SCORINGS[board.task] for board in boards}
    trainable = {name: model for name, model in TRAINABLE.items() if model.task in tasks}
    entered = {entry.key for entry in entries if entry.origin == Origin.BASELINE}
    runs = project.runs.select_related("job", "release").defer("release__manifest")
    latest_scoring = project.jobs.filter(name="score", arguments__release=release.pk).first()
    return show(
        request,
        "models",
        "models",
        releases=ready,
        release=release,
        tables=tables,
        table=table,
        level=level,
        tasks=tasks,
        needs=tasks[boards[0].task].scorer.needs,
        boards=[
            (task, scoring, [each for each in entries if each.task == task])
            for task, scoring in tasks.items()
        ],
        # A scoring that has ended would have entered the baselines.
        has_nothing_to_score=table not in with_rows
        or (latest_scoring and latest_scoring.status == JobStatus.SUCCEEDED),
        on_request={
            name: baseline
            for task in tasks
            for name, baseline in BASELINES.get(task, {}).items()
            if baseline.on_request and name not in entered
        },
        has_media=has_media(release),
        has_entries=bool(entries),
        baselines=BASELINES,
        scored_runs={int(entry.key) for entry in entries if entry.origin == Origin.RUN},
        trainable=trainable,
        presets=list(dict.fromkeys(preset for model in trainable.values() for preset in model.presets)),
        paragraph_baselines=PARAGRAPH_BASELINES,
        runs=runs.filter(level=level, model__in=trainable)[:RUNS_SHOWN],
        scoring=latest_scoring if latest_scoring and latest_scoring.status != JobStatus.SUCCEEDED else None,
    )


@project_page(Ability.RESEARCH)
def run(request: InProject, id: int) -> HttpResponse:
    project = request.membership.project
    found = get_object_or_404(project.runs.select_related("job", "release"), pk=id)
    training = training_of(found)
    curve, record = training.curve, training.record
    measures = dict.fromkeys(name for point in curve for name in point.measures)
    return show(
        request,
        "run",
        "models",
        run=found,
        job=found.job,
        record=record,
        findings=finding_rows(record.findings) if record else [],
        last_point=curve[-1] if curve else None,
        chart=step_chart("Loss", [(point.step, point.loss) for point in curve]),
        measures={name: step_chart(name, _measured(curve, name), small=True) for name in measures},
        entry=leaderboard(found.release).filter(origin=Origin.RUN, key=found.pk).first(),
        scoring=project.jobs.filter(
            name="score", arguments__run=found.pk, arguments__release=found.release_id
        ).first(),
    )


def _measured(curve: list[CurvePoint], name: str) -> list[tuple[int, float]]:
    return [(point.step, point.measures[name]) for point in curve if name in point.measures]


@project_page(Ability.RESEARCH)
def comparison(request: InProject, id: int) -> HttpResponse:
    entry, asked = _entry(request, id), query(request, ComparisonQuery).against
    others = leaderboard(entry.release, entry.board.task, entry.table).exclude(pk=entry.pk)
    # Unasked, the best that is not the oracle.
    against = get_object_or_404(others, pk=asked) if asked else others.exclude(key="oracle").first()
    compared = compare_entries(entry, against) if against else None
    return show(
        request,
        "comparison",
        "models",
        entry=entry,
        scorer=_words(entry),
        others=others,
        against=against,
        comparison=compared,
        rows=_with_bars(compared.differences) if compared else [],
    )


def _with_bars(differences: list[Difference]) -> list[tuple[Difference, list[float]]]:
    """Each interval's low end, value and high end, in percent of one axis that has zero in its middle."""
    spans = [(each.difference.low, each.difference.value, each.difference.high) for each in differences]
    reach = max(abs(end or 0) for span in spans for end in span) or 1
    return [
        (each, [50 + 47 * end / reach for end in span if end is not None] if None not in span else [])
        for each, span in zip(differences, spans, strict=True)
    ]


@project_page(Ability.RESEARCH)
def errors(request: InProject, id: int) -> HttpResponse:
    entry, order = _entry(request, id), query(request, ExampleQuery).order
    view = error_view(entry)
    page = Paginator(ranked_items(entry, order), EXAMPLES_A_PAGE).get_page(request.GET.get("page"))
    return show(
        request,
        "errors",
        "models",
        entry=entry,
        scorer=_words(entry),
        order=order,
        view=view,
        sides="parts/wording.html" if view == "wording" else "parts/marks.html",
        page=page,
        examples=[(example, marked_lines(example)) for example in examples(entry, page)],
    )


def _entry(request: InProject, id: int) -> Entry:
    entries = request.membership.project.entries.select_related("release")
    return get_object_or_404(entries.defer("figures", "release__manifest"), pk=id)


def _words(entry: Entry) -> dict[str, object]:
    scorer = SCORINGS[entry.board.task].scorer
    headline = "ROUGE-1" if entry.scores.get("abstractive") else scorer.headline
    return {"noun": scorer.noun, "headline": headline, "lower_is_better": scorer.lower_is_better}
