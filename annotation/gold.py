"""Tasks with a known answer: practice, qualification and hidden gold, and the scores on them."""

import random
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Annotated, Any, Literal, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils.crypto import salted_hmac
from msgspec import Meta, Struct

from annotation.follow_on import bases
from annotation.kinds.registry import KINDS, require_right_answer
from annotation.labels import independent_labels, ranked_labels
from annotation.models import Admission, Assignment, Decision, Gold, Label, Purpose, Queue, Task
from annotation.sharing import share_tasks
from annotation.suggestions.protection import was_suggested
from workspace.errors import Conflict, Refused
from workspace.models import User
from workspace.shapes import Id


class NewGold(Struct, forbid_unknown_fields=True):
    label: Id
    """An accepted label of the queue's kind, from any queue or file of the project."""
    purpose: Literal["gold", "practice", "qualification"] = "gold"
    explanation: Annotated[str, Meta(max_length=5000)] = ""
    """Shown with the answer after practice."""


class Score(Struct):
    """One person's answers of one purpose."""

    username: str
    purpose: Purpose
    tasks: int
    score: float
    others: float | None
    """What other people get on the same tasks. Null where nobody else has labelled any of them."""


class Attempt(NamedTuple):
    task: int
    username: str
    purpose: Purpose
    score: float
    label: int


@transaction.atomic
def make_gold(queue: Queue, new: NewGold) -> Gold:
    """The task takes no more work. Given again for the same task, it replaces the answer and scores anew."""
    queue.refresh_from_db()
    require_right_answer(queue.kind)
    label = ranked_labels(queue.project).filter(pk=new.label, kind=queue.kind).first()
    if label is None:
        raise Refused("Only an accepted label of this queue's kind can be a known answer.", field="label")
    if was_suggested(queue.kind, label):
        raise Refused("A model's suggestion was shown for this task, so choose another.", field="label")
    task = queue.tasks.filter(recording=label.recording_id, clip=label.clip_id).first() or _new_task(
        queue, label
    )
    Task.objects.filter(pk=task.pk).update(is_gold=True)
    fields = {"label": label, "purpose": new.purpose, "explanation": new.explanation, "retired": False}
    known, _ = Gold.objects.update_or_create(task=task, defaults=fields)
    for answer in Label.objects.filter(assignment__task=task).exclude(purpose=Purpose.WORK):
        answer.score = KINDS[queue.kind].score(answer.figures, label.figures)
        answer.save(update_fields=["score"])
    if new.purpose != "gold":
        screen(queue)
    return known


def _new_task(queue: Queue, label: Label) -> Task:
    follows, basis = KINDS[queue.kind].follows, None
    if follows and (basis := bases(queue.project, queue.kind).get(label.recording_id)) is None:
        raise Conflict(f"This recording has no accepted {follows} yet, so it cannot be given as a task.")
    return Task.objects.create(
        queue=queue,
        recording_id=label.recording_id,
        clip_id=label.clip_id,
        basis_id=basis,
        shared=False,
        overlap=0,
    )


def screen(queue: Queue) -> None:
    """From now on, people need an admission. Those who are at work in the queue have theirs already."""
    if not queue.screened:
        at_work = set(queue.assignments.values_list("user_id", flat=True))
        Admission.objects.bulk_create(
            Admission(queue=queue, user_id=pk, decision=Decision.ADMITTED) for pk in at_work
        )
        queue.screened = True
        queue.save(update_fields=["screened"])
        share_tasks(queue)


@transaction.atomic
def retire_gold(known: Gold) -> None:
    """It is given to nobody else, and its task takes work again. The scores on it stay."""
    Gold.objects.filter(pk=known.pk).update(retired=True)
    Task.objects.filter(pk=known.task_id).update(is_gold=False, reopened=True)
    share_tasks(known.task.queue)


def gold_in(queue: Queue) -> QuerySet[Gold]:
    return Gold.objects.filter(task__queue=queue, retired=False).order_by("id")


def new_to(queue: Queue, user: User) -> QuerySet[Gold]:
    """Those in circulation that the person has neither been given nor labelled elsewhere."""
    held = Assignment.objects.filter(task=OuterRef("task"), user=user)
    theirs = Label.objects.annotate(subject=Coalesce("clip_id", 0)).filter(
        recording=OuterRef("task__recording"),
        subject=Coalesce(OuterRef("task__clip_id"), 0),
        kind=queue.kind,
        annotator=user.username,
    )
    return gold_in(queue).filter(~Exists(held), ~Exists(theirs), task__set_aside=False)


def draw(queue: Queue, user: User) -> int | None:
    """The hidden gold task for this claim, if it gets one. Chance decides, so nobody can count to it."""
    if random.random() >= queue.gold_rate:
        return None
    return (
        new_to(queue, user)
        .filter(purpose=Purpose.GOLD)
        .order_by("?")
        .values_list("task_id", flat=True)
        .first()
    )


def task_alias(queue: Queue, task_id: int) -> int:
    """A task's id as its annotator sees it. Gold joins a queue late, so true ids could give it away."""
    if not queue.scattered:
        return task_id
    return int.from_bytes(salted_hmac("task", str(task_id), algorithm="sha256").digest()[:6])


def score(assignment: Assignment, figures: Any) -> float:
    answer = Gold.objects.values_list("label__figures", flat=True).get(task=assignment.task_id)
    return KINDS[assignment.queue.kind].score(figures, answer)


def attempts_in(queue: Queue) -> list[Attempt]:
    """Every answer to the queue's known tasks, and the real labels of the same clips, scored alike."""
    answers = Label.objects.filter(assignment__queue=queue, independent=True).exclude(purpose=Purpose.WORK)
    rows = answers.order_by("id").values_list("assignment__task_id", "annotator", "purpose", "score", "id")
    attempts = [
        Attempt(task, name, Purpose(purpose), score or 0.0, pk) for task, name, purpose, score, pk in rows
    ]
    known = Gold.objects.filter(task__queue=queue)
    subjects = {(each.label.recording_id, each.label.clip_id): each for each in known.select_related("label")}
    real = independent_labels(queue.project).filter(
        kind=queue.kind, recording__in=known.values("task__recording")
    )
    for recording, clip, name, figures, pk in real.values_list(
        "recording", "clip", "annotator", "figures", "id"
    ):
        each = subjects.get((recording, clip))
        if each and name != each.label.annotator:
            closeness = KINDS[queue.kind].score(figures, each.label.figures)
            attempts.append(Attempt(each.task_id, name, Purpose.WORK, closeness, pk))
    return attempts


def scores_in(queue: Queue) -> list[Score]:
    return scores_of(attempts_in(queue))


def scores_of(attempts: list[Attempt]) -> list[Score]:
    """Honest people differ widely, so a score means something only beside what the others get."""
    by_task, by_person = grouped_by_task(attempts), defaultdict(list)
    for each in attempts:
        if each.purpose != Purpose.WORK:
            by_person[each.username, each.purpose].append(each)
    return [
        Score(
            username,
            purpose,
            len(theirs),
            fmean(each.score for each in theirs),
            mean_of(others_score(by_task[each.task], username) for each in theirs),
        )
        for (username, purpose), theirs in sorted(by_person.items())
    ]


def grouped_by_task(attempts: list[Attempt]) -> defaultdict[int, list[Attempt]]:
    by_task = defaultdict(list)
    for each in attempts:
        by_task[each.task].append(each)
    return by_task


def others_score(attempts: list[Attempt], username: str) -> float | None:
    return mean_of(each.score for each in attempts if each.username != username)


def mean_of(scores: Iterable[float | None]) -> float | None:
    known = [each for each in scores if each is not None]
    return fmean(known) if known else None
