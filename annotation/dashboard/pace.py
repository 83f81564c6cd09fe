"""How fast queues are going, and when they will be finished."""

from datetime import date, datetime, time, timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone
from msgspec import Struct

from annotation.dashboard.scope import Scope
from annotation.models import Status
from annotation.progress import QueueProgress, progress_of

# A whole week, so that a weekend counts once.
PACE_DAYS = 7
DAYS_SHOWN = 14
FURTHEST_FINISH_DAYS = 3650


class QueuePace(Struct):
    queue: int
    name: str
    paused: bool
    progress: QueueProgress
    labels_a_day: float
    """Over the last week, or since the first label, which counts as a day ago at least."""
    finish: date | None
    """Null when it is finished or paused, or would take over ten years."""


class DayCount(Struct):
    day: date
    labels: int


def paces_in(scope: Scope) -> list[QueuePace]:
    now, progress = timezone.now(), progress_of(scope.queues)
    # A rejected label brings the finish no nearer.
    standing = scope.team_labels.filter(assignment__status=Status.SUBMITTED)
    rows = standing.values_list("assignment__queue_id").annotate(
        recent=Count("id", filter=Q(first_stored_at__gte=now - timedelta(days=PACE_DAYS))),
        first=Min("first_stored_at"),
    )
    a_day = {
        queue: recent / min(max((now - first) / timedelta(days=1), 1), PACE_DAYS)
        for queue, recent, first in rows
    }
    paces = []
    for queue in scope.queues:
        pace, done = a_day.get(queue.pk, 0), progress[queue.pk]
        left = done.wanted_labels - done.labels
        foreseeable = not queue.paused and 0 < left <= pace * FURTHEST_FINISH_DAYS
        finish = timezone.localdate(now + timedelta(days=left / pace)) if foreseeable else None
        paces.append(QueuePace(queue.pk, queue.name, queue.paused, done, pace, finish))
    return paces


def daily_labels(scope: Scope) -> list[DayCount]:
    """The last two weeks, up to today."""
    today, zone = timezone.localdate(), timezone.get_current_timezone()
    days = [today - timedelta(days=back) for back in reversed(range(DAYS_SHOWN))]
    midnights = [datetime.combine(day, time(), zone) for day in days]
    # Comparing times is several times quicker in SQLite than turning each into a date.
    counts = {
        f"since_{n}": Count("id", filter=Q(first_stored_at__gte=each)) for n, each in enumerate(midnights)
    }
    since = [*scope.team_labels.filter(first_stored_at__gte=midnights[0]).aggregate(**counts).values(), 0]
    return [DayCount(day, since[n] - since[n + 1]) for n, day in enumerate(days)]
