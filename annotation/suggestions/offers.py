"""Showing a suggestion. This is the only way by which one leaves the database."""

from typing import Any

from django.db.models import F

from annotation.assignments import own_assignment
from annotation.models import Assignment, Offer, Purpose, Queue, Status, Suggester, Suggestion, Task
from annotation.sharing import share_tasks
from annotation.suggestions.protection import subject_of, was_suggested
from annotation.suggestions.stored import usable_tasks
from corpus.models import Recording
from corpus.seeded import chance
from workspace.database import atomic_in_turn
from workspace.models import User


@atomic_in_turn()
def offer_suggestion(user: User, assignment_id: int) -> dict[str, Any] | None:
    """Protection is checked now, so it holds whatever has changed since the suggestion was made.

    Only the first person to ask is shown one for a clip, so two labels never agree because of a model.
    """
    assignment = own_assignment(user, assignment_id)
    queue, task = assignment.queue, assignment.task
    if not queue.suggests:
        return None
    usable = usable_tasks(queue).filter(pk=task.pk, suggestion__edition=F("edition"))
    suggestion = Suggestion.objects.filter(task__in=usable.values("pk")).first()
    # The purpose comes after the look-up, so that gold is not answered any sooner. A model can find nothing.
    if not (suggestion and suggestion.content and _is_fresh_work(assignment)):
        return None
    offer = Offer.objects.filter(**subject_of(queue.kind, task)).first()
    if offer is None and not (task.labelled or was_suggested(queue.kind, task)):
        offer = _make_offer(assignment, suggestion)
    if offer is None or offer.user_id != user.pk or not offer.shown:
        return None
    if offer.edition != suggestion.edition:
        Offer.objects.filter(pk=offer.pk).update(**_proposal(suggestion))
        offer.content = suggestion.content
    content: dict[str, Any] = offer.content
    return content


def draw_for(purpose: str, queue: Queue, task: Task) -> float:
    """Seeded, and unrelated to the draws for the agreement sample and for other purposes."""
    return chance(f"{purpose}:{task.recording.key}:{task.clip and task.clip.number}", queue.seed)


def _is_fresh_work(assignment: Assignment) -> bool:
    return (
        assignment.purpose == Purpose.WORK
        and assignment.status == Status.OPEN
        and not assignment.has_feedback
    )


def _make_offer(assignment: Assignment, suggestion: Suggestion) -> Offer:
    queue, task = assignment.queue, assignment.task
    suggester = Suggester.objects.get(queue=queue)
    shown = draw_for("control", queue, task) >= suggester.control_share
    if shown and not task.recording.had_suggestions:
        Recording.objects.filter(pk=task.recording_id).update(had_suggestions=True)
    # A greater overlap must not make an agreement sample of it. The control share is treated alike.
    Task.objects.filter(pk=task.pk).update(shared=False)
    if draw_for("second", queue, task) < suggester.second_share:
        Task.objects.filter(pk=task.pk).update(overlap=2, reopened=True)
        share_tasks(queue)
    return Offer.objects.create(
        kind=queue.kind,
        recording_id=task.recording_id,
        clip_id=task.clip_id,
        queue=queue,
        user_id=assignment.user_id,
        shown=shown,
        **_proposal(suggestion),
    )


def _proposal(suggestion: Suggestion) -> dict[str, Any]:
    return {name: getattr(suggestion, name) for name in ("content", "figures", "made_by", "edition")}
