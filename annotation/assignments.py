"""What an annotator does: claim, draft, submit, skip."""

from collections import Counter
from datetime import timedelta
from typing import Annotated, Any

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec import Meta, Struct

from annotation import admissions, gold, reviews, slots
from annotation.kinds.kind import Finding
from annotation.kinds.registry import KINDS
from annotation.material import material_given, material_of
from annotation.models import (
    HAS_ROOM,
    Assignment,
    Decision,
    Label,
    LabelStatus,
    Purpose,
    Queue,
    SkipReason,
    Status,
    Task,
    Work,
)
from annotation.pay import ledger
from annotation.pools import admitted_to, is_kept_apart, pool_of, queues_for
from annotation.sharing import follow_pool, share_tasks
from annotation.suggestions.protection import has_seen
from annotation.tasks import fill_followers
from workspace.compiled import Compiled, insert, update
from workspace.database import atomic_in_turn, beside_others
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
PASSED_ON = "A reviewer passed this task on to someone else."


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
    return assignment


def claim(user: User, queue_id: int, after: int | None = None) -> Assignment | None:
    """The person's open assignment other than `after`, else one that they left unfinished, else a new one."""
    queue, assignment = _claim(user, queue_id, after)
    # Outside the transaction, so that a refusal does not undo the decision that it reports.
    if assignment is None and queue.screened:
        admissions.refuse_if_kept_out(queue, user)
    if assignment:
        assignment.queue, [assignment.task] = queue, _task.objects(assignment.task_id)
    return assignment


@beside_others(Assignment, Task)
def _claim(user: User, queue_id: int, after: int | None) -> tuple[Queue, Assignment | None]:
    queue = _open_to.first(user.pk, queue_id)
    if queue is None:
        raise NotFound("There is no such queue.")
    return queue, None if is_kept_apart(user, queue) else _next_assignment(user, queue, after)


def _next_assignment(user: User, queue: Queue, after: int | None) -> Assignment | None:
    slots.free_lapsed(queue.pk)
    follow_pool(queue)
    unfinished = [each for each in _unfinished.objects(user.pk, queue.pk) if each.pk != after]
    if held := [each for each in unfinished if each.status == Status.OPEN]:
        return _renewed(held[0])
    if queue.paused:
        raise Conflict("This queue is paused.", code="paused")
    if queue.screened:
        decision = admissions.settle(queue, user)
        if decision is None:
            return _resumed(
                [each for each in unfinished if each.purpose in admissions.ENTRY]
            ) or _next_entry_task(user, queue)
        if decision != Decision.ADMITTED:
            return None
        unfinished = [each for each in unfinished if each.purpose not in admissions.ENTRY]
    return _resumed(unfinished) or _next_work(user, queue)


def _resumed(lapsed: list[Assignment]) -> Assignment | None:
    for each in lapsed:
        if slots.take_again(each):
            each.status = Status.OPEN
            return _renewed(each)
    return None


def _next_entry_task(user: User, queue: Queue) -> Assignment | None:
    known = admissions.next_entry_task(queue, user)
    return assign(user, queue, known.task_id, Purpose(known.purpose)) if known else None


def _next_work(user: User, queue: Queue) -> Assignment | None:
    task_id = slots.next_task(queue, user)
    # Gold ends with the work, or a finished queue would hand out nothing else.
    if task_id and queue.gold_rate and (gold_task := gold.draw(queue, user)):
        return assign(user, queue, gold_task, Purpose.GOLD)
    return assign(user, queue, task_id) if task_id else None


def assign(user: User, queue: Queue, task_id: int, purpose: Purpose = Purpose.WORK) -> Assignment:
    """Call it in a transaction."""
    if purpose == Purpose.WORK and not slots.take(task_id):
        raise Conflict("This task has no room.")
    assignment = Assignment(
        task_id=task_id,
        queue=queue,
        user=user,
        purpose=purpose,
        lease_until=timezone.now() + timedelta(minutes=queue.lease_minutes),
        place=slots.place_of.value(task_id) if queue.by_doubt and purpose == Purpose.WORK else None,
        clock_mark_ms=ledger.running_ms(user.pk),
    )
    return insert(assignment)


@beside_others(Assignment, Task, Work)
def renew(user: User, assignment_id: int, effort: Effort) -> Assignment:
    assignment = own_assignment(user, assignment_id)
    ledger.record_work(assignment, effort.active_ms)
    update(assignment, *ledger.CLOCK_FIELDS)
    _retake(assignment)
    return _renewed(assignment)


@beside_others(Assignment, Task, Work)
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
    ledger.record_work(assignment, drafting.active_ms)
    update(assignment, "draft", "draft_version", *ledger.CLOCK_FIELDS)
    _retake(assignment)
    return _renewed(assignment)


@beside_others(Assignment, Task, Work, Label)
def submit(user: User, assignment_id: int, body: object) -> Label:
    """Sent again unchanged, it stores nothing more. Changed, it is a correction."""
    assignment = own_assignment(user, assignment_id)
    queue = assignment.queue
    kind, submitting = KINDS[queue.kind], parse(body, Submitting)
    material = material_given(assignment)
    label = kind.check(
        parse(body, kind.label_shape), material, msgspec.convert(queue.rules, kind.rules_shape)
    )
    content = plain(label)

    previous = current_label(assignment)
    unchanged = previous is not None and previous.content == content
    sent_back = previous is not None and assignment.status != Status.SUBMITTED
    if previous and unchanged and (_is_stale(assignment, submitting) or not (assignment.draft or sent_back)):
        return previous
    if _is_stale(assignment, submitting) and assignment.draft != plain(parse(body, kind.label_shape)):
        raise Conflict(STALE, code="stale_draft")
    if assignment.status != Status.SUBMITTED:
        _hold_slot_for_label(assignment)
    elif assignment.purpose in admissions.ENTRY and not unchanged:
        raise Conflict(f"A {assignment.purpose} answer cannot be changed once it is submitted.")
    if sent_back and unchanged:
        raise Refused("This is the label that was sent back. Change it, or ask a question if you disagree.")
    assignment.status, assignment.draft = Status.SUBMITTED, None
    ledger.record_work(assignment, submitting.active_ms, submitted=True, again=previous is not None)
    # The new version stops a draft that is still on its way from coming back as a correction.
    assignment.draft_version += 1
    update(assignment, "status", "draft", "draft_version", *ledger.CLOCK_FIELDS)
    if previous and unchanged:
        return previous
    stored = _store(user, assignment, previous, content, plain(kind.figures(label, material)), submitting)
    if assignment.purpose == Purpose.WORK:
        fill_followers(queue.project_id, kind.name)
    elif assignment.purpose in admissions.ENTRY:
        admissions.settle(queue, user)
    return stored


def _store(
    user: User,
    assignment: Assignment,
    previous: Label | None,
    content: Any,
    figures: Any,
    submitting: Submitting,
) -> Label:
    queue, task, is_work = assignment.queue, assignment.task, assignment.purpose == Purpose.WORK
    if previous:
        previous.current, previous.independent = False, previous.independent and assignment.has_feedback
        previous.save(update_fields=["current", "independent"])
    waits = is_work and reviews.is_needed(assignment, previous)
    now = timezone.now()
    label = Label(
        project_id=queue.project_id,
        kind=queue.kind,
        recording_id=task.recording_id,
        clip_id=task.clip_id,
        assignment=assignment,
        annotator=user.username,
        revision=previous.revision + 1 if previous else 1,
        purpose=assignment.purpose,
        status=LabelStatus.PENDING if waits else LabelStatus.ACCEPTED,
        independent=not assignment.has_feedback,
        score=None if is_work else gold.score(assignment, figures),
        content=content,
        figures=figures,
        first_stored_at=previous.first_stored_at if previous else now,
        submitted_at=now,
        active_ms=assignment.active_ms,
        guideline_version=min(
            submitting.guideline_version or queue.guideline_version, queue.guideline_version
        ),
        suggestion_shown=has_seen(user.pk, queue.kind, task),
        model_made=submitting.model_made,
    )
    return insert(label)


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
    if assignment.status == Status.REJECTED:
        raise Conflict(PASSED_ON, code="rejected")
    row = Assignment.objects.filter(pk=assignment.pk)
    slots.free(row, Status.SKIPPED)
    row.update(status=Status.SKIPPED, skip_reason=skipping.reason, skip_note=skipping.note)
    if assignment.task.assignments.filter(status=Status.SKIPPED).count() >= SKIPS_TO_SET_ASIDE:
        Task.objects.filter(pk=assignment.task_id).update(set_aside=True)
    share_tasks(assignment.queue)
    if assignment.purpose in admissions.ENTRY:
        admissions.settle(assignment.queue, user)


@atomic_in_turn()
def hand_back(user: User, assignment_id: int) -> None:
    """Frees the slot at once, as if the lease had lapsed. Rework stays reserved for its author."""
    row = Assignment.objects.filter(pk=own_assignment(user, assignment_id).pk, has_feedback=False)
    slots.free(row, Status.LAPSED)


def current_label(assignment: Assignment) -> Label | None:
    has_one = assignment.status == Status.SUBMITTED or assignment.has_feedback
    return assignment.labels.get(current=True) if has_one else None


def _is_stale(assignment: Assignment, drafting: Drafting) -> bool:
    return drafting.draft_version not in (None, assignment.draft_version)


def _hold_slot_for_label(assignment: Assignment) -> None:
    if assignment.status == Status.SKIPPED:
        raise Conflict("You skipped this task.", code="skipped")
    if assignment.status == Status.REJECTED:
        raise Conflict(PASSED_ON, code="rejected")
    if assignment.status == Status.LAPSED and not _take_again(assignment):
        raise Conflict(
            "Your claim lapsed and this task is no longer free. Your draft is kept.", code="slot_taken"
        )
    if assignment.purpose == Purpose.WORK:
        slots.count_label(assignment.task_id)


def _retake(assignment: Assignment) -> None:
    if assignment.status != Status.LAPSED or assignment.queue.paused:
        return
    held = Assignment.objects.filter(queue=assignment.queue, user=assignment.user_id, status=Status.OPEN)
    if held.count() < MOST_HELD and _take_again(assignment):
        assignment.status = Status.OPEN


def _take_again(assignment: Assignment) -> bool:
    people = pool_of if assignment.purpose in admissions.ENTRY else admitted_to
    if not people(assignment.queue).filter(pk=assignment.user_id).exists():
        return False
    slots.free_lapsed(assignment.queue_id)
    return slots.take_again(assignment)


def _renewed(assignment: Assignment) -> Assignment:
    if assignment.status == Status.OPEN:
        until = timezone.now() + timedelta(minutes=assignment.queue.lease_minutes)
        # Rework was given longer, and opening it must not cut that short.
        assignment.lease_until = max(until, assignment.lease_until) if assignment.has_feedback else until
        update(assignment, "status", "lease_until")
    return assignment


@Compiled
def _task(pk: int) -> QuerySet[Task]:
    return Task.objects.filter(pk=pk).select_related("recording", "clip")


@Compiled
def _own(user: int, assignment: int) -> QuerySet[Assignment]:
    theirs = Assignment.objects.filter(pk=assignment, user=user, queue__project__memberships__user=user)
    return theirs.select_related("queue", "task__recording", "task__clip")


@Compiled
def _open_to(user: int, queue: int) -> QuerySet[Queue]:
    return queues_for(user).filter(pk=queue)


@Compiled
def _unfinished(user: int, queue: int) -> QuerySet[Assignment]:
    """Those that are open, and the lapsed ones whose task has room or that need none."""
    has_room = Exists(Task.objects.filter(HAS_ROOM, pk=OuterRef("task")))
    theirs = Assignment.objects.filter(queue=queue, user=user, status__in=[Status.OPEN, Status.LAPSED])
    return theirs.filter(Q(status=Status.OPEN) | has_room | ~Q(purpose=Purpose.WORK)).order_by("id")
