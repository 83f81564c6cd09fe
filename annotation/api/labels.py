"""Routes for labels and agreement."""

from django.db.models import OuterRef, QuerySet, Subquery
from django_filters import rest_framework as filters
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement.report import agreement_report
from annotation.kinds.registry import DATASET_KINDS
from annotation.labels import visible_labels
from annotation.models import Label
from corpus.models import Clip
from workspace.access import Ability, can, find, membership_in
from workspace.api.base import Endpoint, Listing, one_of
from workspace.shapes import Id, parse


class LabelSerializer(serializers.ModelSerializer[Label]):
    clip = serializers.IntegerField(source="clip_number", allow_null=True)

    class Meta:
        model = Label
        fields = [
            *("id", "kind", "recording", "clip", "assignment", "annotator", "revision", "current", "content"),
            *("submitted_at", "active_ms", "guideline_version", "suggestion_shown", "model_made"),
        ]


class ReviewedLabelSerializer(LabelSerializer):
    """The fields that it adds would give gold away, so an annotator does not get them."""

    class Meta(LabelSerializer.Meta):
        fields = [*LabelSerializer.Meta.fields, "purpose", "status", "independent", "adjudicated", "score"]


class LabelFilter(filters.FilterSet):  # type: ignore[misc]
    recording = filters.NumberFilter("recording_id", min_value=0, max_value=2**62)
    clip = filters.NumberFilter("clip__number", min_value=0, max_value=2**62)
    queue = filters.NumberFilter("assignment__queue_id", min_value=0, max_value=2**62)

    class Meta:
        model = Label
        fields = ["kind", "annotator", "current"]


class Labels(Listing[Label]):
    """Every revision of the project's labels, or of your own if you are an annotator.

    An annotator's have no `purpose`, `status`, `independent`, `adjudicated` or `score`.
    """

    queryset = Label.objects.none()
    serializer_class: type[LabelSerializer] = ReviewedLabelSerializer
    filterset_class = LabelFilter

    def get_queryset(self) -> QuerySet[Label]:
        membership = membership_in(self.caller, self.kwargs["slug"], Ability.BELONG)
        if not can(membership, Ability.READ):
            self.serializer_class = LabelSerializer
        # A join would also be made for each label that is only counted.
        number = Clip.objects.filter(pk=OuterRef("clip")).order_by().values("number")
        return visible_labels(membership).annotate(clip_number=Subquery(number)).order_by("id")


class AgreementQuery(Struct):
    kind: str = "summary"
    queue: Id | None = None


class Agreement(Endpoint):
    @extend_schema(
        parameters=[OpenApiParameter("kind", enum=list(DATASET_KINDS)), OpenApiParameter("queue", int)],
        responses=one_of("Agreement", (kind.report_shape for kind in DATASET_KINDS.values())),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Agreement and statistics for one kind of task, over all labels or one queue's."""
        project = self.project(Ability.READ)
        query = parse(request.query_params.dict(), AgreementQuery, from_text=True)
        queue = find(project.queues.all(), self.caller, Ability.READ, pk=query.queue) if query.queue else None
        return Response(agreement_report(project, queue.kind if queue else query.kind, queue))
