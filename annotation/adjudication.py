"""Settling the labels of one clip or recording into its reference label. The originals stay."""

from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet
from django.db.models.lookups import Exact
from django.utils import timezone
from msgspec import Struct

from annotation.follow_on import basis_of
from annotation.kinds.registry import KINDS, require_right_answer
from annotation.labels import beside, current_labels
from annotation.models import Label, LabelStatus
from annotation.reviews import rewritten, work_label
from annotation.tasks import fill_followers
from workspace.database import atomic_in_turn
from workspace.errors import Conflict, Forbidden
from workspace.models import Project, User


class Adjudicating(Struct, forbid_unknown_fields=True):
    label: dict[str, Any] | None = None
    """The reference label. Without it, the label in the address is taken as it is."""


def contested(project: Project) -> QuerySet[Label, Any]:
    """Each clip or recording that has several labels of one kind. Open disagreements come first."""
    kinds = [kind.name for kind in KINDS.values() if kind.has_right_answer]
    live = current_labels(project).filter(kind__in=kinds).exclude(status=LabelStatus.REJECTED)
    subjects = live.values("kind", "recording", "clip").annotate(
        title=Max("recording__title"),
        clip_number=Max("clip__number"),
        earliest=Min("id"),
        labels=Count("id", filter=Q(adjudicated=False)),
        settled=Count("id", filter=Q(adjudicated=True)),
        unanimous=Exact(Count("content", distinct=True, filter=Q(adjudicated=False)), 1),
    )
    return subjects.filter(labels__gt=1).order_by("settled", "unanimous", "earliest")


def has_a_stake(user: User, label: Label) -> bool:
    theirs = Q(annotator=user.username) | Q(assignment__user=user)
    return beside(label).filter(theirs, adjudicated=False).exists()


@atomic_in_turn()
def adjudicate(adjudicator: User, label_id: int, adjudicating: Adjudicating) -> Label:
    """Makes the reference for the label's clip or recording, in place of any adjudicated before."""
    source = _checked(adjudicator, label_id)
    content, figures = source.content, source.figures
    if adjudicating.label is not None:
        content, figures = rewritten(source, adjudicating.label)
    earlier = beside(source).filter(adjudicated=True)
    previous, now = earlier.first(), timezone.now()
    if previous and previous.content == content:
        return previous
    earlier.update(current=False)
    reference = Label.objects.create(
        project_id=source.project_id,
        kind=source.kind,
        recording_id=source.recording_id,
        clip_id=source.clip_id,
        annotator=adjudicator.username,
        revision=previous.revision + 1 if previous else 1,
        independent=False,
        adjudicated=True,
        edited_by=adjudicator,
        content=content,
        figures=figures,
        first_stored_at=now,
        submitted_at=now,
        suggestion_shown=beside(source).filter(suggestion_shown=True).exists(),
        model_made=source.model_made,
        imported_basis=basis_of(source),
    )
    fill_followers(source.project_id, source.kind)
    return reference


@atomic_in_turn()
def withdraw_adjudication(adjudicator: User, label_id: int) -> None:
    """The earliest accepted label is the reference again."""
    source = _checked(adjudicator, label_id)
    if not beside(source).filter(adjudicated=True).update(current=False):
        raise Conflict("These labels have not been adjudicated.")
    fill_followers(source.project_id, source.kind)


def _checked(adjudicator: User, label_id: int) -> Label:
    label = work_label(adjudicator, label_id)
    require_right_answer(label.kind)
    if has_a_stake(adjudicator, label):
        raise Forbidden("One of these labels is yours, so someone else must adjudicate.", code="own_work")
    if not label.current:
        raise Conflict("This label was corrected since you opened it.", code="outdated")
    return label
