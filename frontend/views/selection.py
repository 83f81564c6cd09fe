"""The selection page. Filters travel in the address, so that a selection can be shared and carried on."""

import msgspec
from django.http import HttpRequest, HttpResponse

from corpus.descriptions import JOB, described, measures_of, needs_measuring
from corpus.filter_options import comma_separated
from corpus.histograms import Histogram, histograms
from corpus.selection import (
    DESCRIPTION_MEASURES,
    MEASURES,
    PLACES,
    Filters,
    select,
    spell_out,
    suggest_keywords,
)
from frontend.views.page import InProject, project_page, show
from workspace.access import Ability
from workspace.errors import Conflict, Refused
from workspace.shapes import parse


def filters_in(request: HttpRequest) -> Filters:
    given: dict[str, object] = {name: request.GET.get(name) for name in Filters.__struct_fields__}
    given["keywords"] = comma_separated(request.GET.get("keywords", ""))
    given["keywords_in"] = request.GET.getlist("keywords_in")
    return parse({name: value for name, value in given.items() if value}, Filters, from_text=True)


def carried_selection(request: InProject) -> dict[str, object]:
    """For the pages that act on a selection."""
    project, filters = request.membership.project, filters_in(request)
    if filters.needs_measures and needs_measuring(project):
        raise Conflict("These filters need the descriptions measured; do that on the Selection page.")
    selection = select(project, filters)
    return {"funnel": selection.funnel, "filters_json": msgspec.json.encode(selection.filters).decode()}


@project_page(Ability.READ)
def selection(request: InProject) -> HttpResponse:
    project = request.membership.project
    filters, funnel, charts, problem = Filters(), [], [], None
    unmeasured = needs_measuring(project)
    try:
        filters = spell_out(project, filters_in(request))
        if not (unmeasured and filters.needs_measures):
            measures = {} if unmeasured else measures_of(project)
            chosen = select(project, filters, measures)
            funnel = chosen.funnel
            charts = [_chart(each, filters) for each in histograms(measures, chosen.recording_ids)]
    except Refused as refusal:
        problem = str(refusal)
    return show(
        request,
        "selection",
        "selection",
        filters=filters,
        bounds=[(noun, *filters.bounds(f"{noun}s")) for noun in MEASURES],
        description_bounds=[
            (name, title, *filters.bounds(name)) for name, title in DESCRIPTION_MEASURES.items()
        ],
        has_descriptions=described(project).exists(),
        unmeasured=unmeasured,
        measuring=project.jobs.filter(name=JOB).first() if unmeasured else None,
        histograms=charts,
        places=PLACES,
        funnel=funnel,
        problem=problem,
        suggestions=suggest_keywords(project),
    )


def _chart(histogram: Histogram, filters: Filters) -> dict[str, object]:
    """Heights are in percent of the tallest bar, and places along the axis in bars."""
    width, bars, tallest = histogram.width, len(histogram.recordings), max(histogram.recordings)

    def span(at: int) -> str:
        return f"{at * width:,g} " + ("and more" if at + 1 == bars else f"to {(at + 1) * width:,g}")

    return {
        "measure": histogram.measure,
        "title": DESCRIPTION_MEASURES[histogram.measure],
        "median": f"{round(histogram.median, 0 if histogram.median > 20 else 2):,g}",
        "middle": f"{bars * width / 2:,g}",
        "top": f"{bars * width:,g}",
        "bars": [
            {
                "all": 100 * count / tallest,
                "kept": 100 * kept / tallest,
                "label": f"{span(at)}: {kept:,} of {count:,} left",
            }
            for at, (count, kept) in enumerate(zip(histogram.recordings, histogram.kept, strict=True))
        ],
        "bounds": [
            bound / width
            for bound in filters.bounds(histogram.measure)
            if bound is not None and bound <= bars * width
        ],
    }
