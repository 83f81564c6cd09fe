"""What a lead does with queues."""

from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.db.models import F, Q, Value
from django.db.models.functions import Greatest
from msgspec import UNSET, Meta, Struct, UnsetType

from annotation import slots
from annotation.guidelines import guidelines_of
from annotation.kinds.best_worst import BestWorst
from annotation.kinds.registry import JUDGING_KINDS, KINDS, kind_named, require_right_answer
from annotation.models import Guidelines, Label, Queue, Status
from annotation.pools import on_the_other_side, pool_of
from annotation.sharing import follow_pool, share_tasks
from annotation.suggestions.stored import refresh_suggestions
from annotation.tasks import add_tasks
from corpus.selection import Filters, require_clips, select
from workspace.errors import Conflict, Refused
from workspace.models import Project, User
from workspace.shapes import Count, Name, parse, plain
from workspace.wording import listed

Overlap = Annotated[int, Meta(ge=1, le=1000)]
Share = Annotated[float, Meta(ge=0, le=1)]


class QueueChanges(Struct, forbid_unknown_fields=True, kw_only=True):
    name: Name | None = None
    overlap: Overlap | UnsetType | None = UNSET
    """How many people label each task of the sample. For whole recordings, null is everyone in the pool."""
    rules: dict[str, Any] | None = None
    """Only those that change."""
    pool: Annotated[list[str], Meta(max_length=10_000)] | UnsetType | None = UNSET
    """Members' names, or null for whoever is an annotator of the project."""
    apart: bool | None = None
    """For chapters: whether those who label paragraphs stay out of the pool."""
    lease_minutes: Annotated[int, Meta(ge=1, le=60 * 24 * 90)] | None = None
    guidelines: Annotated[str, Meta(max_length=100_000)] | None = None
    """Markdown."""
    paused: bool | None = None
    review_share: Share | None = None
    """The share of labels that wait for a reviewer before they are accepted."""
    review_first: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    """How many of each person's first labels wait for one."""
    gold_rate: Annotated[float, Meta(ge=0, le=0.5)] | None = None
    """The chance that a claim gives hidden gold, while the person has not had all of it."""
    pass_score: Share | UnsetType | None = UNSET
    """The mean score in the qualification round that admits a person. Null leaves it to a lead."""


class NewQueue(QueueChanges, kw_only=True):
    kind: str
    filters: Filters = Filters()
    sample: Annotated[float, Meta(gt=0, le=1)] | None = None
    """The share of tasks that get `overlap` labels. The rest get one. An overlap given alone is for all."""
    seed: Count = 0


@transaction.atomic
def open_queue(project: Project, new: NewQueue) -> Queue:
    if kind_named(new.kind).name == BestWorst.name:
        raise Refused(
            "Best-Worst Scaling needs four systems; start it from New queue, or the API's `studies/`.",
            field="kind",
        )
    selection = select(project, new.filters)
    require_clips(selection)
    queue = create_queue(project, msgspec.structs.replace(new, filters=selection.filters))
    add_tasks(queue, selection)
    return queue


def create_queue(project: Project, new: NewQueue) -> Queue:
    """With no tasks. Call it in a transaction."""
    kind = KINDS[new.kind]
    if kind.judges:
        project.queues.update(beside_judges=True)
    earlier = project.queues.filter(kind=kind.name).count()
    queue = Queue.objects.create(
        project=project,
        name=f"{kind.title} {earlier + 1}" if earlier else kind.title,
        kind=kind.name,
        filters=plain(new.filters),
        rules=plain(kind.rules_shape()),
        overlap=kind.overlap,
        sample=new.sample or (1 if new.overlap else kind.sample),
        seed=new.seed,
        lease_minutes=kind.lease_minutes,
        all_annotators=True,
        beside_judges=kind.judges or project.queues.filter(kind__in=JUDGING_KINDS).exists(),
    )
    change_queue(queue, msgspec.structs.replace(new, guidelines=new.guidelines or kind.starting_guidelines()))
    return queue


@transaction.atomic
def change_queue(queue: Queue, changes: QueueChanges) -> None:
    queue.refresh_from_db()
    queue.name = changes.name or queue.name
    queue.lease_minutes = changes.lease_minutes or queue.lease_minutes
    if changes.paused is not None:
        queue.paused = changes.paused
    if changes.apart is not None:
        queue.apart = changes.apart
    _set_checks(queue, changes)
    if changes.rules is not None:
        queue.rules = plain(parse(queue.rules | changes.rules, KINDS[queue.kind].rules_shape))
    if changes.pool is not UNSET:
        _set_pool(queue, changes.pool)
    if changes.guidelines is not None and changes.guidelines != guidelines_of(queue):
        queue.guideline_version += 1
        Guidelines.objects.create(queue=queue, version=queue.guideline_version, markdown=changes.guidelines)
    if changes.overlap is not UNSET and changes.overlap != queue.overlap:
        _set_overlap(queue, changes.overlap)
    queue.save()
    _refuse_mixed_pools(queue)
    # A named pool also takes its people out of the pools that are kept apart from it.
    for each in queue.project.queues.all():
        follow_pool(each)
    queue.refresh_from_db()


@transaction.atomic
def delete_queue(queue: Queue) -> None:
    has_labels = (
        Label.objects.filter(assignment__queue=queue).exists()
        or queue.work.exclude(labels=0, rate=None).exists()
    )
    if has_labels or queue.assignments.filter(draft__isnull=False).exists():
        raise Conflict("This queue holds people's work, so it can be paused but not deleted.")
    queue.delete()


def _set_checks(queue: Queue, changes: QueueChanges) -> None:
    if changes.review_share is not None:
        queue.review_share = changes.review_share
    if changes.review_first is not None:
        queue.review_first = changes.review_first
    if changes.pass_score is not UNSET:
        queue.pass_score = changes.pass_score
    if changes.gold_rate is not None:
        queue.gold_rate = changes.gold_rate
    if changes.gold_rate:
        require_right_answer(queue.kind, field="gold_rate")
        queue.scattered = True


def _set_pool(queue: Queue, names: list[str] | None) -> None:
    members = {
        name.casefold(): pk for name, pk in queue.project.memberships.values_list("user__username", "user_id")
    }
    if strangers := {name for name in names or () if name.casefold() not in members}:
        raise Refused(f"The pool has people who are not members: {listed(sorted(strangers))}.", field="pool")
    if names == []:
        raise Refused("The pool needs at least one person.", field="pool")
    queue.all_annotators = names is None
    queue.pool.set([members[name.casefold()] for name in names or ()])
    queue.save()
    slots.free(queue.assignments.exclude(user__in=pool_of(queue)), Status.LAPSED)


def _refuse_mixed_pools(queue: Queue) -> None:
    here = Q(pooled_queues=queue) | Q(assignments__queue=queue)
    if both := User.objects.filter(here, pk__in=on_the_other_side(queue)).distinct().order_by("username"):
        names = listed(user.username for user in both)
        raise Refused(
            f"Paragraphs and chapters have separate pools, and {names} would be in both. "
            "Choose other people, or let the chapters queue share its people.",
            field="pool",
        )


def _set_overlap(queue: Queue, overlap: int | None) -> None:
    whole_recording = KINDS[queue.kind].whole_recording
    if overlap is None and not whole_recording:
        raise Refused("The overlap of this kind of task must be a number.", field="overlap")
    queue.overlap = overlap
    # Work that is done or in hand keeps its slot.
    queue.tasks.filter(shared=True).update(overlap=Greatest(Value(overlap or 1), F("taken")))
    if whole_recording:
        share_tasks(queue, afresh=True)
    else:
        queue.tasks.filter(shared=True).update(reopened=True)
    refresh_suggestions(queue.project.queues.filter(kind=queue.kind))
