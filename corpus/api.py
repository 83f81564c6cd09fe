"""Routes for reading recordings and selecting clips."""

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.descriptions import measures_of, needs_measuring, start_measuring
from corpus.histograms import Histogram, histograms
from corpus.library import LibraryFilter, library
from corpus.models import SPLIT_CHOICES, Recording
from corpus.recordings import utterances_of
from corpus.search import Hits, hits_in
from corpus.selection import Filters, FunnelStep, Keyword, select, suggest_keywords
from corpus.transcript import Utterance
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Listing
from workspace.api.jobs import JobSerializer
from workspace.errors import Conflict

MOST_HITS = 1000


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    has_media = serializers.BooleanField()
    live = serializers.BooleanField()
    split = serializers.ChoiceField(SPLIT_CHOICES, allow_null=True, help_text="Under the active plan.")

    class Meta:
        model = Recording
        fields = [
            *("id", "key", "title", "description", "group", "declared_split", "language", "source_url"),
            *("licence", "duration_ms", "utterance_count", "estimated_count", "media_name", "has_media"),
            *("split", "transcribed_by", "live"),
        ]


class Recordings(Listing[Recording]):
    """Search, filter and sort the project's recordings."""

    queryset = Recording.objects.none()
    serializer_class = RecordingSerializer
    filterset_class = LibraryFilter

    def get_queryset(self) -> QuerySet[Recording]:
        return library(self.project(Ability.READ))


class RecordingEndpoint(Endpoint):
    def recording(self, ability: Ability) -> Recording:
        return find(Recording.objects.all(), self.caller, ability, pk=self.kwargs["id"])

    def answer(self, recording: Recording) -> Response:
        return Response(RecordingSerializer(library(recording.project).get(pk=recording.pk)).data)


class RecordingHits(RecordingEndpoint):
    @extend_schema(parameters=[OpenApiParameter("search", required=True)], responses=Hits)
    def get(self, request: Request, id: int) -> Response:
        """The utterances that hold a search's terms."""
        return Response(
            hits_in(self.recording(Ability.READ), request.query_params.get("search", ""), MOST_HITS)
        )


class Utterances(Struct):
    utterances: list[Utterance]


class RecordingUtterances(RecordingEndpoint):
    @extend_schema(responses=Utterances)
    def get(self, request: Request, id: int) -> Response:
        """A recording's whole transcript."""
        return Response(Utterances(utterances_of(self.recording(Ability.READ))))


class Funnel(Struct):
    filters: Filters
    funnel: list[FunnelStep]
    histograms: list[Histogram]
    """Of the descriptions' measures, where a filter asks for a description."""


class Select(Endpoint):
    @extend_schema(request=Filters, responses=Funnel)
    def post(self, request: Request, slug: str) -> Response:
        """What each filter leaves. Filters for teasers give 409 while a job measures the descriptions."""
        project, filters = self.project(Ability.READ), self.body(Filters)
        if filters.for_teasers and needs_measuring(project):
            job = start_measuring(project, self.caller)
            raise Conflict(f"Job {job.pk} is measuring the descriptions; ask again when it has ended.")
        measures = measures_of(project) if filters.for_teasers else {}
        selection = select(project, filters, measures)
        return Response(
            Funnel(selection.filters, selection.funnel, histograms(measures, selection.recording_ids))
        )


class Measure(Endpoint):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Measure each description against its transcript, as a job, for the filters for teasers."""
        return Response(
            JobSerializer(start_measuring(self.project(Ability.READ), self.caller)).data, status=202
        )


class Keywords(Struct):
    keywords: list[Keyword]


class SuggestedKeywords(Endpoint):
    @extend_schema(responses=Keywords)
    def get(self, request: Request, slug: str) -> Response:
        """The 50 commonest title words."""
        return Response(Keywords(suggest_keywords(self.project(Ability.READ))))
