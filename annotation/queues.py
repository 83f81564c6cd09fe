"""What a lead does with queues."""

import math
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Greatest
from msgspec import UNSET, Meta, Struct, UnsetType

from annotation import slots
from annotation.kinds.registry import KINDS, kind_named
from annotation.models import Guidelines, Label, Queue, Status, Task
from annotation.pools import pool_of
from corpus.seeded import shuffled
from corpus.selection import Filters, Selection, require_clips, select
from corpus.splits import place_recordings
from workspace.errors import Conflict, Refused
from workspace.models import Project
from workspace.shapes import Count, Name, parse, plain
from workspace.wording import listed

Overlap = Annotated[int, Meta(ge=1, le=1000)]


class QueueChanges(Struct, forbid_unknown_fields=True, kw_only=True):
    name: Name | None = None
    overlap: Overlap | None = None
    """How many people label each task of the sample."""
    rules: dict[str, Any] | None = None
    """Only those that change."""
    pool: Annotated[list[str], Meta(max_length=10_000)] | UnsetType | None = UNSET
    """Members' names, or null for whoever is an annotator of the project."""
    lease_minutes: Annotated[int, Meta(ge=1, le=60 * 24 * 90)] | None = None
    guidelines: Annotated[str, Meta(max_length=100_000)] | None = None
    """Markdown."""
    paused: bool | None = None


class NewQueue(QueueChanges, kw_only=True):
    kind: str
    filters: Filters = Filters()
    sample: Annotated[float, Meta(gt=0, le=1)] = 1
    """The share of tasks that get `overlap` labels. The rest get one."""
    seed: Count = 0


@transaction.atomic
def open_queue(project: Project, new: NewQueue) -> Queue:
    kind = kind_named(new.kind)
    selection = select(project, new.filters)
    require_clips(selection)
    earlier = project.queues.filter(kind=kind.name).count()
    queue = Queue.objects.create(
        project=project,
        name=f"{kind.title} {earlier + 1}" if earlier else kind.title,
        kind=kind.name,
        filters=plain(selection.filters),
        rules=plain(kind.rules_shape()),
        overlap=1,
        sample=new.sample,
        seed=new.seed,
        lease_minutes=kind.lease_minutes,
        all_annotators=True,
    )
    change_queue(queue, msgspec.structs.replace(new, guidelines=new.guidelines or kind.starting_guidelines()))
    _add_tasks(queue, selection)
    return queue


@transaction.atomic
def change_queue(queue: Queue, changes: QueueChanges) -> None:
    queue.refresh_from_db()
    queue.name = changes.name or queue.name
    queue.lease_minutes = changes.lease_minutes or queue.lease_minutes
    if changes.paused is not None:
        queue.paused = changes.paused
    if changes.rules is not None:
        queue.rules = plain(parse(queue.rules | changes.rules, KINDS[queue.kind].rules_shape))
    if changes.pool is not UNSET:
        _set_pool(queue, changes.pool)
    if changes.guidelines is not None and changes.guidelines != guidelines_of(queue):
        queue.guideline_version += 1
        Guidelines.objects.create(queue=queue, version=queue.guideline_version, markdown=changes.guidelines)
    if changes.overlap and changes.overlap != queue.overlap:
        queue.overlap = changes.overlap
        # Work that is done or in hand keeps its slot.
        queue.tasks.filter(shared=True).update(
            overlap=Greatest(Value(queue.overlap), F("taken")), reopened=True
        )
    queue.save()


@transaction.atomic
def fill_queue(queue: Queue) -> None:
    """Adds the clips that have come to match the queue's filters."""
    _add_tasks(queue, select(queue.project, msgspec.convert(queue.filters, Filters)))


@transaction.atomic
def delete_queue(queue: Queue) -> None:
    has_labels = Label.objects.filter(assignment__queue=queue).exists()
    if has_labels or queue.assignments.filter(draft__isnull=False).exists():
        raise Conflict("This queue holds people's work, so it can be paused but not deleted.")
    queue.delete()


def restore_task(task: Task) -> None:
    """Puts a task that was set aside back into circulation, also for those who skipped it."""
    with transaction.atomic():
        task.assignments.filter(status=Status.SKIPPED).update(status=Status.LAPSED)
        Task.objects.filter(pk=task.pk).update(set_aside=False, reopened=True)


def guidelines_of(queue: Queue) -> str | None:
    return queue.guidelines.filter(version=queue.guideline_version).values_list("markdown", flat=True).first()


def _set_pool(queue: Queue, names: list[str] | None) -> None:
    members = dict(queue.project.memberships.values_list("user__username", "user_id"))
    if strangers := set(names or ()) - members.keys():
        raise Refused(f"The pool has people who are not members: {listed(sorted(strangers))}.", field="pool")
    if names == []:
        raise Refused("The pool needs at least one person.", field="pool")
    queue.all_annotators = names is None
    queue.pool.set([members[name] for name in names or ()])
    queue.save()
    slots.free(queue.assignments.exclude(user__in=pool_of(queue)), Status.LAPSED)


def _add_tasks(queue: Queue, selection: Selection) -> None:
    queued = dict(queue.tasks.values_list("clip_id", "shared"))
    new = [clip for clip in selection.clips if clip.id not in queued]
    if not new:
        return
    place_recordings(queue.project, {clip.recording_id for clip in new})
    keys = dict(queue.project.recordings.values_list("id", "key"))
    drawn = sorted(new, key=lambda clip: shuffled(f"{keys[clip.recording_id]}:{clip.number}", queue.seed))
    sample_size = math.ceil(round(queue.sample * (len(queued) + len(new)), 6))
    shared = {clip.id for clip in drawn[: max(sample_size - sum(queued.values()), 0)]}
    Task.objects.bulk_create(
        Task(
            queue_id=queue.pk,
            recording_id=clip.recording_id,
            clip_id=clip.id,
            shared=clip.id in shared,
            overlap=queue.overlap if clip.id in shared else 1,
        )
        for clip in new
    )
