"""The way into a screened queue: practice, then the qualification round, then a decision."""

from statistics import fmean
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from msgspec import Struct

from annotation import gold, inbox, slots
from annotation.models import Admission, Assignment, Decision, Gold, Label, Purpose, Queue, Status
from annotation.pools import pool_of
from annotation.sharing import share_tasks
from workspace.compiled import Compiled
from workspace.errors import Conflict, NotFound, Refused
from workspace.models import User
from workspace.shapes import Name

ENTRY = (Purpose.PRACTICE, Purpose.QUALIFICATION)


class Deciding(Struct, forbid_unknown_fields=True):
    username: Name
    decision: Literal["admitted", "refused"]


class Candidate(Struct):
    username: str
    decision: Decision | None
    """Null while they are in practice or qualification."""
    decided_by: str | None
    answered: int
    skipped: int
    score: float | None
    """The mean over the qualification round, in which a skip counts as 0."""
    others: float | None
    """What other people get on the tasks that they answered."""


class PracticeResult(NamedTuple):
    label: Label
    known: Gold
    others: float | None


def settle(queue: Queue, user: User) -> Decision | None:
    """The person's standing, decided now if their round is over. Call it in a transaction."""
    if admission := _admission.first(queue.pk, user.pk):
        return Decision(admission.decision)
    theirs = queue.assignments.filter(user=user, purpose__in=ENTRY)
    unfinished = theirs.filter(Q(status=Status.OPEN) | Q(status=Status.LAPSED, task__set_aside=False))
    if unfinished.exists() or next_entry_task(queue, user):
        return None
    decision = _by_score(queue, theirs.filter(purpose=Purpose.QUALIFICATION))
    _record(queue, user, decision, None, tell=theirs.exists())
    return decision


def _by_score(queue: Queue, round_: QuerySet[Assignment]) -> Decision:
    results = list(round_.values_list("labels__score", "task__set_aside"))
    if not results and not gold.gold_in(queue).filter(purpose=Purpose.QUALIFICATION).exists():
        # The round may have been erased or retired, and a score is still asked for.
        return Decision.WAITING if queue.pass_score else Decision.ADMITTED
    # A reported task can count neither as a failure nor, since anyone could report the hard ones, as a pass.
    reported = any(score is None and set_aside for score, set_aside in results)
    if queue.pass_score is None or reported or not results:
        return Decision.WAITING
    passed = round(fmean(score or 0 for score, _ in results), 9) >= queue.pass_score
    return Decision.ADMITTED if passed else Decision.REFUSED


def next_entry_task(queue: Queue, user: User) -> Gold | None:
    # "practice" sorts before "qualification".
    return gold.new_to(queue, user).filter(purpose__in=ENTRY).order_by("purpose", "id").first()


def refuse_if_kept_out(queue: Queue, user: User) -> None:
    admission = _admission.first(queue.pk, user.pk)
    if admission and admission.decision == Decision.WAITING:
        raise Conflict(
            "Your lead will look at your answers. The decision will be in your inbox.", code="waiting"
        )
    if admission and admission.decision == Decision.REFUSED:
        raise Conflict("You were not admitted to this queue. Your lead can change that.", code="not_admitted")


@transaction.atomic
def decide(queue: Queue, deciding: Deciding, by: User) -> None:
    """A lead's word stands above the score, before the round or after it."""
    user = pool_of(queue).filter(pk__in=User.objects.named(deciding.username)).first()
    if user is None:
        raise Refused(f"{deciding.username} is not in this queue's pool.", field="username")
    queue.refresh_from_db()
    gold.screen(queue)
    decision, theirs = Decision(deciding.decision), queue.assignments.filter(user=user)
    slots.free(theirs if decision == Decision.REFUSED else theirs.filter(purpose__in=ENTRY), Status.LAPSED)
    if not queue.admissions.filter(user=user, decision=decision).exists():
        _record(queue, user, decision, by, tell=True)


def _record(queue: Queue, user: User, decision: Decision, by: User | None, *, tell: bool) -> None:
    fields = {"decision": decision, "decided_by": by, "decided_at": timezone.now()}
    Admission.objects.update_or_create(queue=queue, user=user, defaults=fields)
    share_tasks(queue)
    if tell and decision != Decision.WAITING:
        news = "You are admitted to" if decision == Decision.ADMITTED else "You were not admitted to"
        inbox.send(user.pk, queue, f"{news} {queue.name}")


def candidates_in(queue: Queue, scores: list[gold.Score]) -> list[Candidate]:
    """Everyone in the pool, those who wait for a decision first."""
    rounds = {each.username: each for each in scores if each.purpose == Purpose.QUALIFICATION}
    skippers = queue.assignments.filter(purpose=Purpose.QUALIFICATION, status=Status.SKIPPED)
    skips = list(skippers.values_list("user__username", flat=True))
    decided = queue.admissions.values_list("user__username", "decision", "decided_by__username")
    decisions = {name: (Decision(decision), by) for name, decision, by in decided}
    candidates = []
    for name in pool_of(queue).values_list("username", flat=True):
        decision, by = decisions.get(name, (None if queue.screened else Decision.ADMITTED, None))
        round_, skipped = rounds.get(name), skips.count(name)
        answered, total = (round_.tasks, round_.score * round_.tasks) if round_ else (0, 0.0)
        score = total / (answered + skipped) if answered + skipped else None
        candidates.append(
            Candidate(name, decision, by, answered, skipped, score, round_.others if round_ else None)
        )
    return sorted(candidates, key=lambda each: each.decision != Decision.WAITING)


def practice_result(assignment: Assignment) -> PracticeResult:
    """Only for submitted practice, and only while the task has not become a test for others."""
    known = Gold.objects.filter(task=assignment.task_id, purpose=Purpose.PRACTICE).first()
    if known is None or assignment.purpose != Purpose.PRACTICE or assignment.status != Status.SUBMITTED:
        raise NotFound("An answer is shown only for a practice task that you have submitted.")
    label = assignment.labels.get(current=True)
    attempts = gold.grouped_by_task(gold.attempts_in(assignment.queue))[assignment.task_id]
    return PracticeResult(label, known, gold.others_score(attempts, label.annotator))


@Compiled
def _admission(queue: int, user: int) -> QuerySet[Admission]:
    return Admission.objects.filter(queue=queue, user=user)
