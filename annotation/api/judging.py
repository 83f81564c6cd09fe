"""Routes for the results of judging."""

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement.judgements import BestWorstResults, RatingsResults
from annotation.judging.results import judgements_csv, judging_queue, results_csv, results_of
from annotation.judging.withheld import held_back
from workspace.access import Ability
from workspace.api.base import Download, Endpoint, attachment

CSV = "text/csv; charset=utf-8"


class QueueResults(Struct):
    results: BestWorstResults | RatingsResults
    held_back: dict[str, int]
    """By judge: the tasks that are withheld, since they could still be given the recording to label."""


class Results(Endpoint):
    @extend_schema(responses=QueueResults)
    def get(self, request: Request, id: int) -> Response:
        """The results of a Best-Worst Scaling or ratings queue, from its accepted labels."""
        queue = judging_queue(self.caller, Ability.READ, pk=id)
        return Response(QueueResults(results_of(queue), held_back(queue)))


class ResultsCsv(Download):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """The results of a judging queue as CSV."""
        queue = judging_queue(self.caller, Ability.READ, pk=id)
        return attachment(results_csv(queue), f"results-{queue.pk}.csv", CSV)


class JudgementsCsv(Download):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """The accepted judgements of a queue as CSV."""
        queue = judging_queue(self.caller, Ability.RESEARCH, pk=id)
        return attachment(judgements_csv(queue), f"judgements-{queue.pk}.csv", CSV)
