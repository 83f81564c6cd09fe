"""The selection page. Filters travel in the address, so that a selection can be shared and carried on."""

import msgspec
from django.http import HttpRequest, HttpResponse

from corpus.filter_options import comma_separated
from corpus.selection import MEASURES, PLACES, Filters, select, spell_out, suggest_keywords
from frontend.views.page import InProject, project_page, show
from workspace.access import Ability
from workspace.errors import Refused
from workspace.shapes import parse


def filters_in(request: HttpRequest) -> Filters:
    given: dict[str, object] = {name: request.GET.get(name) for name in Filters.__struct_fields__}
    given["keywords"] = comma_separated(request.GET.get("keywords", ""))
    given["keywords_in"] = request.GET.getlist("keywords_in")
    return parse({name: value for name, value in given.items() if value}, Filters, from_text=True)


def carried_selection(request: InProject) -> dict[str, object]:
    """For the pages that act on a selection."""
    selection = select(request.membership.project, filters_in(request))
    return {"funnel": selection.funnel, "filters_json": msgspec.json.encode(selection.filters).decode()}


@project_page(Ability.READ)
def selection(request: InProject) -> HttpResponse:
    project = request.membership.project
    filters, funnel, problem = Filters(), [], None
    try:
        filters = spell_out(project, filters_in(request))
        funnel = select(project, filters).funnel
    except Refused as refusal:
        problem = str(refusal)
    return show(
        request,
        "selection",
        "selection",
        filters=filters,
        bounds=[
            (noun, getattr(filters, f"min_{noun}s"), getattr(filters, f"max_{noun}s")) for noun in MEASURES
        ],
        places=PLACES,
        funnel=funnel,
        problem=problem,
        suggestions=suggest_keywords(project),
    )
