"""Who gets which task in a queue of whole recordings.

Shares are worked out at each claim and never stored, so they follow the pool as it changes.
"""

from collections import defaultdict

from annotation.models import Queue, Status, Task
from annotation.pools import pool_of
from annotation.shares import Lot, share_out
from workspace.models import User


def next_in_share(queue: Queue, user: User) -> int | None:
    """The first task in this person's share, or one that someone else gave up."""
    pool = pool_ids(queue)
    holders, skippers = _people_by_task(queue)
    lots, given_up = [], []
    rows = queue.tasks.filter(set_aside=False)
    for task, length, shared, overlap, taken, reopened in rows.values_list(
        "id", "recording__duration_ms", "shared", "overlap", "taken", "reopened"
    ):
        if shared and queue.overlap is None:
            overlap = _everyone(pool, holders[task], skippers[task])
        lots.append(Lot(task, length, overlap - taken, frozenset(holders[task]), frozenset(skippers[task])))
        if reopened and overlap > taken and user.pk not in holders[task] | skippers[task]:
            given_up.append(task)
    return min([*share_out(lots, pool).get(user.pk, []), *given_up], default=None)


def fit_sample_to_pool(queue: Queue) -> None:
    """Where the sample goes to everyone, gives its tasks a slot for each. Call it in a transaction."""
    if queue.overlap is None:
        pool = pool_ids(queue)
        holders, skippers = _people_by_task(queue)
        for task, overlap in queue.tasks.filter(shared=True).values_list("id", "overlap"):
            if overlap != (wanted := _everyone(pool, holders[task], skippers[task])):
                Task.objects.filter(pk=task).update(overlap=wanted)


def pool_ids(queue: Queue) -> set[int]:
    return set(pool_of(queue).values_list("id", flat=True))


def _everyone(pool: set[int], holders: set[int], skippers: set[int]) -> int:
    return max(len(holders | (pool - skippers)), 1)


def _people_by_task(queue: Queue) -> tuple[defaultdict[int, set[int]], defaultdict[int, set[int]]]:
    holders: defaultdict[int, set[int]] = defaultdict(set)
    skippers: defaultdict[int, set[int]] = defaultdict(set)
    rows = queue.assignments.exclude(status=Status.LAPSED).values_list("task_id", "user_id", "status")
    for task, person, status in rows:
        (skippers if status == Status.SKIPPED else holders)[task].add(person)
    return holders, skippers
