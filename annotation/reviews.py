"""What a reviewer does with a label: accept it, edit it, send it back or reject it."""

import random
from datetime import datetime, timedelta
from typing import Annotated, Any

import msgspec
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from msgspec import Meta, Struct

from annotation import inbox, slots
from annotation.kinds.registry import KINDS
from annotation.labels import current_labels
from annotation.material import material_behind
from annotation.models import (
    Assignment,
    Gold,
    Label,
    LabelStatus,
    Purpose,
    Review,
    ReviewClaim,
    Status,
    Task,
    Verdict,
)
from annotation.pools import admitted_to
from annotation.tasks import fill_followers
from workspace.access import Ability, find
from workspace.database import atomic_in_turn
from workspace.errors import Conflict, Forbidden, Refused
from workspace.models import Project, User
from workspace.shapes import Count, parse, plain

REVIEW_LEASE = timedelta(minutes=15)
REWORK_LEASE = timedelta(days=3)
NEWS = {
    Verdict.ACCEPTED: "Accepted with a comment",
    Verdict.EDITED: "Edited and accepted",
    Verdict.SENT_BACK: "Sent back",
    Verdict.REJECTED: "Rejected",
}


class Comment(Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(min_length=1, max_length=2000, pattern=r"\S")]
    utterance: Count | None = None
    """The position of the utterance that it is about."""


class Reviewing(Struct, forbid_unknown_fields=True):
    verdict: Verdict
    comments: Annotated[list[Comment], Meta(max_length=200)] = []
    label: dict[str, Any] | None = None
    """For `edited`: the label as it should be."""
    seen_status: LabelStatus | None = None
    """The status that you saw. If another reviewer has changed it since, the answer is 409."""


class Feedback(Struct):
    """A review as its author may see it."""

    verdict: Verdict
    comments: list[Comment]
    at: datetime


def is_needed(assignment: Assignment, previous: Label | None) -> bool:
    """Whether the work that is being submitted must wait for a reviewer."""
    queue = assignment.queue
    if previous:
        # Or a correction would be a way past the reviewer.
        return (
            queue.review_share == 1
            or previous.status != LabelStatus.ACCEPTED
            or (assignment.has_feedback or previous.reviews.exists())
        )
    if queue.review_share and random.random() < queue.review_share:
        return True
    if not queue.review_first:
        return False
    done = queue.assignments.filter(user=assignment.user_id, purpose=Purpose.WORK, labels__revision=1)
    return done[: queue.review_first].count() < queue.review_first


def work_label(user: User, label_id: int) -> Label:
    labels = Label.objects.filter(purpose=Purpose.WORK).select_related(
        "recording", "clip", "assignment__queue"
    )
    return find(labels, user, Ability.REVIEW, pk=label_id)


def is_author(user: User, label: Label) -> bool:
    return label.annotator == user.username or bool(label.assignment and label.assignment.user_id == user.pk)


def backlog(project: Project) -> QuerySet[Label]:
    return current_labels(project).filter(status=LabelStatus.PENDING).order_by("id")


def reviews_in(project: Project) -> QuerySet[Review]:
    rows = Review.objects.filter(label__project=project).select_related("reviewer", "label")
    return rows.defer("label__content", "label__figures").order_by("-id")


def backlog_for(reviewer: User, project: Project) -> QuerySet[Label]:
    return backlog(project).exclude(annotator=reviewer.username).exclude(assignment__user=reviewer)


@atomic_in_turn()
def claim_review(reviewer: User, project: Project, after: int = 0) -> Label | None:
    """The oldest waiting label past `after` that is neither their own nor in another reviewer's hands."""
    now = timezone.now()
    ReviewClaim.objects.filter(Q(reviewer=reviewer) | Q(until__lt=now), label__project=project).delete()
    label = backlog_for(reviewer, project).filter(review_claim=None, pk__gt=after).first()
    if label:
        ReviewClaim.objects.create(label=label, reviewer=reviewer, until=now + REVIEW_LEASE)
    return label


@atomic_in_turn()
def review(reviewer: User, label_id: int, reviewing: Reviewing) -> Review:
    label, verdict = work_label(reviewer, label_id), reviewing.verdict
    _check(reviewer, label, reviewing)
    assignment = label.assignment
    if verdict in (Verdict.ACCEPTED, Verdict.EDITED):
        _accept(reviewer, label, reviewing.label)
    else:
        _reject(label, rework=verdict == Verdict.SENT_BACK)
    done = Review.objects.create(
        label=label, reviewer=reviewer, verdict=verdict, comments=plain(reviewing.comments)
    )
    # A plain acceptance is not announced. Gold is never reviewed, so the silence would give it away.
    if assignment and (verdict != Verdict.ACCEPTED or reviewing.comments or assignment.has_feedback):
        # The new version stops a submit that is still on its way from counting as the answer to this review.
        changed = int(verdict != Verdict.ACCEPTED)
        rows = Assignment.objects.filter(pk=assignment.pk)
        rows.update(has_feedback=True, draft_version=F("draft_version") + changed)
        news = NEWS[verdict] if reviewing.comments or changed else "Accepted"
        inbox.send_about(assignment, news, "\n".join(each.text for each in reviewing.comments))
    fill_followers(label.project_id, label.kind)
    return done


def feedback_on(assignment: Assignment) -> list[Feedback]:
    """Newest first."""
    if not assignment.has_feedback:
        return []
    rows = Review.objects.filter(label__assignment=assignment).order_by("-id")
    return [
        Feedback(Verdict(each.verdict), msgspec.convert(each.comments, list[Comment]), each.created_at)
        for each in rows
    ]


def rules_of(label: Label) -> Any:
    """Its queue's, or the kind's own where it has no queue."""
    shape = KINDS[label.kind].rules_shape
    return msgspec.convert(label.assignment.queue.rules, shape) if label.assignment else shape()


def rewritten(label: Label, body: object) -> tuple[Any, Any]:
    """The content and figures of a label that is to stand in this one's place, held to the same rules."""
    kind, material = KINDS[label.kind], material_behind(label)
    checked = kind.check(parse(body, kind.label_shape), material, rules_of(label))
    return plain(checked), plain(kind.figures(checked, material))


def _check(reviewer: User, label: Label, reviewing: Reviewing) -> None:
    if is_author(reviewer, label):
        raise Forbidden("Nobody reviews their own work.", code="own_work")
    if label.adjudicated:
        raise Conflict("This label is an adjudicator's. To change it, adjudicate again.")
    if not label.current or reviewing.seen_status not in (None, label.status):
        raise Conflict("This label was corrected or reviewed since you opened it.", code="outdated")
    if (reviewing.verdict == Verdict.EDITED) != (reviewing.label is not None):
        raise Refused("Give a label with the verdict edited, and with no other.", field="label")
    if reviewing.verdict in (Verdict.SENT_BACK, Verdict.REJECTED) and not reviewing.comments:
        raise Refused("Say in a comment what is wrong with it.", field="comments")
    named = {each.utterance for each in reviewing.comments if each.utterance is not None}
    if outside := named - {utterance.index for utterance in material_behind(label).utterances}:
        raise Refused(f"Utterance {min(outside)} is not in this task.", field="comments")


def _accept(reviewer: User, label: Label, edited: dict[str, Any] | None) -> None:
    if label.assignment and label.status == LabelStatus.REJECTED:
        _reinstate(label.assignment)
    if edited is None:
        Label.objects.filter(pk=label.pk).update(status=LabelStatus.ACCEPTED)
        return
    content, figures = rewritten(label, edited)
    if content == label.content:
        raise Refused("The edit changes nothing. Accept the label as it is.", field="label")
    Label.objects.filter(pk=label.pk).update(current=False)
    revised = Label.objects.get(pk=label.pk)
    revised.pk, revised.revision, revised.current, revised.independent = None, label.revision + 1, True, False
    revised.content, revised.figures = content, figures
    revised.status, revised.edited_by = LabelStatus.ACCEPTED, reviewer
    revised.save(force_insert=True)


def _reinstate(assignment: Assignment) -> None:
    if assignment.status != Status.OPEN and not slots.take(assignment.task_id):
        raise Conflict("This task has gone to someone else, so it has no room for this label.")
    Assignment.objects.filter(pk=assignment.pk).update(status=Status.SUBMITTED)
    Task.objects.filter(pk=assignment.task_id).update(labelled=F("labelled") + 1)


def _reject(label: Label, *, rework: bool) -> None:
    assignment = label.assignment
    if Gold.objects.filter(label=label, retired=False).exists():
        raise Conflict("This label is a known answer. A lead must retire it first.")
    if rework and not (assignment and admitted_to(assignment.queue).filter(pk=assignment.user_id).exists()):
        raise Conflict(
            "Its author does not work in this queue, so it can be edited or rejected but not sent back."
        )
    if rework and label.status == LabelStatus.REJECTED:
        raise Conflict("This label has been sent back or rejected already.")
    Label.objects.filter(pk=label.pk).update(status=LabelStatus.REJECTED)
    if assignment is None:
        return
    row = Assignment.objects.filter(pk=assignment.pk)
    if assignment.status == Status.SUBMITTED:
        # The label gives up its slot, and its author's claim holds that for the rework.
        lease = max(REWORK_LEASE, timedelta(minutes=assignment.queue.lease_minutes))
        row.update(status=Status.OPEN, lease_until=timezone.now() + lease)
        Task.objects.filter(pk=assignment.task_id).update(labelled=F("labelled") - 1)
    if not rework:
        slots.free(row, Status.REJECTED)
        row.update(status=Status.REJECTED)
