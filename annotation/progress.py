"""How far queues and people have come."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Case, Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Now
from django.utils import timezone
from msgspec import Struct

from annotation.judging.withheld import open_to, tasks_left
from annotation.kinds.registry import KINDS
from annotation.models import (
    HAS_ROOM,
    Admission,
    Assignment,
    Decision,
    Label,
    Purpose,
    Queue,
    Share,
    Status,
    Task,
)
from workspace.models import User


class QueueProgress(Struct):
    tasks: int = 0
    finished_tasks: int = 0
    set_aside_tasks: int = 0
    labels: int = 0
    wanted_labels: int = 0
    in_hand: int = 0


class PersonProgress(Struct):
    username: str
    labels: int
    skips: int
    active_ms: int
    last_claim_at: datetime


def progress_of(queues: Iterable[Queue]) -> dict[int, QueueProgress]:
    progress = {queue.pk: QueueProgress() for queue in queues}
    tasks = Task.objects.filter(queue__in=progress, overlap__gt=0).values("queue_id")
    wanted = Case(When(is_gold=True, then="taken"), default="overlap")
    for row in tasks.annotate(
        tasks=Count("id"),
        finished_tasks=Count("id", filter=Q(labelled__gte=wanted)),
        set_aside_tasks=Count("id", filter=Q(set_aside=True)),
        labels=Sum("labelled"),
        wanted_labels=Sum(wanted),
    ):
        counts: dict[str, int] = dict(row)  # type: ignore[arg-type]
        queue_id = counts.pop("queue_id")
        progress[queue_id] = QueueProgress(**counts)
    in_hand = Assignment.objects.filter(
        queue__in=progress, status=Status.OPEN, lease_until__gte=timezone.now()
    )
    for queue_id, count in in_hand.values_list("queue_id").annotate(Count("id")):
        progress[queue_id].in_hand = count
    return progress


def people_in(queue: Queue) -> list[PersonProgress]:
    submitted = Q(status=Status.SUBMITTED)
    rows = queue.assignments.values_list("user__username").annotate(
        submitted=Count("id", filter=submitted),
        skips=Count("id", filter=Q(status=Status.SKIPPED)),
        active=Sum("active_ms", filter=submitted, default=0),
        last=Max("claimed_at"),
    )
    people = {row[0]: PersonProgress(*row) for row in rows}
    erased = queue.work.filter(assignment=None)
    for name, at, labels, active_ms in erased.values_list("user__username", "at", "labels", "active_ms"):
        person = people.setdefault(name, PersonProgress(name, 0, 0, 0, at))
        person.labels += labels
        person.active_ms += active_ms
        person.last_claim_at = max(person.last_claim_at, at)
    return sorted(people.values(), key=lambda person: (-person.labels, person.username))


def submitted_since(user: User, queue: Queue, since: datetime) -> int:
    theirs = Label.objects.filter(assignment__user=user, assignment__queue=queue, revision=1)
    return theirs.filter(submitted_at__gte=since).count()


def skips_in(queue: Queue) -> QuerySet[Assignment]:
    """Of the tasks that still need labels, those set aside first."""
    needed = Q(task__labelled__lt=F("task__overlap")) | Q(task__set_aside=True)
    skips = queue.assignments.filter(needed, status=Status.SKIPPED)
    return skips.order_by("-task__set_aside", "task_id", "id")


class Standing(Struct):
    """One person's place in a queue."""

    labels: int
    in_hand: bool
    has_more: bool
    sent_back: int
    decision: Decision | None
    """None while they are in practice or qualification."""
    withheld: bool
    """All that is left to judge is of recordings that they could still be given to label."""


def standings_of(user: User, queues: list[Queue]) -> list[tuple[Queue, Standing]]:
    theirs = Assignment.objects.filter(user=user, queue=OuterRef("pk"))
    with_room = Task.objects.filter(HAS_ROOM, queue=OuterRef("pk"))
    held = Assignment.objects.filter(user=user, task=OuterRef("pk"))
    in_share = Exists(Share.objects.filter(user=user, task=OuterRef("pk")))
    lapsed_gold = Q(status=Status.LAPSED, task__set_aside=False, purpose=Purpose.GOLD)
    rows = Queue.objects.filter(pk__in=[queue.pk for queue in queues]).annotate(
        submitted=_count(theirs.filter(status=Status.SUBMITTED)),
        sent_back=_count(theirs.filter(status=Status.OPEN, has_feedback=True)),
        decision=Subquery(Admission.objects.filter(user=user, queue=OuterRef("pk")).values("decision")),
        in_hand=Q(Exists(theirs.filter(Q(status=Status.OPEN) | lapsed_gold)))
        | Q(Exists(with_room.filter(Exists(held.filter(status=Status.LAPSED))))),
        unclaimed=Exists(
            with_room.filter(~Exists(held), Q(clip__isnull=False) | Q(reopened=True) | in_share)
        ),
        abandoned=Exists(
            Assignment.objects.filter(queue=OuterRef("pk"), status=Status.OPEN, lease_until__lt=Now())
        ),
    )
    standings: list[tuple[Queue, Standing]] = []
    for row in rows:
        # Someone new to the pool is given their share by their first claim.
        unshared = KINDS[row.kind].whole_recording and user.pk not in row.shared_among
        unclaimed, withheld = row.unclaimed or unshared, False
        if KINDS[row.kind].judges:
            unclaimed = open_to(row, user).exists()
            withheld = not unclaimed and tasks_left(row, user).exists()
        has_more = row.in_hand or unclaimed or row.abandoned
        decision = (row.decision and Decision(row.decision)) if row.screened else Decision.ADMITTED
        kept_out = decision in (Decision.WAITING, Decision.REFUSED)
        in_hand, has_more = row.in_hand and not kept_out, (has_more or not decision) and not kept_out
        standings.append(
            (row, Standing(row.submitted or 0, in_hand, has_more, row.sent_back or 0, decision, withheld))
        )
    return standings


def _count(assignments: QuerySet[Assignment]) -> Subquery:
    return Subquery(assignments.values("queue").annotate(n=Count("id")).values("n"))
