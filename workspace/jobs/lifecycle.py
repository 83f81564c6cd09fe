"""Each change of a job's state. All are conditional updates, so two workers never both win."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Concat, Now
from django.utils import timezone
from django.utils.module_loading import import_string

from workspace.errors import Conflict
from workspace.models import UNFINISHED, Job, JobStatus
from workspace.shapes import plain

MOST_INTERRUPTIONS = 5
WAKE_TASK = "earmark.work"

logger = logging.getLogger(__name__)


def submit_job(job: Job) -> Job:
    """Stores a new job, and wakes a worker once the surrounding transaction commits."""
    _, job.lane = settings.JOBS[job.name]
    job.title = job.title[:200]
    job.arguments = plain(job.arguments)
    job.save()
    transaction.on_commit(partial(wake_worker, job.lane), robust=True)
    return job


def queue_of(lane: str) -> str:
    """Each lane has its own, so that a worker never takes a message that it cannot act on."""
    return f"earmark.{lane}"


def wake_worker(lane: str) -> None:
    try:
        app = import_string(settings.CELERY_APP)
        app.send_task(WAKE_TASK, args=[lane], queue=queue_of(lane), retry=False, ignore_result=True)
    except Exception:
        # Nothing is lost: workers also look for waiting jobs by themselves.
        logger.warning("The broker did not take a message.", exc_info=True)


def cancel_job(job: Job) -> None:
    """The worker sees this at its next heartbeat and ends the job's process."""
    if job.must_finish:
        raise Conflict("This job cannot be cancelled, since it would leave its work half done.")
    if not _end(job, Job.objects.filter(pk=job.pk, status__in=UNFINISHED), JobStatus.CANCELLED):
        raise Conflict("This job has already ended.")


def retry_job(job: Job) -> None:
    failed = Job.objects.filter(pk=job.pk, status=JobStatus.FAILED)
    if not (
        job.must_finish
        and failed.update(status=JobStatus.QUEUED, error="", interruptions=0, finished_at=None)
    ):
        raise Conflict(
            "Only a failed erasure or removal is tried again this way. Start any other job afresh."
        )
    transaction.on_commit(partial(wake_worker, job.lane))


def take_job(lane: str) -> Job | None:
    waiting = Job.objects.filter(status=JobStatus.QUEUED, lane=lane).order_by("id")
    while job := waiting.first():
        won = waiting.filter(pk=job.pk, attempt=job.attempt).update(
            status=JobStatus.RUNNING,
            attempt=job.attempt + 1,
            started_at=Coalesce("started_at", Value(timezone.now())),
            heartbeat_at=Now(),
        )
        if won:
            job.status, job.attempt = JobStatus.RUNNING, job.attempt + 1
            _log(job, JobStatus.RUNNING)
            return job
    return None


def this_attempt(job: Job) -> QuerySet[Job]:
    """Empty once the job has ended or been taken over."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, status=JobStatus.RUNNING)


def beat(job: Job) -> bool:
    """Whether this attempt should go on. The clock is the database's, since machines' may differ."""
    return bool(this_attempt(job).update(heartbeat_at=Now()))


def with_line(line: str) -> Concat:
    return Concat("log", Value(f"{timezone.now():%H:%M:%S}  {line}\n"), output_field=TextField())


def succeed(job: Job, result: object) -> None:
    _end(job, this_attempt(job), JobStatus.SUCCEEDED, result=plain(result), progress=1)


def fail(job: Job, error: str) -> None:
    _end(job, this_attempt(job), JobStatus.FAILED, error=error)


def put_back(job: Job) -> None:
    """For a worker that is shutting down, which is no fault of the job's."""
    this_attempt(job).update(status=JobStatus.QUEUED, log=with_line("The worker stopped; waiting for one."))


def note_interruption(job: Job, cause: str) -> None:
    if job.interruptions + 1 >= MOST_INTERRUPTIONS:
        fail(job, f"{cause} The job was interrupted {MOST_INTERRUPTIONS} times, so it was given up.")
    else:
        this_attempt(job).update(
            status=JobStatus.QUEUED,
            interruptions=F("interruptions") + 1,
            log=with_line(f"{cause} Trying again."),
        )


def silent_jobs() -> QuerySet[Job]:
    since = Now() - timedelta(seconds=settings.JOB_STALE_SECONDS)
    return Job.objects.filter(status=JobStatus.RUNNING, heartbeat_at__lt=since)


@transaction.atomic
def recover_jobs(silent: Iterable[Job]) -> None:
    """Puts back those that have not been heard from since they were read."""
    for job in silent:
        if this_attempt(job).values_list("heartbeat_at", flat=True).first() == job.heartbeat_at:
            note_interruption(job, "The worker went silent.")


def _end(job: Job, row: QuerySet[Job], status: JobStatus, **fields: object) -> bool:
    ended = bool(row.update(status=status, finished_at=timezone.now(), stage="", **fields))
    if ended:
        _log(job, status)
    if ended and not job.keeps_files:
        try:
            job.files.remove()
        except OSError:
            logger.warning("The files of job %s could not be removed.", job.pk, exc_info=True)
    return ended


def _log(job: Job, status: JobStatus) -> None:
    facts = {"job": job.pk, "name": job.name, "attempt": job.attempt, "status": status.value}
    logger.info("A job's status changed.", extra={"facts": facts})
