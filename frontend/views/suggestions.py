"""A queue's settings for suggestions."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from annotation.dashboard.scope import Scope
from annotation.dashboard.suggestions import suggestion_effects
from annotation.kinds.registry import KINDS
from frontend.views.page import InProject, project_page, show
from models_bench.suggestions.choice import state_of, suggester_of
from models_bench.suggestions.sources import boards_of, described, sources_for
from workspace.access import Ability

TITLES = {"summaries": "Extracts from", "keyphrases": "Keyphrases from", "boundaries": "Boundaries from"}


@project_page(Ability.MANAGE)
def settings(request: InProject, id: int) -> HttpResponse:
    project = request.membership.project
    queue = get_object_or_404(project.queues, pk=id)
    if not (boards := boards_of(queue)):
        raise Http404
    state, suggester = state_of(queue), suggester_of(queue)
    fields = [
        {
            "name": name,
            "title": TITLES[board.task],
            "chosen": getattr(state, name),
            "options": [(each, described(each, board)) for each in sources_for(project, board)],
        }
        for name, board in boards.items()
    ]
    return show(
        request,
        "suggestions",
        "queues",
        queue=queue,
        kind=KINDS[queue.kind],
        state=state,
        is_on=suggester is not None,
        job=suggester and suggester.job,
        fields=fields,
        effects=suggestion_effects(Scope(project, queue.kind, queue)),
    )
