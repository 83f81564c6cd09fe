"""Routes for a VQ-VAE run's codes and sweeps."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from models_bench.api import RunEndpoint
from models_bench.codes.explorer import CodedClip, Codes, Explorer
from models_bench.codes.sweeps import JOB, NewSweep, Sweep, start_sweep, sweep_of, sweeps_of
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Pages
from workspace.errors import Conflict
from workspace.models import Job
from workspace.shapes import parse


class RunCodes(RunEndpoint):
    @extend_schema(responses=Codes)
    def get(self, request: Request, id: int) -> Response:
        """How much each code is used, whether the codebook has collapsed, and the clips to explore."""
        return Response(Explorer(self.run()).codes())


class ClipCodes(RunEndpoint):
    @extend_schema(responses=CodedClip, operation_id="runs_codes_clip_retrieve")
    def get(self, request: Request, id: int, clip: int) -> Response:
        """A clip's prominent codes, each with the utterances that take it most often."""
        if coded := Explorer(self.run()).clip(clip):
            return Response(coded)
        raise Conflict("This recording has been cut into other utterances since the run was trained.")


class SweepPage(Struct):
    count: int
    next: str | None
    previous: str | None
    results: list[Sweep]


class Sweeps(RunEndpoint):
    @extend_schema(
        parameters=[OpenApiParameter("page", int), OpenApiParameter("page_size", int)], responses=SweepPage
    )
    def get(self, request: Request, id: int) -> Response:
        """The run's sweeps, the latest first."""
        pages = Pages()
        jobs = pages.paginate_queryset(sweeps_of(self.run()), request) or []
        return pages.get_paginated_response(list(map(sweep_of, jobs)))

    @extend_schema(request=NewSweep, responses={202: Sweep})
    def post(self, request: Request, id: int) -> Response:
        """Try other values of K, D and P with this run's other settings, as a job judged on validation."""
        # A page's checkboxes send their numbers as text.
        run, new = self.run(), parse(request.data or {}, NewSweep, from_text=True)
        return Response(sweep_of(start_sweep(run, new, self.caller)), status=202)


class OneSweep(Endpoint):
    @extend_schema(responses=Sweep)
    def get(self, request: Request, id: int) -> Response:
        """A sweep's trials so far, best first. Follow or cancel it as the job of the same id."""
        return Response(sweep_of(find(Job.objects.filter(name=JOB), self.caller, Ability.RESEARCH, pk=id)))
