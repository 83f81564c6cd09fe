"""Routes for the inbox, and for questions and reports."""

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import inbox, questions
from annotation.assignments import own_assignment
from annotation.models import Message, Question
from workspace.access import Ability, can, membership_in
from workspace.api.base import Endpoint, Listing
from workspace.shapes import Id


class MessageSerializer(serializers.ModelSerializer[Message]):
    class Meta:
        model = Message
        fields = ["id", "queue", "assignment", "subject", "text", "sent_at", "read"]


class Inbox(Listing[Message]):
    """Your messages in the project, newest first."""

    queryset = Message.objects.none()
    serializer_class = MessageSerializer

    def get_queryset(self) -> QuerySet[Message]:
        return inbox.messages_of(self.caller, self.project(Ability.BELONG))


class ReadUpTo(Struct):
    up_to: Id
    """The newest message that you have seen."""


class InboxRead(Endpoint):
    @extend_schema(request=ReadUpTo, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Mark your messages as read."""
        inbox.mark_read(self.caller, self.project(Ability.BELONG), self.body(ReadUpTo).up_to)
        return Response(status=204)


class QuestionSerializer(serializers.ModelSerializer[Question]):
    username = serializers.CharField(source="assignment.user.username")

    class Meta:
        model = Question
        fields = [
            "id",
            "assignment",
            "username",
            "topic",
            "text",
            "utterance",
            "asked_at",
            "answer",
            "answered_at",
            "dropped",
        ]


class QuestionFilter(filters.FilterSet):  # type: ignore[misc]
    unanswered = filters.BooleanFilter("answered_at", "isnull")


class Questions(Listing[Question]):
    """The project's questions and reports, oldest first. Those who do not review get only their own."""

    queryset = Question.objects.none()
    serializer_class = QuestionSerializer
    filterset_class = QuestionFilter

    def get_queryset(self) -> QuerySet[Question]:
        membership = membership_in(self.caller, self.kwargs["slug"], Ability.BELONG)
        rows = questions.questions_in(membership.project).select_related("assignment__user").order_by("id")
        return rows if can(membership, Ability.REVIEW) else rows.filter(assignment__user=self.caller)


class Ask(Endpoint):
    @extend_schema(request=questions.Asking, responses={201: QuestionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Ask a question on your task, or report broken media or a bad transcript."""
        assignment = own_assignment(self.caller, id)
        question = questions.ask(self.caller, assignment.pk, self.body(questions.Asking))
        return Response(QuestionSerializer(question).data, status=201)


class AnswerQuestion(Endpoint):
    @extend_schema(request=questions.Answering, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Answer a question. For a report, say too whether its task goes back into circulation."""
        question = questions.question_for(self.caller, id)
        questions.answer(self.caller, question.pk, self.body(questions.Answering))
        return Response(status=204)
