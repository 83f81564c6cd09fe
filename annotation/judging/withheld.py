"""A judge gets no summary of a recording that they could still be given to label."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.kinds.registry import JUDGING_KINDS
from annotation.models import HAS_ROOM, Assignment, Queue, Status, Task
from annotation.pools import chosen_for, kept_apart, pool_of, queues_for
from annotation.previews.access import could_be_given
from corpus.models import Recording
from workspace.models import User


def tasks_left(queue: Queue, judge: User) -> QuerySet[Task]:
    """Those with room that the judge has never held, withheld or not."""
    held = Exists(Assignment.objects.filter(task=OuterRef("pk"), user=judge))
    return queue.tasks.filter(HAS_ROOM, ~held).order_by("id")


def open_to(queue: Queue, judge: User) -> QuerySet[Task]:
    labelling = [each.pk for each in _labelling(queue, judge) if judge.pk not in kept_apart(each)]
    return tasks_left(queue, judge).exclude(recording__in=_withheld(queue, judge, labelling))


def held_back(queue: Queue) -> dict[str, int]:
    """How many of the tasks that are left are withheld from each judge, if any are.

    It is the rule of `open_to` for all judges at once, in no more queries for many than for one.
    """
    left = Counter(queue.tasks.filter(HAS_ROOM).values_list("recording", flat=True))
    had = queue.assignments.filter(task__in=queue.tasks.filter(HAS_ROOM))
    held = Counter(had.values_list("user", "task__recording"))
    judges = dict(pool_of(queue).values_list("id", "username"))
    withheld: dict[int, set[int]] = {judge: set() for judge in judges}
    for labelling in queue.project.queues.exclude(kind__in=JUDGING_KINDS):
        for judge, recordings in _still_to_label(labelling, queue, set(judges)):
            withheld[judge] |= recordings
    counts = {
        name: sum(left[recording] - held[judge, recording] for recording in withheld[judge])
        for judge, name in judges.items()
    }
    return {name: count for name, count in counts.items() if count}


def _still_to_label(labelling: Queue, judging: Queue, judges: set[int]) -> Iterator[tuple[int, set[int]]]:
    """Each judge, with the judged recordings that they hold or could be given in the queue that labels."""
    judged = judging.tasks.values("recording")
    tasks = Counter(labelling.tasks.filter(recording__in=judged).values_list("recording", flat=True))
    theirs = labelling.assignments.filter(task__recording__in=judged, user__in=judges)
    given = Counter(theirs.values_list("user", "task__recording", "status"))
    live = set(Recording.objects.filter(pk__in=judged, stream__isnull=False).values_list("id", flat=True))
    apart = kept_apart(labelling)
    for judge in judges.intersection(chosen_for(labelling).values_list("id", flat=True)):
        if judge in apart:
            yield judge, {each for each in tasks if given[judge, each, Status.OPEN]}
        else:
            yield judge, live | {each for each in tasks if given[judge, each, Status.SUBMITTED] < tasks[each]}


def _labelling(queue: Queue, judge: User) -> QuerySet[Queue]:
    return queues_for(judge).filter(project=queue.project_id).exclude(kind__in=JUDGING_KINDS)


def _withheld(queue: Queue, judge: User, labelling: list[int]) -> QuerySet[Recording]:
    judged = Recording.objects.filter(pk__in=queue.tasks.values("recording"))
    in_hand = Assignment.objects.filter(user=judge, queue__in=_labelling(queue, judge), status=Status.OPEN)
    to_come = could_be_given(judge, queues_for(judge).filter(pk__in=labelling))
    return judged.filter(to_come | Q(pk__in=in_hand.values("task__recording")))
