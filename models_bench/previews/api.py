from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from models_bench.previews.choice import PreviewRuns, choose_runs, chosen_runs
from workspace.access import Ability
from workspace.api.base import Endpoint


class ChosenRuns(Endpoint):
    @extend_schema(responses=PreviewRuns)
    def get(self, request: Request, slug: str) -> Response:
        """The runs that write the project's previews."""
        return Response(chosen_runs(self.project(Ability.READ)))

    @extend_schema(request=PreviewRuns, responses=PreviewRuns)
    def patch(self, request: Request, slug: str) -> Response:
        """Change the runs that write previews. Jobs then work through the recordings."""
        project = self.project(Ability.RESEARCH)
        choose_runs(project, self.body(PreviewRuns), self.caller)
        return Response(chosen_runs(project))
