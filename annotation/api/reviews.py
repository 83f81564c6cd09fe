"""Routes for review and adjudication."""

from typing import Any

import msgspec
from django.db.models import F, QuerySet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import adjudication, reviews
from annotation.api.assignments import Findings, Receipt, TaskBody, task_body
from annotation.api.labels import ReviewedLabelSerializer
from annotation.kinds.registry import KINDS
from annotation.kinds.segments import SegmentsLabel
from annotation.material import material_behind
from annotation.models import Label, LabelStatus, Review
from workspace.access import Ability
from workspace.api.base import Endpoint, Listing, struct_field
from workspace.shapes import Id, parse, plain


class LabelInTask(TaskBody):
    id: int
    annotator: str
    revision: int
    status: LabelStatus
    label: dict[str, Any]
    rules: dict[str, Any]


def label_in_task(label: Label) -> LabelInTask:
    task = task_body(label.kind, label.recording, label.clip, lambda: material_behind(label))
    return LabelInTask(
        **msgspec.structs.asdict(task),
        id=label.pk,
        annotator=label.annotator,
        revision=label.revision,
        status=LabelStatus(label.status),
        label=label.content,
        rules=plain(reviews.rules_of(label)),
    )


class OneLabel(Endpoint):
    @extend_schema(responses=LabelInTask)
    def get(self, request: Request, id: int) -> Response:
        """A label with what it was made on."""
        return Response(label_in_task(reviews.work_label(self.caller, id)))


class CheckEdit(Endpoint):
    @extend_schema(request=SegmentsLabel, responses=Findings)
    def post(self, request: Request, id: int) -> Response:
        """The rules that an edit of a paragraph or chapter label breaks. Nothing is stored."""
        label = reviews.work_label(self.caller, id)
        kind = KINDS[label.kind]
        edit = parse(request.data, kind.label_shape)
        return Response(Findings(kind.findings(edit, material_behind(label), reviews.rules_of(label))))


class ReviewSerializer(serializers.ModelSerializer[Review]):
    reviewer = serializers.CharField(source="reviewer.username")
    annotator = serializers.CharField(source="label.annotator")
    comments = serializers.ListField(child=struct_field(reviews.Comment))

    class Meta:
        model = Review
        fields = ["id", "label", "annotator", "reviewer", "verdict", "comments", "created_at"]


class ReviewLabel(Endpoint):
    @extend_schema(request=reviews.Reviewing, responses={201: ReviewSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Review a label. Accept it, edit and accept it, send it back, or reject it for good."""
        label = reviews.work_label(self.caller, id)
        done = reviews.review(self.caller, label.pk, self.body(reviews.Reviewing))
        return Response(ReviewSerializer(done).data, status=201)


class Reviews(Listing[Review]):
    """The project's reviews, newest first."""

    queryset = Review.objects.none()
    serializer_class = ReviewSerializer

    def get_queryset(self) -> QuerySet[Review]:
        return reviews.reviews_in(self.project(Ability.REVIEW))


class Backlog(Listing[Label]):
    """The labels that wait for a reviewer, oldest first."""

    queryset = Label.objects.none()
    serializer_class = ReviewedLabelSerializer

    def get_queryset(self) -> QuerySet[Label]:
        return reviews.backlog(self.project(Ability.REVIEW)).annotate(clip_number=F("clip__number"))


class ClaimingReview(Struct):
    after: Id | None = None
    """A label to pass over, with all before it."""


class ClaimReview(Endpoint):
    @extend_schema(request=ClaimingReview, responses={200: Receipt, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Take the next label to review. Other reviewers are not handed it for 15 minutes."""
        label = reviews.claim_review(
            self.caller, self.project(Ability.REVIEW), self.body(ClaimingReview).after or 0
        )
        return Response(Receipt(label.pk, label.revision)) if label else Response(status=204)


class ContestedSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    recording = serializers.IntegerField()
    clip = serializers.IntegerField(source="clip_number", allow_null=True)
    labels = serializers.IntegerField()
    earliest = serializers.IntegerField(help_text="The id of its earliest label.")
    unanimous = serializers.BooleanField(help_text="Its labels are all the same.")
    adjudicated = serializers.BooleanField(source="settled")


class Contested(Listing[Label]):
    """The clips and recordings that have several labels of one kind. Open disagreements come first."""

    queryset = Label.objects.none()
    serializer_class = ContestedSerializer

    def get_queryset(self) -> QuerySet[Label]:
        return adjudication.contested(self.project(Ability.REVIEW))


class Adjudication(Endpoint):
    @extend_schema(request=adjudication.Adjudicating, responses=Receipt)
    def put(self, request: Request, id: int) -> Response:
        """Adjudicate a label. This settles the reference for its clip or recording; the originals stay."""
        source = reviews.work_label(self.caller, id)
        label = adjudication.adjudicate(self.caller, source.pk, self.body(adjudication.Adjudicating))
        return Response(Receipt(label.pk, label.revision))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Withdraw an adjudication. The earliest accepted label is the reference again."""
        adjudication.withdraw_adjudication(self.caller, id)
        return Response(status=204)
