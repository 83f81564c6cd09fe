"""A round of retraining is three jobs in a row: release, train and judge. Workers move it on by `tend`."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from annotation.releases.stored import NewRelease, start_release
from models_bench.models import Outcome, RetrainingRule, Round
from models_bench.retraining.rules import accepted_labels, standing_rules
from models_bench.retraining.tidying import tidy
from models_bench.runs import NewRun, start_run
from workspace.errors import Conflict, Refused
from workspace.jobs.lifecycle import submit_job
from workspace.models import UNFINISHED, Job, JobStatus, User
from workspace.wording import counted


def tend() -> None:
    """Safe to call from several workers at once."""
    for waiting in Round.objects.filter(outcome="").exclude(job__status__in=UNFINISHED):
        _take_next_step(waiting)
    now = timezone.now()
    unchecked = standing_rules().filter(
        checked_at__lte=now - timedelta(seconds=settings.SECONDS_BETWEEN_RETRAINING_CHECKS)
    )
    for rule in unchecked.exclude(every_labels=None, every_hours=None).exclude(rounds__outcome=""):
        if unchecked.filter(pk=rule.pk).update(checked_at=now) and (reason := _reason(rule, now)):
            # Someone has just started one, or there is no recording left.
            with suppress(Refused):
                start_round(rule, reason, rule.set_by)


def _reason(rule: RetrainingRule, now: datetime) -> str:
    """Why a round is due, or nothing."""
    labels, last = accepted_labels(rule), rule.rounds.first()
    if labels < rule.labels_seen:
        RetrainingRule.objects.filter(pk=rule.pk).update(labels_seen=labels)
    if rule.current and not rule.current_run:
        return "A recording was erased"
    new = labels - rule.labels_seen
    if rule.every_labels and new >= rule.every_labels:
        return counted(new, "new label")
    if (
        rule.every_hours
        and new > 0
        and (not last or now >= last.started_at + timedelta(hours=rule.every_hours))
    ):
        return "On schedule"
    return ""


@transaction.atomic
def start_round(rule: RetrainingRule, reason: str, by: User | None) -> Round:
    rule = RetrainingRule.objects.select_for_update().get(pk=rule.pk)
    if rule.rounds.filter(outcome="").exists():
        raise Conflict("A round of retraining is under way; wait for it, or cancel its job.")
    rule.labels_seen, rule.current = accepted_labels(rule), rule.current_run
    rule.save(update_fields=["labels_seen", "current"])
    release = start_release(rule.project, NewRelease(note=f"To retrain {rule.model}"), by)
    started = rule.rounds.create(reason=reason, labels=rule.labels_seen, release=release, job=release.job)
    # After the new release has its number, so that a removed one's is never given again.
    tidy(rule)
    return started


@transaction.atomic
def _take_next_step(seen: Round) -> None:
    same = Round.objects.select_for_update().filter(pk=seen.pk, job=seen.job_id, outcome="")
    if not (found := same.first()):
        return
    rule, job = found.rule, found.job
    assert found.release is not None
    try:
        if job.status != JobStatus.SUCCEEDED:
            raise Refused(job.error or "It was cancelled.")
        if found.run is None:
            new = NewRun(rule.model, rule.board.level, rule.preset, rule.seed, rule.settings)
            found.run = start_run(found.release, new, job.started_by)
            found.job = found.run.job
        else:
            title = f"Judge {found.run.name} on validation"
            found.job = submit_job(
                Job(project=rule.project, started_by=job.started_by, name="judge", title=title)
            )
    except Refused as refusal:
        found.outcome, found.explanation = Outcome.FAILED, str(refusal)
    found.save()
