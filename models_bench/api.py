"""Routes for runs and leaderboards."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.releases import ReleaseEndpoint
from models_bench.leaderboard import leaderboard, start_scoring
from models_bench.models import Entry, Run
from models_bench.run_folder import CurvePoint, RunRecord, read_curve, read_run
from models_bench.runs import NewRun, resume_run, start_run
from models_bench.score import Scores
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Listing, struct_field, uploads
from workspace.api.jobs import JobSerializer
from workspace.errors import Conflict
from workspace.models import JobStatus
from workspace.shapes import Id


class RunSerializer(serializers.ModelSerializer[Run]):
    status = serializers.ChoiceField(JobStatus.choices, source="job.status")

    class Meta:
        model = Run
        fields = ["id", "release", "model", "preset", "seed", "settings", "job", "status"]


class Runs(Listing[Run]):
    queryset = Run.objects.select_related("job")
    serializer_class = RunSerializer
    filterset_fields = ["model"]

    def get_queryset(self) -> QuerySet[Run]:
        return super().get_queryset().filter(project=self.project(Ability.RESEARCH))


class Train(ReleaseEndpoint):
    @extend_schema(request=NewRun, responses={202: RunSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Train a model on this release, as a job. It is scored when it has finished."""
        return Response(
            RunSerializer(start_run(self.release(), self.body(NewRun), self.caller)).data, status=202
        )


class RunEndpoint(Endpoint):
    def run(self) -> Run:
        return find(Run.objects.all(), self.caller, Ability.RESEARCH, pk=self.kwargs["id"])


class OneRun(RunEndpoint):
    @extend_schema(responses=RunSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A run's request and state."""
        return Response(RunSerializer(self.run()).data)


class Training(Struct):
    curve: list[CurvePoint]
    record: RunRecord | None
    """Null until the run has finished."""


def training_of(run: Run) -> Training:
    return Training(
        read_curve(run.folder), read_run(run.folder) if run.job.status == JobStatus.SUCCEEDED else None
    )


class RunTraining(RunEndpoint):
    @extend_schema(responses=Training)
    def get(self, request: Request, id: int) -> Response:
        """The loss curve so far, and at the end the run's settings, provenance and findings."""
        return Response(training_of(self.run()))


class ResumeRun(RunEndpoint):
    @extend_schema(request=None, responses={202: RunSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Go on with a run that was cancelled or failed."""
        run = self.run()
        resume_run(run, self.caller)
        return Response(RunSerializer(run).data, status=202)


class EntrySerializer(serializers.ModelSerializer[Entry]):
    scores = struct_field(Scores)

    class Meta:
        model = Entry
        fields = ["id", "origin", "key", "name", "scores"]


class Scoring(Struct, forbid_unknown_fields=True):
    run: Id | None = None
    """Without it, only the baselines are scored."""


class Leaderboard(ReleaseEndpoint):
    @extend_schema(responses=EntrySerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Scores on this release's test split, best first."""
        return Response(EntrySerializer(leaderboard(self.release()), many=True).data)

    @extend_schema(request=Scoring, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Score the baselines and any run of the project, as a job."""
        release, run_id = self.release(), self.body(Scoring).run
        run = find(release.project.runs.all(), self.caller, Ability.RESEARCH, pk=run_id) if run_id else None
        if run and run.job.status != JobStatus.SUCCEEDED:
            raise Conflict(f"{run.name} has not finished.", field="run")
        return Response(JobSerializer(start_scoring(release, self.caller, run=run)).data, status=202)


class PredictionsFile(serializers.Serializer[None]):
    file = serializers.FileField()


class Predictions(ReleaseEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PredictionsFile, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Score predictions that were made elsewhere, in the format of `earmark predict`."""
        job = start_scoring(self.release(), self.caller, upload=uploads(request, "file")[0])
        return Response(JobSerializer(job).data, status=202)
