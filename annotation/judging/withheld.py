"""A judge gets no summary of a recording that they could still be given to label."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.kinds.registry import JUDGING_KINDS
from annotation.models import HAS_ROOM, Assignment, Queue, Status, Task
from annotation.pools import kept_apart, pool_of, queues_for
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
    """How many of the tasks that are left are withheld from each judge, if any are."""
    apart = {each.pk: kept_apart(each) for each in queue.project.queues.exclude(kind__in=JUDGING_KINDS)}
    counts = {}
    for judge in pool_of(queue):
        labelling = [pk for pk, people in apart.items() if judge.pk not in people]
        if count := tasks_left(queue, judge).filter(recording__in=_withheld(queue, judge, labelling)).count():
            counts[judge.username] = count
    return counts


def _labelling(queue: Queue, judge: User) -> QuerySet[Queue]:
    return queues_for(judge).filter(project=queue.project_id).exclude(kind__in=JUDGING_KINDS)


def _withheld(queue: Queue, judge: User, labelling: list[int]) -> QuerySet[Recording]:
    judged = Recording.objects.filter(pk__in=queue.tasks.values("recording"))
    in_hand = Assignment.objects.filter(user=judge, queue__in=_labelling(queue, judge), status=Status.OPEN)
    to_come = could_be_given(judge, queues_for(judge).filter(pk__in=labelling))
    return judged.filter(to_come | Q(pk__in=in_hand.values("task__recording")))
