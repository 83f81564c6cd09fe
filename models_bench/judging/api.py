from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.queues import QueueBrief
from models_bench.judging.start import NewStudy, start_study
from workspace.access import Ability
from workspace.api.base import Endpoint


class StartedStudy(QueueBrief):
    job: int


class Studies(Endpoint):
    @extend_schema(request=NewStudy, responses={202: StartedStudy})
    def post(self, request: Request, slug: str) -> Response:
        """Open a Best-Worst Scaling queue. A job fills it with four systems' summaries of clips."""
        queue = start_study(self.project(Ability.MANAGE), self.body(NewStudy), self.caller)
        assert queue.study.job_id is not None
        return Response(
            StartedStudy(queue.pk, queue.name, queue.kind, queue.paused, queue.study.job_id), status=202
        )
