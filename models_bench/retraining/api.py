"""Routes for retraining."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement.estimate import Estimate
from models_bench.api import RunEndpoint
from models_bench.learning_curve import LearningCurve
from models_bench.models import RetrainingRule, Round
from models_bench.retraining.judging import latest_curve, start_curve
from models_bench.retraining.rounds import start_round
from models_bench.retraining.rules import NewRule, set_rule, standing_rules
from models_bench.retraining.tidying import ON_REQUEST
from models_bench.run_folder import LEVELS
from workspace.access import Ability, find
from workspace.api.base import Listing, struct_field
from workspace.api.jobs import JobSerializer


class RuleSerializer(serializers.ModelSerializer[RetrainingRule]):
    level = serializers.ChoiceField(LEVELS, allow_null=True, source="board.level")
    current_run = serializers.IntegerField(source="current_run.pk", allow_null=True)

    class Meta:
        model = RetrainingRule
        fields = ["id", "task", *NewRule.__struct_fields__, "current_run"]


class RoundSerializer(serializers.ModelSerializer[Round]):
    score = struct_field(Estimate, allow_null=True)
    against_score = struct_field(Estimate, allow_null=True)
    difference = struct_field(Estimate, allow_null=True)
    curve = struct_field(LearningCurve, allow_null=True, help_text="Its run's, once the run is removed.")

    class Meta:
        model = Round
        exclude = ["rule"]


class Rules(Listing[RetrainingRule]):
    """The project's rules for retraining, each with its current run."""

    queryset = standing_rules()
    serializer_class = RuleSerializer
    filterset_fields = ["task"]

    def get_queryset(self) -> QuerySet[RetrainingRule]:
        return super().get_queryset().filter(project=self.project(Ability.RESEARCH))

    @extend_schema(request=NewRule, responses=RuleSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Set when a model is retrained. It replaces the rule for the same task and level."""
        rule = set_rule(self.project(Ability.RESEARCH), self.body(NewRule), self.caller)
        return Response(RuleSerializer(rule).data)


class Rounds(Listing[Round]):
    """A rule's rounds, with their scores."""

    queryset = Round.objects.all()
    serializer_class = RoundSerializer

    def rule(self) -> RetrainingRule:
        return find(RetrainingRule.objects.all(), self.caller, Ability.RESEARCH, pk=self.kwargs["id"])

    def get_queryset(self) -> QuerySet[Round]:
        return super().get_queryset().filter(rule=self.rule())

    @extend_schema(request=None, responses={202: RoundSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Start a round of retraining now."""
        started = start_round(self.rule(), ON_REQUEST, self.caller)
        return Response(RoundSerializer(started).data, status=202)


class Measuring(Struct):
    job: int | None
    curve: LearningCurve | None
    """Null until its job has succeeded."""


class RunCurve(RunEndpoint):
    @extend_schema(responses=Measuring)
    def get(self, request: Request, id: int) -> Response:
        """The run's validation score against the number of labels that it is trained on."""
        job = latest_curve(self.run())
        return Response(Measuring(job.pk, job.result) if job else Measuring(None, None))

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Measure the run's learning curve, as a job."""
        return Response(JobSerializer(start_curve(self.run(), self.caller)).data, status=202)
