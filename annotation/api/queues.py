"""Routes for queues."""

from typing import Any

import msgspec
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import guidelines, questions, queues
from annotation.follow_on import Notice, notices
from annotation.models import Queue, SkipReason
from annotation.pools import guided_queue, pool_of, workable_queues
from annotation.progress import PersonProgress, QueueProgress, people_in, progress_of, skips_in
from corpus.selection import Filters
from workspace.access import Ability, can, find, membership_in
from workspace.api.base import Endpoint
from workspace.errors import NotFound
from workspace.shapes import Count, parse


class QueueBrief(Struct):
    """What the pool may know of a queue."""

    id: int
    name: str
    kind: str
    paused: bool


class QueueList(Struct):
    results: list[QueueBrief]


class QueueBody(QueueBrief):
    filters: Filters
    rules: dict[str, Any]
    overlap: int | None
    sample: float
    seed: int
    lease_minutes: int
    pool: list[str] | None
    apart: bool
    review_share: float
    review_first: int
    gold_rate: float
    pass_score: float | None
    progress: QueueProgress
    people: list[PersonProgress]


def queue_body(queue: Queue) -> QueueBody:
    return QueueBody(
        id=queue.pk,
        name=queue.name,
        kind=queue.kind,
        paused=queue.paused,
        filters=msgspec.convert(queue.filters, Filters),
        rules=queue.rules,
        overlap=queue.overlap,
        sample=queue.sample,
        seed=queue.seed,
        lease_minutes=queue.lease_minutes,
        pool=None if queue.all_annotators else [user.username for user in pool_of(queue)],
        apart=queue.apart,
        review_share=queue.review_share,
        review_first=queue.review_first,
        gold_rate=queue.gold_rate,
        pass_score=queue.pass_score,
        progress=progress_of([queue])[queue.pk],
        people=people_in(queue),
    )


class Queues(Endpoint):
    @extend_schema(responses=QueueList, operation_id="projects_queues_list")
    def get(self, request: Request, slug: str) -> Response:
        """The project's queues. An annotator gets those that they can work in."""
        membership = membership_in(self.caller, slug, Ability.BELONG)
        project = membership.project
        visible = (
            project.queues.all() if can(membership, Ability.READ) else workable_queues(self.caller, project)
        )
        return Response(
            QueueList([QueueBrief(each.pk, each.name, each.kind, each.paused) for each in visible])
        )

    @extend_schema(request=queues.NewQueue, responses={201: QueueBody})
    def post(self, request: Request, slug: str) -> Response:
        """Open a queue. Clips that are ingested later and match its filters join it."""
        queue = queues.open_queue(self.project(Ability.MANAGE), self.body(queues.NewQueue))
        return Response(queue_body(queue), status=201)


class QueueEndpoint(Endpoint):
    def queue(self, ability: Ability) -> Queue:
        return find(Queue.objects.all(), self.caller, ability, pk=self.kwargs["id"])


class OneQueue(QueueEndpoint):
    @extend_schema(responses=QueueBody)
    def get(self, request: Request, id: int) -> Response:
        """A queue's settings and progress."""
        return Response(queue_body(self.queue(Ability.READ)))

    @extend_schema(request=queues.QueueChanges, responses=QueueBody)
    def patch(self, request: Request, id: int) -> Response:
        """Change, pause or resume a queue."""
        queue = self.queue(Ability.MANAGE)
        queues.change_queue(queue, self.body(queues.QueueChanges))
        return Response(queue_body(queue))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Delete a queue that holds no work."""
        queues.delete_queue(self.queue(Ability.MANAGE))
        return Response(status=204)


class GuidelinesBody(Struct):
    version: int
    markdown: str


class GuidelinesQuery(Struct):
    version: Count | None = None


class QueueGuidelines(Endpoint):
    @extend_schema(parameters=[OpenApiParameter("version", int)], responses=GuidelinesBody)
    def get(self, request: Request, id: int) -> Response:
        """The current guidelines, or an earlier version. Versions count from 1."""
        queue = guided_queue(self.caller, id)
        asked = parse(request.query_params.dict(), GuidelinesQuery, from_text=True).version
        markdown = guidelines.guidelines_of(queue, asked)
        if markdown is None:
            raise NotFound("The guidelines have no such version.")
        return Response(GuidelinesBody(asked or queue.guideline_version, markdown))


class Reading(Struct):
    version: Count


class Readers(Struct):
    yet_to_read: list[str]


class GuidelinesRead(QueueEndpoint):
    @extend_schema(responses=Readers)
    def get(self, request: Request, id: int) -> Response:
        """Those of the pool who have not read the current guidelines."""
        return Response(Readers(guidelines.yet_to_read(self.queue(Ability.READ))))

    @extend_schema(request=Reading, responses={204: None})
    def put(self, request: Request, id: int) -> Response:
        """Note that you have read a version, so that the workbench shows you only later changes."""
        guidelines.mark_read(guided_queue(self.caller, id), self.caller, self.body(Reading).version)
        return Response(status=204)


class SkipBody(Struct):
    task: int
    recording: str
    clip: int | None
    set_aside: bool
    username: str
    reason: SkipReason
    note: str


class SkipList(Struct):
    results: list[SkipBody]


class Skips(QueueEndpoint):
    @extend_schema(responses=SkipList)
    def get(self, request: Request, id: int) -> Response:
        """Skips of tasks that still need labels."""
        rows = skips_in(self.queue(Ability.READ)).values_list(
            *("task_id", "task__recording__key", "task__clip__number", "task__set_aside"),
            *("user__username", "skip_reason", "skip_note"),
        )
        return Response(SkipList([SkipBody(*row) for row in rows]))


class NoticeList(Struct):
    results: list[Notice]


class Notices(QueueEndpoint):
    @extend_schema(responses=NoticeList)
    def get(self, request: Request, id: int) -> Response:
        """Chapter labels that repeat paragraph keyphrases, or whose paragraphs were cut anew since."""
        return Response(NoticeList(list(notices(self.queue(Ability.MANAGE)))))


class RestoreTask(QueueEndpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int, task: int) -> Response:
        """Offer a skipped task again, also to those who skipped it."""
        found = self.queue(Ability.MANAGE).tasks.filter(pk=task).first()
        if found is None:
            raise NotFound("There is no such task.")
        questions.restore_task(found, self.caller)
        return Response(status=204)
