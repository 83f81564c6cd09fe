"""Routes for runs and leaderboards."""

from functools import reduce
from operator import or_
from typing import Any, Literal, get_args

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.releases import ReleaseEndpoint
from models_bench.compare import Comparison
from models_bench.leaderboard import (
    Example,
    compare_entries,
    examples,
    leaderboard,
    ranked_items,
    start_scoring,
)
from models_bench.models import Entry, Run
from models_bench.registry import TRAINABLE, Task
from models_bench.run_folder import LEVELS, Level
from models_bench.runs import NewRun, Training, resume_run, start_run, training_of
from models_bench.score import SCORINGS
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Listing, Pages, struct_field, uploads
from workspace.api.jobs import JobSerializer
from workspace.errors import Conflict
from workspace.models import JobStatus
from workspace.shapes import Id, parse, plain


class ModelChoice(Struct):
    name: str
    task: Task
    description: str
    presets: dict[str, dict[str, Any]]
    """Each preset's settings, the default first."""


class ModelChoices(Struct):
    results: list[ModelChoice]


class Models(Endpoint):
    @extend_schema(responses=ModelChoices)
    def get(self, request: Request) -> Response:
        """The models that can be trained."""
        choices = [
            ModelChoice(name, model.task, model.description, plain(model.preset_settings))
            for name, model in TRAINABLE.items()
        ]
        return Response(ModelChoices(choices))


class RunSerializer(serializers.ModelSerializer[Run]):
    status = serializers.ChoiceField(JobStatus.choices, source="job.status")
    withdrawn = serializers.CharField(
        source="release.withdrawn", help_text="Why its release was withdrawn, if it was."
    )

    class Meta:
        model = Run
        fields = [
            "id",
            "release",
            "model",
            "level",
            "preset",
            "seed",
            "settings",
            "job",
            "status",
            "withdrawn",
        ]


class Runs(Listing[Run]):
    """The project's training runs."""

    queryset = Run.objects.select_related("job", "release").defer("release__manifest")
    serializer_class = RunSerializer
    filterset_fields = ["model", "level"]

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
    scores = struct_field(reduce(or_, [scoring.scores for scoring in SCORINGS.values()]))
    level = serializers.ChoiceField(LEVELS, allow_null=True)

    class Meta:
        model = Entry
        fields = ["id", "task", "level", "origin", "key", "name", "scores"]


class Scoring(Struct, forbid_unknown_fields=True):
    run: Id | None = None
    """Without it, only the baselines are scored."""
    baseline: str | None = None
    """One of those that are scored only on request, such as `untuned`."""


class BoardQuery(Struct):
    task: Task | None = None
    level: Level | None = None


class Leaderboard(ReleaseEndpoint):
    @extend_schema(
        parameters=[OpenApiParameter("task", enum=get_args(Task)), OpenApiParameter("level", enum=LEVELS)],
        responses=EntrySerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        """Scores on this release's test split, best first within each task and level."""
        release, asked = self.release(), parse(request.query_params.dict(), BoardQuery, from_text=True)
        return Response(EntrySerializer(leaderboard(release, asked.task, asked.level), many=True).data)

    @extend_schema(request=Scoring, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Score the baselines and any run of the project, as a job."""
        release, asked = self.release(), self.body(Scoring)
        run_id = asked.run
        run = find(release.project.runs.all(), self.caller, Ability.RESEARCH, pk=run_id) if run_id else None
        if run and run.job.status != JobStatus.SUCCEEDED:
            raise Conflict(f"{run.name} has not finished.", field="run")
        job = start_scoring(release, self.caller, run=run, baseline=asked.baseline)
        return Response(JobSerializer(job).data, status=202)


class PredictionsFile(serializers.Serializer[None]):
    file = serializers.FileField()
    level = serializers.ChoiceField(
        LEVELS, required=False, help_text="Of keyphrases or boundaries (paragraphs)."
    )


class Predictions(ReleaseEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PredictionsFile, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Score predictions that were made elsewhere, in the format of `earmark predict`."""
        release, upload = self.release(), uploads(request, "file")[0]
        level = parse({"level": request.POST.get("level") or None}, BoardQuery).level
        job = start_scoring(release, self.caller, upload=upload, level=level)
        return Response(JobSerializer(job).data, status=202)


class EntryEndpoint(Endpoint):
    def entry(self, name: str = "id") -> Entry:
        return find(Entry.objects.all(), self.caller, Ability.RESEARCH, pk=self.kwargs[name])


class EntryComparison(EntryEndpoint):
    @extend_schema(responses=Comparison)
    def get(self, request: Request, id: int, other: int) -> Response:
        """A paired comparison of two entries of one leaderboard."""
        return Response(compare_entries(self.entry(), self.entry("other")))


class ExampleQuery(Struct):
    order: Literal["worst", "best"] = "worst"


class ExamplePages(Pages):
    page_size, max_page_size = 20, 100


class ExamplePage(Struct):
    count: int
    next: str | None
    previous: str | None
    results: list[Example]


class EntryExamples(EntryEndpoint):
    @extend_schema(
        parameters=[
            OpenApiParameter("order", enum=["worst", "best"]),
            OpenApiParameter("page", int),
            OpenApiParameter("page_size", int),
        ],
        responses=ExamplePage,
    )
    def get(self, request: Request, id: int) -> Response:
        """Each scored clip, segment or recording with its text, reference and prediction, the worst first."""
        entry, pages = self.entry(), ExamplePages()
        order = parse(request.query_params.dict(), ExampleQuery, from_text=True).order
        items = pages.paginate_queryset(ranked_items(entry, order), request) or []
        return pages.get_paginated_response(examples(entry, items))
