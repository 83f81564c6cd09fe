"""Routes for known answers, scores and admissions."""

from typing import Any

from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import admissions, gold
from annotation.api.queues import QueueEndpoint
from annotation.assignments import own_assignment
from annotation.models import Gold, Purpose
from workspace.access import Ability
from workspace.api.base import Endpoint
from workspace.errors import NotFound


class GoldBody(Struct):
    id: int
    task: int
    label: int
    purpose: Purpose
    explanation: str


def gold_body(known: Gold) -> GoldBody:
    return GoldBody(known.pk, known.task_id, known.label_id, Purpose(known.purpose), known.explanation)


class GoldList(Struct):
    results: list[GoldBody]


class QueueGold(QueueEndpoint):
    @extend_schema(responses=GoldList)
    def get(self, request: Request, id: int) -> Response:
        """The queue's tasks that have a known answer."""
        return Response(GoldList([gold_body(each) for each in gold.gold_in(self.queue(Ability.MANAGE))]))

    @extend_schema(request=gold.NewGold, responses={201: GoldBody})
    def post(self, request: Request, id: int) -> Response:
        """Add a known answer. Any accepted label can be one, for practice, qualification or hidden gold."""
        return Response(
            gold_body(gold.make_gold(self.queue(Ability.MANAGE), self.body(gold.NewGold))), status=201
        )


class OneGold(QueueEndpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int, known: int) -> Response:
        """Retire a known answer. The scores on it stay."""
        found = gold.gold_in(self.queue(Ability.MANAGE)).filter(pk=known).first()
        if found is None:
            raise NotFound("There is no such known answer.")
        gold.retire_gold(found)
        return Response(status=204)


class GoldScoreList(Struct):
    results: list[gold.Score]


class Scores(QueueEndpoint):
    @extend_schema(responses=GoldScoreList)
    def get(self, request: Request, id: int) -> Response:
        """Each person's mean score on known answers, from 0 to 1, beside what others get on them."""
        return Response(GoldScoreList(gold.scores_in(self.queue(Ability.MANAGE))))


class CandidateList(Struct):
    results: list[admissions.Candidate]


class Admissions(QueueEndpoint):
    @extend_schema(responses=CandidateList)
    def get(self, request: Request, id: int) -> Response:
        """Where each person of the pool stands."""
        queue = self.queue(Ability.MANAGE)
        return Response(CandidateList(admissions.candidates_in(queue, gold.scores_in(queue))))

    @extend_schema(request=admissions.Deciding, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Decide on an admission. It stands whatever the score, and a refusal frees the person's claims."""
        admissions.decide(self.queue(Ability.MANAGE), self.body(admissions.Deciding), self.caller)
        return Response(status=204)


class PracticeAnswer(Struct):
    answer: dict[str, Any]
    explanation: str
    score: float | None
    others: float | None
    """What other people get on this task."""


class Answer(Endpoint):
    @extend_schema(responses=PracticeAnswer)
    def get(self, request: Request, id: int) -> Response:
        """The answer to a practice task that you have submitted."""
        label, known, others = admissions.practice_result(own_assignment(self.caller, id))
        return Response(PracticeAnswer(known.label.content, known.explanation, label.score, others))
