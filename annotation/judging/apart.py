"""Keeps a recording's judges out of the queues that label it. `withheld` guards the other way."""

from collections import defaultdict

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.kinds.registry import JUDGING_KINDS
from annotation.models import Assignment, Queue, Status, Task


def is_kept_out(queue: Queue, user_id: int) -> bool:
    """It costs someone who is no judge one query, and none until the project has a judging queue."""
    if not _may_keep_out(queue):
        return False
    shown = Exists(Assignment.objects.filter(queue=OuterRef("pk"), user=user_id))
    named = Exists(Queue.pool.through.objects.filter(queue=OuterRef("pk"), user=user_id))
    return _studies(queue).filter(shown | named).exists() and user_id in judges_kept_out(queue)


def judges_kept_out(queue: Queue) -> set[int]:
    if not _may_keep_out(queue):
        return set()
    studies = list(_studies(queue))
    judged = Task.objects.filter(queue__in=studies).values("recording")
    tasks = defaultdict(set)
    for recording, task in Task.objects.filter(recording__in=judged, queue=queue).values_list(
        "recording", "id"
    ):
        tasks[recording].add(task)
    return _shown(queue, studies, tasks) | _named(queue, studies, tasks) if tasks else set()


def _may_keep_out(queue: Queue) -> bool:
    return queue.beside_judges and queue.kind not in JUDGING_KINDS


def _studies(queue: Queue) -> QuerySet[Queue]:
    return Queue.objects.filter(project=queue.project_id, kind__in=JUDGING_KINDS)


def _shown(queue: Queue, studies: list[Queue], tasks: dict[int, set[int]]) -> set[int]:
    """Those who were shown summaries of a recording that this queue could still give them."""
    given = Assignment.objects.filter(queue__in=studies, task__recording__in=tasks)
    shown = list(given.values_list("user", "task__recording").distinct())
    theirs = queue.assignments.filter(user__in={user for user, _ in shown}, task__recording__in=tasks)
    done = set(theirs.filter(Q(status=Status.SUBMITTED) | Q(has_feedback=True)).values_list("user", "task"))
    return {user for user, recording in shown if any((user, task) not in done for task in tasks[recording])}


def _named(queue: Queue, studies: list[Queue], tasks: dict[int, set[int]]) -> set[int]:
    """Someone who was brought in to judge is not among "every annotator", or they could judge nothing."""
    if not queue.all_annotators:
        return set()
    overlapping = Task.objects.filter(queue__in=studies, recording__in=tasks).values("queue")
    named = Queue.pool.through.objects.filter(queue__in=overlapping)
    begun = Exists(queue.assignments.filter(user=OuterRef("user")))
    return set(named.filter(~begun).values_list("user", flat=True))
