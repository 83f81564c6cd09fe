"""Routes for recordings, selection and split plans."""

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Recording
from corpus.recordings import named_like, utterances_of
from corpus.selection import Filters, FunnelStep, Keyword, select, suggest_keywords
from corpus.splits import PlanState, plan_state, start_plan
from corpus.splitting import SplitRule
from corpus.transcript import Utterance
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Listing


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    has_media = serializers.BooleanField(source="media")

    class Meta:
        model = Recording
        fields = [
            *("id", "key", "title", "description", "group", "declared_split", "language", "source_url"),
            *("licence", "duration_ms", "utterance_count", "estimated_count", "media_name", "has_media"),
        ]


class RecordingFilter(filters.FilterSet):  # type: ignore[misc]
    search = filters.CharFilter(method="by_name", label="Part of the title, id or group")

    class Meta:
        model = Recording
        fields = ["key", "group"]

    def by_name(self, rows: QuerySet[Recording], _name: str, text: str) -> QuerySet[Recording]:
        return named_like(rows, text)


class Recordings(Listing[Recording]):
    queryset = Recording.objects.order_by("id")
    serializer_class = RecordingSerializer
    filterset_class = RecordingFilter

    def get_queryset(self) -> QuerySet[Recording]:
        return super().get_queryset().filter(project=self.project(Ability.READ))


class OneRecording(Endpoint):
    @extend_schema(responses=RecordingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A recording's details."""
        return Response(
            RecordingSerializer(find(Recording.objects.all(), self.caller, Ability.READ, pk=id)).data
        )


class Utterances(Struct):
    utterances: list[Utterance]


class RecordingUtterances(Endpoint):
    @extend_schema(responses=Utterances)
    def get(self, request: Request, id: int) -> Response:
        """A recording's whole transcript."""
        recording = find(Recording.objects.all(), self.caller, Ability.READ, pk=id)
        return Response(Utterances(utterances_of(recording)))


class Funnel(Struct):
    filters: Filters
    funnel: list[FunnelStep]


class Select(Endpoint):
    @extend_schema(request=Filters, responses=Funnel)
    def post(self, request: Request, slug: str) -> Response:
        """What each filter leaves. Nothing is changed."""
        selection = select(self.project(Ability.READ), self.body(Filters))
        return Response(Funnel(selection.filters, selection.funnel))


class Keywords(Struct):
    keywords: list[Keyword]


class SuggestedKeywords(Endpoint):
    @extend_schema(responses=Keywords)
    def get(self, request: Request, slug: str) -> Response:
        """The 50 commonest title words."""
        return Response(Keywords(suggest_keywords(self.project(Ability.READ))))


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
        return Response(plan_state(project), status=201)
