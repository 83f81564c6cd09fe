"""Routes for whatever feeds a live recording."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.live import Grown, append, end_live, start_live
from corpus.api import RecordingEndpoint
from corpus.live import Appending, Ending, NewStream, StreamState, state_of
from workspace.access import Ability
from workspace.api.base import Endpoint


class StartLive(Endpoint):
    @extend_schema(request=NewStream, responses={201: StreamState, 200: StreamState})
    def post(self, request: Request, slug: str) -> Response:
        """Start a live recording. If one with that key is live already, this says where it has got to."""
        state, is_new = start_live(self.project(Ability.MANAGE), self.body(NewStream))
        return Response(state, status=201 if is_new else 200)


class Live(RecordingEndpoint):
    @extend_schema(responses=StreamState)
    def get(self, request: Request, id: int) -> Response:
        """Whether a recording is live, and where it has got to."""
        return Response(state_of(self.recording(Ability.READ)))


class Append(RecordingEndpoint):
    @extend_schema(request=Appending, responses=Grown)
    def post(self, request: Request, id: int) -> Response:
        """Append utterances to a live recording. It is safe to repeat. A closed clip gives 409."""
        return Response(append(self.recording(Ability.MANAGE), self.body(Appending)))


class End(RecordingEndpoint):
    @extend_schema(request=Ending, responses=Grown)
    def post(self, request: Request, id: int) -> Response:
        """End a live recording. It is safe to repeat."""
        return Response(end_live(self.recording(Ability.MANAGE), self.body(Ending)))
