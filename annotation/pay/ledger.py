"""Counts time and labels as they arrive. Call these inside the transaction that stores the work."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Assignment, Budget, Queue, Rate, Work
from annotation.pay.money import cost
from workspace.compiled import Compiled, insert, update

CLOCK_FIELDS = ["active_ms", "reported_ms", "clock_mark_ms"]
# Unused time that a task keeps, so that a report which the network delayed does not shorten the next one.
GRACE_MS = 60_000
# The most that one report can add, however long its client was out of touch.
LONGEST_REPORT_MS = 8 * 3_600_000
# Midnight is on a quarter hour in every zone, so a row that stays within one belongs to a single day.
ROW_SECONDS = 15 * 60


def running_ms(user_id: int) -> int:
    """A new assignment's `clock_mark_ms`."""
    return _running.value(user_id) or 0


def record_work(
    assignment: Assignment, reported_ms: int, *, submitted: bool = False, again: bool = False
) -> None:
    """Takes a client's running total for the task. The caller saves the assignment's `CLOCK_FIELDS`.

    `again` says that the task already has a label from this assignment.
    """
    labels = int(submitted and not (again and _paid_label.value(assignment.pk)))
    now, latest = timezone.now(), _latest.first(assignment.user_id)
    before = latest.running_ms if latest else 0
    active_ms = _count_time(assignment, reported_ms, before, now)
    if not (labels or active_ms):
        return
    media_ms = labels and (assignment.task.clip or assignment.task.recording).duration_ms
    rates = _rates.objects(assignment.queue.project_id, assignment.user_id)
    rate = rate_for(assignment.user_id, assignment.queue_id, rates)
    work = Work(queue_id=assignment.queue_id, user_id=assignment.user_id, assignment=assignment, rate=rate)
    work.at = now
    if latest and _continues(latest, work):
        work = latest
    work.labels += labels
    work.media_ms += media_ms
    work.active_ms += active_ms
    work.at, work.running_ms = now, before + active_ms
    if work is latest:
        update(work, "labels", "media_ms", "active_ms", "at", "running_ms")
    else:
        insert(work)
    if rate and (spent := cost(rate, labels, media_ms, active_ms)):
        budget = _budget.first(assignment.queue_id, rate.currency)
        if budget and budget.countdown:
            count_down(budget, budget.countdown - spent)


def rate_for(user_id: int | None, queue_id: int, rates: Iterable[Rate]) -> Rate | None:
    """A person's rate comes before a queue's, and that before the project's."""
    fitting = [
        rate for rate in rates if rate.user_id in (user_id, None) and rate.queue_id in (queue_id, None)
    ]
    return min(fitting, key=lambda rate: (rate.user_id is None, rate.queue_id is None), default=None)


def count_down(budget: Budget, left: Decimal) -> None:
    """A budget pauses its queue once. If a lead resumes it, that is their decision."""
    budget.countdown = left if budget.pauses and round(left, 6) > 0 else None
    budget.save(update_fields=["countdown"])
    if budget.pauses and budget.countdown is None:
        Queue.objects.filter(pk=budget.queue_id).update(paused=True)


def _count_time(assignment: Assignment, reported_ms: int, running: int, now: datetime) -> int:
    """What is new in the report counts, as far as time has passed that no task of this person has had."""
    passed = (now - assignment.claimed_at) // timedelta(milliseconds=1)
    free = max(passed - (running - assignment.clock_mark_ms), 0)
    counted = min(max(reported_ms - assignment.reported_ms, 0), free, LONGEST_REPORT_MS)
    assignment.active_ms += counted
    assignment.reported_ms = max(assignment.reported_ms, reported_ms)
    # Time that passed and was not reported was idle, and cannot be claimed later.
    assignment.clock_mark_ms = min(free - counted, GRACE_MS) + running + counted - passed
    return counted


def _continues(latest: Work, new: Work) -> bool:
    def place(work: Work) -> tuple[object, ...]:
        return work.assignment_id, work.rate_id, work.statement_id, work.at.timestamp() // ROW_SECONDS

    return place(latest) == place(new)


@Compiled
def _latest(user: int) -> QuerySet[Work]:
    return Work.objects.filter(user=user).order_by("-id")[:1]


@Compiled
def _running(user: int) -> QuerySet[Work, tuple[int]]:
    return Work.objects.filter(user=user).order_by("-id").values_list("running_ms")[:1]


@Compiled
def _paid_label(assignment: int) -> QuerySet[Work, tuple[int]]:
    return Work.objects.filter(assignment=assignment, labels=1).values_list("id")


@Compiled
def _rates(project: int, user: int) -> QuerySet[Rate]:
    return Rate.objects.filter(Q(user=user) | Q(user=None), project=project, ended_at=None)


@Compiled
def _budget(queue: int, currency: str) -> QuerySet[Budget]:
    return Budget.objects.filter(queue=queue, currency=currency)
