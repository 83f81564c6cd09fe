"""The tasks that get no suggestion, since their labels measure people or models."""

from enum import StrEnum
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from annotation.kinds.registry import KINDS
from annotation.models import Label, Offer, Queue, Task
from corpus.models import Placement, SplitPlan


class Protection(StrEnum):
    KNOWN_ANSWER = "known_answer"
    AGREEMENT = "agreement"
    HELD_OUT = "held_out"


# Where the overlap is one, every task is in the sample in name only.
IN_SAMPLE = Q(shared=True) & (Q(queue__overlap=None) | Q(queue__overlap__gt=1) | Q(overlap__gt=1))


def conditions(queue: Queue) -> dict[Protection, Q]:
    """On the queue's tasks. What protects a clip in one queue does so in every queue of that kind."""
    subject = "recording" if KINDS[queue.kind].whole_recording else "clip"
    twins = Task.objects.filter(queue__kind=queue.kind, **{subject: OuterRef(subject)})
    active = SplitPlan.objects.filter(project=queue.project_id).order_by("-id").values("id")[:1]
    in_train = Placement.objects.filter(plan=Subquery(active), recording=OuterRef("recording"), split="train")
    return {
        # Retired ones too: they can be brought back, and their scores stay.
        Protection.KNOWN_ANSWER: Q(Exists(twins.filter(gold__isnull=False))),
        Protection.HELD_OUT: ~Q(Exists(in_train)),
        Protection.AGREEMENT: Q(Exists(twins.filter(IN_SAMPLE))),
    }


def unprotected(queue: Queue) -> QuerySet[Task]:
    return Task.objects.filter(*(~each for each in conditions(queue).values()), queue=queue)


def protected_counts(queue: Queue) -> dict[Protection, int]:
    """Each task is counted under the first reason that holds."""
    left = queue.tasks.all()
    counts: dict[Protection, int] = {}
    for reason, condition in conditions(queue).items():
        counts[reason] = left.filter(condition).count()
        left = left.exclude(condition)
    return counts


def subject_of(kind: str, about: Task | Label) -> dict[str, Any]:
    """The filter for the offers or labels of one kind on the same clip or recording."""
    return {"kind": kind, "recording": about.recording_id, "clip": about.clip_id}


def was_suggested(kind: str, about: Task | Label) -> bool:
    """Whether anyone has been shown a suggestion for it, here or where an imported label was made."""
    subject = subject_of(kind, about)
    return (
        Offer.objects.filter(**subject, shown=True).exists()
        or Label.objects.filter(**subject, suggestion_shown=True).exists()
    )


def has_seen(user_id: int, kind: str, task: Task) -> bool:
    """In any queue. It costs a query only on a recording that has had suggestions."""
    if not task.recording.had_suggestions:
        return False
    return Offer.objects.filter(**subject_of(kind, task), user=user_id, shown=True).exists()
