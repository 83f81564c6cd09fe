"""The results of a judging queue, and what the form for a study offers."""

from django.http import HttpResponse

from annotation.agreement.judgements import BestWorstResults
from annotation.judging.results import counted_judgements, judging_queue, results_of
from annotation.judging.withheld import held_back
from annotation.kinds.best_worst import CRITERIA, SYSTEMS
from annotation.kinds.ratings import SOURCES
from annotation.kinds.registry import KINDS
from annotation.progress import progress_of
from corpus.transcript import SPLITS
from frontend.charts import grouped_chart
from frontend.views.page import InProject, project_page, show
from models_bench.judging.start import MOST_CLIPS, systems_of
from workspace.access import Ability
from workspace.models import Project

QUICK_BASELINES = ["textrank", "lexrank", "longest", "lead"]


def study_choices(project: Project) -> dict[str, object]:
    systems = systems_of(project)
    runs = [choice for choice, system in systems.items() if system.run]
    return {
        "releases": project.releases.filter(manifest__isnull=False, withdrawn="").defer("manifest"),
        "systems": list(systems.items()),
        "suggested": [*runs[:2], *QUICK_BASELINES][:SYSTEMS],
        "splits": SPLITS,
        "most_clips": MOST_CLIPS,
    }


@project_page(Ability.READ)
def results(request: InProject, id: int) -> HttpResponse:
    queue = judging_queue(request.user, Ability.READ, pk=id, project=request.membership.project)
    found, labels = results_of(queue), counted_judgements(queue)
    counted = labels.count()
    return show(
        request,
        "results",
        "queues",
        queue=queue,
        kind=KINDS[queue.kind],
        results=found,
        counted=counted,
        by_model=labels.filter(model_made=True).count(),
        progress=progress_of([queue])[queue.pk],
        held_back=held_back(queue),
        criteria=CRITERIA,
        sources=SOURCES,
        charts=_charts(found) if counted and isinstance(found, BestWorstResults) else [],
    )


def _charts(found: BestWorstResults) -> list[tuple[str, str]]:
    charts = []
    for figure, title, scale, span in (
        ("score", "Best minus worst", 1, (-1, 1)),
        ("best", "Chosen as the best (% of the time)", 100, (0, 100)),
    ):
        series = {
            row.system: [scale * getattr(each, figure).value for each in row.criteria.values()]
            for row in found.systems
        }
        charts.append(
            (title, grouped_chart(f"{title}, by system and criterion", list(CRITERIA.values()), series, span))
        )
    return list(charts)
