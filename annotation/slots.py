"""A task has `overlap` slots. An open assignment or a label holds one, and the database refuses one too many.

Call these inside a transaction. Gold, practice and qualification hold no slot.
"""

import random
from collections import Counter

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Now

from annotation.judging.withheld import open_to
from annotation.kinds.registry import KINDS
from annotation.models import HAS_ROOM, PLACED, Assignment, Purpose, Queue, Status, Task
from annotation.sharing import next_in_share, share_tasks
from workspace.compiled import Compiled, CompiledFirst, CompiledUpdate
from workspace.database import go_alone
from workspace.models import User


def take(task_id: int) -> bool:
    return bool(_take(task_id))


def take_again(assignment: Assignment) -> bool:
    if assignment.purpose == Purpose.WORK:
        return take(assignment.task_id)
    return Task.objects.filter(pk=assignment.task_id, set_aside=False).exists()


def free(assignments: QuerySet[Assignment], status: Status) -> None:
    """Ends those of the assignments that are open, and gives up their slots."""
    ending = list(assignments.filter(status=Status.OPEN).values_list("id", "task_id", "purpose"))
    if ending:
        go_alone()
        Assignment.objects.filter(pk__in=[pk for pk, _, _ in ending]).update(status=status)
        counts = Counter(task for _, task, purpose in ending if purpose == Purpose.WORK)
        tasks = Task.objects.filter(pk__in=counts).select_related("queue")
        for task in tasks:
            task.taken -= counts[task.pk]
            # Where the overlap was lowered, only the claims in hand were keeping this task's above it.
            if task.shared and task.queue.overlap:
                task.overlap = max(task.queue.overlap, task.taken)
            task.reopened = True
            task.save(update_fields=["taken", "overlap", "reopened"])
        for queue in {task.queue for task in tasks}:
            share_tasks(queue)


def free_lapsed(queue_id: int) -> None:
    if lapsed := _overdue.objects(queue_id):
        free(Assignment.objects.filter(pk__in=[each.pk for each in lapsed]), Status.LAPSED)


def next_task(queue: Queue, user: User) -> int | None:
    """The first task with room that this person has never held.

    Behind the furthest task that they have held, only a reopened one can qualify. Looking at just those
    keeps a claim as quick on the last task as on the first.
    """
    if KINDS[queue.kind].judges:
        go_alone()
        return open_to(queue, user).values_list("id", flat=True).first()
    if KINDS[queue.kind].whole_recording:
        go_alone()
        return next_in_share(queue, user)
    if queue.by_doubt and (task := _by_place(queue.pk, user.pk)):
        return task
    return (_any_task if queue.scattered else _in_order)(queue.pk, user.pk) or _passed_over(queue.pk, user.pk)


def _by_place(queue: int, user: int) -> int | None:
    furthest = _furthest_place.value(queue, user) or 0
    return _reopened_place.value(queue, user, furthest) or _next_place.value(queue, user, furthest)


def _in_order(queue: int, user: int) -> int | None:
    return _reopened_behind.value(queue, user) or _first_ahead.value(queue, user)


def _passed_over(queue: int, user: int) -> int | None:
    """On PostgreSQL a claim skips the tasks that others have locked. Some may still have room."""
    if task := _first_even_if_locked.value(queue, user):
        go_alone()
    return task


def _any_task(queue: int, user: int) -> int | None:
    """A task from anywhere in the queue. Those that others have begun come first, to get them finished."""
    first, last = _first_after.value(queue, user, 0), _last_with_room.value(queue)
    if first is None or last is None:
        return None
    pivot = random.randint(min(first, last), last) - 1
    if begun := _reopened_after.value(queue, user, pivot) or _reopened_after.value(queue, user, 0):
        return begun
    task = _first_after.value(queue, user, pivot) or first
    Task.objects.filter(pk=task).update(reopened=True)
    return task


_take = CompiledUpdate(lambda task: Task.objects.filter(HAS_ROOM, pk=task), taken=F("taken") + 1)
count_label = CompiledUpdate(lambda task: Task.objects.filter(pk=task), labelled=F("labelled") + 1)


@Compiled
def _overdue(queue: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(queue=queue, status=Status.OPEN, lease_until__lt=Now())


def _furthest(queue: int, user: int) -> Coalesce:
    theirs = Assignment.objects.filter(queue=queue, user=user, purpose=Purpose.WORK)
    return Coalesce(Subquery(theirs.order_by("-task_id").values("task_id")[:1]), 0)


@CompiledFirst
def _reopened_behind(queue: int, user: int) -> QuerySet[Task, tuple[int]]:
    return _claimable(queue, user).filter(reopened=True, pk__lt=_furthest(queue, user))[:1]


@CompiledFirst
def _first_ahead(queue: int, user: int) -> QuerySet[Task, tuple[int]]:
    return _claimable(queue, user).filter(pk__gt=_furthest(queue, user))[:1]


@CompiledFirst
def _reopened_after(queue: int, user: int, task: int) -> QuerySet[Task, tuple[int]]:
    return _claimable(queue, user).filter(reopened=True, pk__gt=task)[:1]


@CompiledFirst
def _first_after(queue: int, user: int, task: int) -> QuerySet[Task, tuple[int]]:
    return _claimable(queue, user).filter(pk__gt=task)[:1]


@Compiled
def place_of(task: int) -> QuerySet[Task, tuple[int | None]]:
    return Task.objects.filter(pk=task).values_list("place")


@CompiledFirst
def _furthest_place(queue: int, user: int) -> QuerySet[Assignment, tuple[int | None]]:
    theirs = Assignment.objects.filter(PLACED, queue=queue, user=user)
    return theirs.order_by("-place").values_list("place")[:1]


@CompiledFirst
def _reopened_place(queue: int, user: int, place: int) -> QuerySet[Task, tuple[int]]:
    return _claimable(queue, user).filter(PLACED, reopened=True, place__lt=place).order_by("place")[:1]


@CompiledFirst
def _next_place(queue: int, user: int, place: int) -> QuerySet[Task, tuple[int]]:
    return _claimable(queue, user).filter(PLACED, place__gt=place).order_by("place")[:1]


@CompiledFirst
def _first_even_if_locked(queue: int, user: int) -> QuerySet[Task, tuple[int]]:
    return _new_to(queue, user)[:1]


@CompiledFirst
def _last_with_room(queue: int) -> QuerySet[Task, tuple[int]]:
    return _with_room(queue).reverse()[:1]


def _claimable(queue: int, user: int) -> QuerySet[Task, tuple[int]]:
    return _new_to(queue, user).select_for_update(skip_locked=True, no_key=True)


def _new_to(queue: int, user: int) -> QuerySet[Task, tuple[int]]:
    """PostgreSQL may read all of a person's assignments, given `Exists` or a user that an index can match."""
    of_task = Assignment.objects.filter(task=OuterRef("pk")).alias(person=F("user") + 0)
    theirs = of_task.filter(person=user).values("id")
    return _with_room(queue).alias(held=Subquery(theirs)).filter(held__isnull=True)


def _with_room(queue: int) -> QuerySet[Task, tuple[int]]:
    return Task.objects.filter(HAS_ROOM, queue=queue).order_by("id").values_list("id")
