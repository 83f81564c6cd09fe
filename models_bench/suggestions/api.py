from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.queues import QueueEndpoint
from models_bench.suggestions.choice import SuggestionSettings, SuggestionState, set_suggestions, state_of
from workspace.access import Ability


class QueueSuggestions(QueueEndpoint):
    @extend_schema(responses=SuggestionState)
    def get(self, request: Request, id: int) -> Response:
        """A queue's settings for suggestions, and how many of its tasks have one."""
        return Response(state_of(self.queue(Ability.MANAGE)))

    @extend_schema(request=SuggestionSettings, responses=SuggestionState)
    def put(self, request: Request, id: int) -> Response:
        """Set a queue's suggestions, which a job then makes. An empty body turns them off."""
        queue = self.queue(Ability.MANAGE)
        set_suggestions(queue, self.body(SuggestionSettings), self.caller)
        return Response(state_of(queue))
