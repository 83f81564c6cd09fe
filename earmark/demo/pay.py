"""Gives the demo a week of history: a flagged newcomer, rates, a statement and budgets."""

from datetime import timedelta
from decimal import Decimal

from django.db.models import F
from django.utils import timezone

from annotation.assignments import assign, submit
from annotation.material import material_of
from annotation.models import HAS_ROOM, Assignment, Label, Queue, RateUnit, Verdict, Work
from annotation.pay.budgets import NewBudget, set_budget
from annotation.pay.rates import NewAdjustment, NewRate, adjust_pay, set_rate
from annotation.pay.statements import Closing, close_period
from annotation.reviews import Comment, Reviewing, review
from workspace.models import Project, Role, User
from workspace.people import add_member

HASTY = "simulated-hasty"
HASTY_LABELS, HASTY_MS = 10, 6000
DAYS = 6


def show_pay(project: Project, reviewer: User) -> None:
    """Call it once all other labels are in."""
    summaries = project.queues.filter(kind="summary").earliest("id")
    _label_hastily(summaries, reviewer)
    _spread_over_days(project)

    set_rate(project, NewRate(Decimal("1.10"), "USD", RateUnit.LABEL, summaries.pk, cover_unpriced=True))
    set_rate(project, NewRate(Decimal(24), "USD", RateUnit.MEDIA_HOUR, cover_unpriced=True))
    project.rates.update(started_at=timezone.now() - timedelta(days=DAYS + 1))
    adjust_pay(project, NewAdjustment("model-a", Decimal(5), "USD", "Trying out the guidelines"))
    close_period(project, Closing(timezone.localdate() - timedelta(days=DAYS // 2)))
    set_rate(project, NewRate(Decimal("1.25"), "USD", RateUnit.LABEL, summaries.pk))
    for queue in project.queues.all():
        set_budget(queue, NewBudget(Decimal(90 if queue == summaries else 40), "USD", pauses=True))


def _label_hastily(queue: Queue, reviewer: User) -> None:
    """These labels are rejected, so they are in no release and their clips are left for the visitor."""
    user = add_member(queue.project, HASTY, Role.ANNOTATOR).user
    rejection = Reviewing(Verdict.REJECTED, [Comment("The abstract is the clip's first lines, pasted.")])
    for task in queue.tasks.filter(HAS_ROOM).order_by("-labelled", "id")[:HASTY_LABELS]:
        lines = material_of(task).utterances
        body = {
            "extract": [line.index for line in lines[:4]],
            "abstract": " ".join(line.text for line in lines[:6]),
            "active_ms": HASTY_MS,
            "model_made": True,
        }
        assignment = assign(user, queue, task.pk)
        assignment.claimed_at -= timedelta(milliseconds=HASTY_MS)
        assignment.save(update_fields=["claimed_at"])
        review(reviewer, submit(user, assignment.pk, body).pk, rejection)


def _spread_over_days(project: Project) -> None:
    """A recording a day, in order. The labels of one task move together, so they keep their ranks."""
    for number, recording in enumerate(project.recordings.order_by("id")):
        back = timedelta(days=DAYS - 1 - number % DAYS)
        done = Assignment.objects.filter(task__recording=recording, labels__isnull=False)
        Work.objects.filter(assignment__in=done).update(at=F("at") - back)
        Label.objects.filter(recording=recording).update(
            first_stored_at=F("first_stored_at") - back, submitted_at=F("submitted_at") - back
        )
