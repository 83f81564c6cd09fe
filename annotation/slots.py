"""A task has `overlap` slots. An open assignment or a label holds one, and the database refuses one too many.

Call these inside a transaction.
"""

from collections import Counter

from django.db.models import Exists, F, Max, OuterRef, QuerySet

from annotation.kinds.registry import KINDS
from annotation.models import HAS_ROOM, Assignment, Queue, Status, Task
from annotation.sharing import next_in_share
from workspace.models import User


def take(task_id: int) -> bool:
    return bool(Task.objects.filter(HAS_ROOM, pk=task_id).update(taken=F("taken") + 1))


def free(assignments: QuerySet[Assignment], status: Status) -> None:
    """Ends those of the assignments that are open, and gives up their slots."""
    ending = dict(assignments.filter(status=Status.OPEN).values_list("id", "task_id"))
    if ending:
        Assignment.objects.filter(pk__in=ending).update(status=status)
        for task_id, count in Counter(ending.values()).items():
            Task.objects.filter(pk=task_id).update(taken=F("taken") - count, reopened=True)


def next_task(queue: Queue, user: User) -> int | None:
    """The first task with room that this person has never held.

    Behind the furthest task that they have held, only a reopened one can qualify. Looking at just those
    keeps a claim as quick on the last task as on the first.
    """
    if KINDS[queue.kind].whole_recording:
        return next_in_share(queue, user)
    theirs = Assignment.objects.filter(user=user, queue=queue)
    furthest = theirs.aggregate(task=Max("task_id"))["task"] or 0
    with_room = Task.objects.filter(HAS_ROOM, queue=queue).order_by("id").values_list("id", flat=True)
    behind = with_room.filter(~Exists(theirs.filter(task=OuterRef("pk"))), reopened=True, pk__lt=furthest)
    return behind.first() or with_room.filter(pk__gt=furthest).first()
