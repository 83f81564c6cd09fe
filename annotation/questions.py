"""Annotators' questions on tasks, their reports of broken ones, and the answers."""

from typing import Annotated

from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Meta, Struct

from annotation import inbox
from annotation.assignments import Skipping, own_assignment, skip
from annotation.material import material_of
from annotation.models import Question, SkipReason, Status, Task, Topic
from annotation.sharing import share_tasks
from workspace.access import Ability
from workspace.audit.trail import note
from workspace.database import atomic_in_turn
from workspace.errors import Conflict, Forbidden, NotFound, Refused
from workspace.models import Project, User
from workspace.shapes import Count

MOST_UNANSWERED = 10
Text = Annotated[str, Meta(max_length=2000)]


class Asking(Struct, forbid_unknown_fields=True):
    topic: Topic = Topic.QUESTION
    """Any but `question` is a report, which takes the task out of circulation until a lead decides."""
    text: Text = ""
    utterance: Count | None = None


class Answering(Struct, forbid_unknown_fields=True):
    answer: Text = ""
    restore: bool | None = None
    """For a report: whether its task goes back into circulation."""


@atomic_in_turn()
def ask(user: User, assignment_id: int, asking: Asking) -> Question:
    """A report also ends the reporter's claim. Their draft is kept, in case the task comes back."""
    assignment, text = own_assignment(user, assignment_id), asking.text.strip()
    if asking.topic == Topic.QUESTION and not text:
        raise Refused("Write your question.", field="text")
    positions = {None, *(utterance.index for utterance in material_of(assignment.task).utterances)}
    if asking.utterance not in positions:
        raise Refused(f"Utterance {asking.utterance} is not in this task.", field="utterance")
    unanswered = assignment.questions.filter(answered_at=None)
    if sent_before := unanswered.filter(topic=asking.topic, text=text, utterance=asking.utterance).first():
        return sent_before
    if unanswered.count() >= MOST_UNANSWERED:
        raise Conflict("You have asked much about this task. Wait for the answers first.")
    if asking.topic != Topic.QUESTION:
        Task.objects.filter(pk=assignment.task_id).update(set_aside=True)
        if assignment.status in (Status.OPEN, Status.LAPSED):
            skip(user, assignment.pk, Skipping(SkipReason(asking.topic), text))
    return assignment.questions.create(topic=asking.topic, text=text, utterance=asking.utterance)


def questions_in(project: Project) -> QuerySet[Question]:
    return Question.objects.filter(assignment__queue__project=project)


def question_for(user: User, question_id: int) -> Question:
    question = _open_to(user, Ability.REVIEW).filter(pk=question_id).first()
    if question is None:
        raise NotFound("There is no such question.")
    note(question)
    return question


@atomic_in_turn()
def answer(user: User, question_id: int, answering: Answering) -> None:
    """Reviewers answer questions. Only a lead decides on a report, which settles all of its task's."""
    question, text = question_for(user, question_id), answering.answer.strip()
    if question.topic == Topic.QUESTION:
        if question.answered_at:
            raise Conflict("This question has been answered already.")
        if not text:
            raise Refused("Write the answer.", field="answer")
        _close(question, user, "Answer to your question", text)
    elif not _open_to(user, Ability.MANAGE).filter(pk=question_id).exists():
        raise Forbidden("Only a lead decides on a report.")
    elif answering.restore is None:
        raise Refused("Say whether the task goes back into circulation.", field="restore")
    elif answering.restore:
        restore_task(question.assignment.task, user, text)
    else:
        for report in _reports_of(question.assignment.task).filter(answered_at=None):
            report.dropped = True
            _close(report, user, "Taken out of the queue", text)


@atomic_in_turn()
def restore_task(task: Task, by: User, text: str = "") -> None:
    """Puts a task that was set aside back into circulation, also for those who skipped it."""
    task.assignments.filter(status=Status.SKIPPED).update(status=Status.LAPSED)
    Task.objects.filter(pk=task.pk).update(set_aside=False, reopened=True)
    share_tasks(task.queue)
    _reports_of(task).update(dropped=False)
    for report in _reports_of(task).filter(answered_at=None):
        _close(report, by, "Back in the queue", text)


def _close(question: Question, by: User, news: str, text: str) -> None:
    question.answer, question.answered_by, question.answered_at = text, by, timezone.now()
    question.save()
    asked = f"You wrote: {question.text}" if question.text else ""
    inbox.send_about(question.assignment, news, "\n\n".join(filter(None, [text, asked])))


def _reports_of(task: Task) -> QuerySet[Question]:
    return Question.objects.filter(assignment__task=task).exclude(topic=Topic.QUESTION)


def _open_to(user: User, ability: Ability) -> QuerySet[Question]:
    projects = Project.objects.filter(memberships__user=user, memberships__role__in=ability.value)
    return Question.objects.filter(assignment__queue__project__in=projects)
