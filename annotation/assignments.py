"""What an annotator does: claim, draft, submit, skip."""

from collections import Counter
from datetime import timedelta
from typing import Annotated

import msgspec
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec import Meta, Struct

from annotation import slots
from annotation.kinds.kind import Finding
from annotation.kinds.registry import KINDS
from annotation.material import material_of
from annotation.models import HAS_ROOM, Assignment, Label, Queue, SkipReason, Status, Task
from annotation.pools import kept_apart, pool_of, queues_for
from annotation.sharing import follow_pool, share_tasks
from annotation.tasks import fill_queues
from corpus.models import Clip, Recording
from workspace.database import Compiled, atomic_in_turn, by_id
from workspace.errors import Conflict, NotFound, Refused
from workspace.models import User
from workspace.shapes import Count, parse, plain
from workspace.wording import listed

# The one in hand, and the one fetched ahead.
MOST_HELD = 2
# A task that this many people could not use stops going round until a lead has looked at it.
SKIPS_TO_SET_ASIDE = 3
MOST_COMPLETIONS = 5000
STALE = "This task was changed in another tab or on another device."


class Effort(Struct, kw_only=True):
    active_ms: Count = 0
    """The running total for the assignment, so that sending it twice counts it once."""


class Drafting(Effort, kw_only=True):
    draft_version: Count | None = None
    """The version that this work builds on. Without it, the work overwrites whatever is there."""


class Submitting(Drafting, kw_only=True):
    guideline_version: Count | None = None
    model_made: bool = False


class Skipping(Struct):
    reason: SkipReason
    note: Annotated[str, Meta(max_length=2000)] = ""


def own_assignment(user: User, assignment_id: int) -> Assignment:
    assignment = _own.first(user.pk, assignment_id)
    if assignment is None:
        raise NotFound("There is no such assignment.")
    return _with_task(assignment, by_id(Queue, assignment.queue_id))


def claim(user: User, queue_id: int, after: int | None = None) -> Assignment | None:
    """The person's open assignment other than `after`, else one that they left unfinished, else a new one."""
    with atomic_in_turn():
        queue = _open_to.first(user.pk, queue_id)
        if queue is None:
            raise NotFound("There is no such queue.")
        assignment = None if user.pk in kept_apart(queue) else _next_assignment(user, queue, after)
    return assignment and _with_task(assignment, queue)


def _next_assignment(user: User, queue: Queue, after: int | None) -> Assignment | None:
    slots.free_lapsed(queue.pk)
    follow_pool(queue)
    unfinished = [each for each in _unfinished.objects(user.pk, queue.pk) if each.pk != after]
    if held := [each for each in unfinished if each.status == Status.OPEN]:
        return _renewed(held[0])
    if queue.paused:
        raise Conflict("This queue is paused.", code="paused")
    for each in unfinished:
        if slots.take(each.task_id):
            each.status = Status.OPEN
            return _renewed(each)
    task_id = slots.next_task(queue, user)
    return assign(user, queue, task_id) if task_id else None


def assign(user: User, queue: Queue, task_id: int) -> Assignment:
    """Call it in a transaction."""
    if not slots.take(task_id):
        raise Conflict("This task has no room.")
    lease_until = timezone.now() + timedelta(minutes=queue.lease_minutes)
    return Assignment.objects.create(task_id=task_id, queue=queue, user=user, lease_until=lease_until)


@atomic_in_turn()
def renew(user: User, assignment_id: int, effort: Effort) -> Assignment:
    assignment = own_assignment(user, assignment_id)
    Assignment.objects.filter(pk=assignment.pk, active_ms__lt=effort.active_ms).update(
        active_ms=effort.active_ms
    )
    _retake(assignment)
    return _renewed(assignment)


@atomic_in_turn()
def save_draft(user: User, assignment_id: int, body: object) -> Assignment:
    """A draft is checked for shape only, and is kept even where the lease is lost."""
    assignment = own_assignment(user, assignment_id)
    shape = KINDS[assignment.queue.kind].label_shape
    draft = plain(parse(body, shape))
    # Unknown fields are ignored, so a body of nothing else would wipe the draft.
    if not isinstance(body, dict) or not body.keys() & {
        *shape.__struct_fields__,
        *Drafting.__struct_fields__,
    }:
        raise Refused(f"A draft has the fields of a label: {listed(shape.__struct_fields__)}.")
    drafting = parse(body, Drafting)
    if draft != assignment.draft:
        if _is_stale(assignment, drafting):
            raise Conflict(STALE, code="stale_draft")
        assignment.draft = draft
        assignment.draft_version += 1
    assignment.active_ms = max(assignment.active_ms, drafting.active_ms)
    assignment.save(update_fields=["draft", "draft_version", "active_ms"])
    _retake(assignment)
    return _renewed(assignment)


@atomic_in_turn()
def submit(user: User, assignment_id: int, body: object) -> Label:
    """Sent again unchanged, it stores nothing more. Changed, it is a correction."""
    assignment = own_assignment(user, assignment_id)
    queue, task = assignment.queue, assignment.task
    kind, submitting = KINDS[queue.kind], parse(body, Submitting)
    material = material_of(task)
    label = kind.check(
        parse(body, kind.label_shape), material, msgspec.convert(queue.rules, kind.rules_shape)
    )
    content = plain(label)

    previous = current_label(assignment)
    unchanged = previous is not None and previous.content == content
    if previous and unchanged and (assignment.draft is None or _is_stale(assignment, submitting)):
        return previous
    if _is_stale(assignment, submitting) and assignment.draft != plain(parse(body, kind.label_shape)):
        raise Conflict(STALE, code="stale_draft")
    if previous is None:
        _hold_slot_for_label(assignment)
    assignment.status, assignment.draft = Status.SUBMITTED, None
    assignment.active_ms = max(assignment.active_ms, submitting.active_ms)
    # The new version stops a draft that is still on its way from coming back as a correction.
    assignment.draft_version += 1
    assignment.save(update_fields=["status", "draft", "draft_version", "active_ms"])
    if previous and unchanged:
        return previous
    if previous:
        Label.objects.filter(pk=previous.pk).update(current=False, independent=False)
    now = timezone.now()
    stored = Label.objects.create(
        project_id=queue.project_id,
        kind=kind.name,
        recording_id=task.recording_id,
        clip_id=task.clip_id,
        assignment=assignment,
        annotator=user.username,
        revision=previous.revision + 1 if previous else 1,
        content=content,
        figures=plain(kind.figures(label, material)),
        first_stored_at=previous.first_stored_at if previous else now,
        submitted_at=now,
        active_ms=assignment.active_ms,
        guideline_version=min(
            submitting.guideline_version or queue.guideline_version, queue.guideline_version
        ),
        model_made=submitting.model_made,
    )
    if followers := [other.name for other in KINDS.values() if other.follows == kind.name]:
        fill_queues(Queue.objects.filter(project=queue.project_id, kind__in=followers))
    return stored


def check_work(user: User, assignment_id: int, body: object) -> list[Finding]:
    """The rules that unfinished work breaks. Nothing is stored."""
    assignment = own_assignment(user, assignment_id)
    kind = KINDS[assignment.queue.kind]
    rules = msgspec.convert(assignment.queue.rules, kind.rules_shape)
    return kind.findings(parse(body, kind.label_shape), material_of(assignment.task), rules)


def earlier_phrases(user: User, assignment_id: int) -> list[str]:
    """The person's own, in labels of this kind, commonest first."""
    queue = own_assignment(user, assignment_id).queue
    kind = KINDS[queue.kind]
    theirs = Label.objects.filter(
        project=queue.project_id, kind=kind.name, assignment__user=user, current=True
    )
    labels = (
        msgspec.convert(content, kind.label_shape) for content in theirs.values_list("content", flat=True)
    )
    counts = Counter(phrase for label in labels for phrase in kind.phrases(label))
    return [phrase for phrase, _ in counts.most_common(MOST_COMPLETIONS)]


@atomic_in_turn()
def skip(user: User, assignment_id: int, skipping: Skipping) -> None:
    assignment = own_assignment(user, assignment_id)
    if assignment.status == Status.SUBMITTED:
        raise Conflict("This task is submitted, so it can be corrected but not skipped.")
    row = Assignment.objects.filter(pk=assignment.pk)
    slots.free(row, Status.SKIPPED)
    row.update(status=Status.SKIPPED, skip_reason=skipping.reason, skip_note=skipping.note)
    if assignment.task.assignments.filter(status=Status.SKIPPED).count() >= SKIPS_TO_SET_ASIDE:
        Task.objects.filter(pk=assignment.task_id).update(set_aside=True)
    share_tasks(assignment.queue)


@atomic_in_turn()
def hand_back(user: User, assignment_id: int) -> None:
    """Frees the slot at once. It is the same as letting the lease lapse."""
    slots.free(Assignment.objects.filter(pk=own_assignment(user, assignment_id).pk), Status.LAPSED)


def current_label(assignment: Assignment) -> Label | None:
    return assignment.labels.get(current=True) if assignment.status == Status.SUBMITTED else None


def _is_stale(assignment: Assignment, drafting: Drafting) -> bool:
    return drafting.draft_version not in (None, assignment.draft_version)


def _hold_slot_for_label(assignment: Assignment) -> None:
    if assignment.status == Status.SKIPPED:
        raise Conflict("You skipped this task.", code="skipped")
    if assignment.status == Status.LAPSED and not _take_again(assignment):
        raise Conflict(
            "Your claim lapsed and this task is no longer free. Your draft is kept.", code="slot_taken"
        )
    Task.objects.filter(pk=assignment.task_id).update(labelled=F("labelled") + 1)


def _retake(assignment: Assignment) -> None:
    if assignment.status != Status.LAPSED or assignment.queue.paused:
        return
    held = Assignment.objects.filter(queue=assignment.queue, user=assignment.user_id, status=Status.OPEN)
    if held.count() < MOST_HELD and _take_again(assignment):
        assignment.status = Status.OPEN


def _take_again(assignment: Assignment) -> bool:
    if not pool_of(assignment.queue).filter(pk=assignment.user_id).exists():
        return False
    slots.free_lapsed(assignment.queue_id)
    return slots.take(assignment.task_id)


def _renewed(assignment: Assignment) -> Assignment:
    if assignment.status == Status.OPEN:
        assignment.lease_until = timezone.now() + timedelta(minutes=assignment.queue.lease_minutes)
        assignment.save(update_fields=["status", "lease_until"])
    return assignment


def _with_task(assignment: Assignment, queue: Queue) -> Assignment:
    assignment.queue, assignment.task = queue, by_id(Task, assignment.task_id)
    task = assignment.task
    task.recording = by_id(Recording, task.recording_id)
    task.clip = by_id(Clip, task.clip_id) if task.clip_id else None
    return assignment


@Compiled
def _own(user: int, assignment: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk=assignment, user=user, queue__project__memberships__user=user)


@Compiled
def _open_to(user: int, queue: int) -> QuerySet[Queue]:
    return queues_for(user).filter(pk=queue)


@Compiled
def _unfinished(user: int, queue: int) -> QuerySet[Assignment]:
    """Those that are open, and the lapsed ones whose task has room."""
    has_room = Exists(Task.objects.filter(HAS_ROOM, pk=OuterRef("task")))
    theirs = Assignment.objects.filter(queue=queue, user=user, status__in=[Status.OPEN, Status.LAPSED])
    return theirs.filter(Q(status=Status.OPEN) | has_room).order_by("id")
