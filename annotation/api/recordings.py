"""Routes that change recordings and splits in ways that reach queues and releases."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.erasure import Erasing, erase_recording
from annotation.suggestions.stored import refresh_suggestions
from annotation.tasks import fill_queues
from corpus.api import RecordingEndpoint, RecordingSerializer
from corpus.details import DetailChanges, edit_details
from corpus.splits import PlanState, plan_state, start_plan
from corpus.splitting import SplitRule
from workspace.access import Ability
from workspace.api.base import Endpoint
from workspace.api.jobs import JobSerializer


class OneRecording(RecordingEndpoint):
    @extend_schema(responses=RecordingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A recording's details."""
        return self.answer(self.recording(Ability.READ))

    @extend_schema(request=DetailChanges, responses=RecordingSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Edit a recording's details."""
        recording = self.recording(Ability.MANAGE)
        edit_details(recording, self.body(DetailChanges))
        fill_queues(recording.project.queues.all())
        return self.answer(recording)


class Erase(RecordingEndpoint):
    @extend_schema(request=Erasing, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Erase a recording with its labels and media, and withdraw the releases that hold it."""
        job = erase_recording(self.recording(Ability.MANAGE), self.body(Erasing), self.caller)
        return Response(JobSerializer(job).data, status=202)


class ActiveSplitPlan(Endpoint):
    @extend_schema(responses=PlanState)
    def get(self, request: Request, slug: str) -> Response:
        """The active split plan."""
        return Response(plan_state(self.project(Ability.RESEARCH)))

    @extend_schema(request=SplitRule, responses={201: PlanState})
    def post(self, request: Request, slug: str) -> Response:
        """Start a new split plan. Earlier releases keep their splits."""
        project = self.project(Ability.RESEARCH)
        start_plan(project, self.body(SplitRule))
        # Recordings that a conflict of splits was holding back may be free to join now.
        fill_queues(project.queues.all())
        refresh_suggestions(project.queues.all(), self.caller)
        return Response(plan_state(project), status=201)
