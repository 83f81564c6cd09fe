"""Runs one attempt at a job, and records how it went."""

import logging
import time

from django.conf import settings
from django.db import OperationalError, connection
from django.utils.module_loading import import_string

from workspace.errors import Refused
from workspace.files import drop_copies
from workspace.jobs.lifecycle import fail, note_interruption, succeed, this_attempt, with_line
from workspace.models import Job
from workspace.outages import DISK_FULL, outage_of
from workspace.progress import Progress

SECONDS_BETWEEN_WRITES = 0.3

logger = logging.getLogger(__name__)


class JobProgress(Progress):
    def __init__(self, job: Job) -> None:
        self._job = job
        self._written_at = float("-inf")
        self._stage = ""

    def advance(self, stage: str, done: float, total: float) -> None:
        if stage != self._stage or time.monotonic() - self._written_at >= SECONDS_BETWEEN_WRITES:
            this_attempt(self._job).update(stage=stage[:200], progress=min(done / total, 1) if total else 0)
            self._stage, self._written_at = stage, time.monotonic()

    def log(self, line: str) -> None:
        this_attempt(self._job).update(log=with_line(line))


def perform(job: Job) -> None:
    function, _ = settings.JOBS[job.name]
    try:
        succeed(job, import_string(function)(job, JobProgress(job)))
    except Refused as refusal:
        fail(job, str(refusal))
    except Exception as error:
        _note_failure(job, error)
    finally:
        drop_copies()


def _note_failure(job: Job, error: Exception) -> None:
    """Where the database cannot take this either, the job goes silent, and a worker finds it later."""
    outage = outage_of(error)
    if not (outage or isinstance(error, OperationalError)):
        # A job that was cancelled has its files taken from under it, which is no fault.
        if this_attempt(job).exists():
            logger.error("Job %s failed.", job.pk, exc_info=error)
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        fail(job, f"The job failed unexpectedly ({cause}); the server's log has the details.")
        return
    logger.warning("Job %s lost the disk, the database or the storage.", job.pk, exc_info=error)
    if not connection.in_atomic_block:
        connection.close()
    if outage == DISK_FULL:
        # Trying again at once would take the room that labels need.
        fail(job, f"{DISK_FULL} Make room, and start the job again.")
    else:
        note_interruption(job, "The database or the storage failed; the server's log has the details.")
