"""Who gets which task in a queue of whole recordings. Call the functions that write inside a transaction."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q

from annotation.kinds.registry import KINDS
from annotation.models import HAS_ROOM, Purpose, Queue, Share, Status, Task
from annotation.pools import admitted_to
from annotation.shares import Lot, share_out
from workspace.models import User


def next_in_share(queue: Queue, user: User) -> int | None:
    """The first task in this person's share, or one that someone else gave up."""
    theirs = Exists(Share.objects.filter(task=OuterRef("pk"), user=user))
    held = Exists(queue.assignments.filter(task=OuterRef("pk"), user=user))
    tasks = queue.tasks.filter(HAS_ROOM, Q(reopened=True) | theirs, ~held)
    return tasks.order_by("?" if queue.scattered else "id").values_list("id", flat=True).first()


def follow_pool(queue: Queue) -> None:
    """People join and leave a project without the queue's hearing of it, so each claim looks."""
    if KINDS[queue.kind].whole_recording and _pool_ids(queue) != queue.shared_among:
        share_tasks(queue)


def share_tasks(queue: Queue, *, afresh: bool = False) -> None:
    """Gives out the tasks that are in nobody's share. Shares move only when the pool changes, or `afresh`."""
    if not KINDS[queue.kind].whole_recording:
        return
    pool, shares = _pool_ids(queue), Share.objects.filter(task__queue=queue)
    if afresh or pool != queue.shared_among:
        shares.delete()
        queue.shared_among = pool
        queue.save(update_fields=["shared_among"])
    people = queue.assignments.values_list("task_id", "user_id")
    holders = _by_task(people.filter(status__in=[Status.OPEN, Status.SUBMITTED], purpose=Purpose.WORK))
    skippers = _by_task(
        people.filter(Q(status__in=[Status.SKIPPED, Status.REJECTED]) | ~Q(purpose=Purpose.WORK))
    )
    given = _by_task(shares.values_list("task_id", "user_id"))
    lots = []
    rows = queue.tasks.filter(is_gold=False).values_list("id", "recording__duration_ms", "shared", "overlap")
    for task, length, shared, overlap in rows:
        everyone = max(len(holders[task] | (set(pool) - skippers[task])), 1)
        if shared and queue.overlap is None and overlap != everyone:
            overlap = everyone
            Task.objects.filter(pk=task).update(overlap=overlap)
        counted_on = holders[task] | (given[task] - skippers[task])
        room = max(overlap - len(counted_on), 0)
        lots.append(Lot(task, length, room, frozenset(counted_on), frozenset(skippers[task])))
    Share.objects.bulk_create(
        Share(task_id=task, user_id=person)
        for person, tasks in share_out(lots, pool).items()
        for task in tasks
    )


def _pool_ids(queue: Queue) -> list[int]:
    return sorted(admitted_to(queue).values_list("id", flat=True))


def _by_task(pairs: Iterable[tuple[int, int]]) -> defaultdict[int, set[int]]:
    people = defaultdict(set)
    for task, person in pairs:
        people[task].add(person)
    return people
