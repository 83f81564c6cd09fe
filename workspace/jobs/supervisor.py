"""A worker's side of jobs. Each has a process of its own, which can be stopped and frees its memory."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable

from django.conf import settings
from django.db import Error, connection, transaction
from django.utils.module_loading import import_string

from workspace.files import drop_dead_copies
from workspace.home import share_secret_key
from workspace.jobs import lifecycle
from workspace.jobs.perform import perform
from workspace.jobs.uploads import drop_abandoned_uploads
from workspace.models import Job, JobStatus

SECONDS_BETWEEN_SWEEPS = 2.0
HEARTBEATS_OF_GRACE = 3

logger = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, lanes: Iterable[str], preload: Iterable[str]) -> None:
        """`preload` names modules to import once, so that a job's process starts at once."""
        self.stopping = threading.Event()
        self._processes = multiprocessing.get_context("forkserver")
        self._processes.set_forkserver_preload(list(preload))
        self._free = {lane: threading.Semaphore(settings.JOB_LANES[lane][0]) for lane in lanes}
        self._running: set[int] = set()

    def warm_up(self) -> None:
        first = self._processes.Process()
        first.start()
        first.join()

    def work(self, lane: str) -> None:
        """Runs the lane's waiting jobs. If the lane is full, a thread already in it will reach them."""
        if not self._free[lane].acquire(blocking=False):
            return
        try:
            while not self.stopping.is_set() and (job := lifecycle.take_job(lane)):
                self._supervise(job)
        finally:
            self._free[lane].release()
            connection.close()

    def sweep(self) -> None:
        """Until the worker stops: starts the jobs whose worker died, or of which the broker said nothing."""
        while True:
            try:
                waiting = Job.objects.filter(status=JobStatus.QUEUED, lane__in=self._free).order_by()
                for lane in waiting.values_list("lane", flat=True).distinct():
                    threading.Thread(target=self.work, args=[lane], daemon=False).start()
                self._recover()
                drop_abandoned_uploads()
                drop_dead_copies()
                for starter in settings.JOB_STARTERS:
                    import_string(starter)()
            except Exception:
                logger.exception("Could not look for stalled jobs.")
                connection.close()
            if self.stopping.wait(SECONDS_BETWEEN_SWEEPS):
                return

    def _recover(self) -> None:
        """A long transaction or an outage silences living workers too, so they get time to be heard."""
        if silent := [job for job in lifecycle.silent_jobs() if job.pk not in self._running]:
            with transaction.atomic():
                pass
            self.stopping.wait(HEARTBEATS_OF_GRACE * settings.JOB_HEARTBEAT_SECONDS)
            lifecycle.recover_jobs(silent)

    def _supervise(self, job: Job) -> None:
        process = self._processes.Process(target=_run_attempt, args=[job])
        self._running.add(job.pk)
        try:
            process.start()
            while process.is_alive() and not self.stopping.is_set() and _should_go_on(job):
                process.join(settings.JOB_HEARTBEAT_SECONDS)
        finally:
            if process.is_alive():
                process.kill()
                process.join()
            self._running.discard(job.pk)
        # Neither does anything to a job that has ended.
        if self.stopping.is_set():
            lifecycle.put_back(job)
        else:
            lifecycle.note_interruption(job, "The job's process died, perhaps for lack of memory or of disk.")


def _should_go_on(job: Job) -> bool:
    """A database that is restarting is no reason to end a job."""
    try:
        return lifecycle.beat(job)
    except Error:
        connection.close()
        return True


def _run_attempt(job: Job) -> None:
    # Ctrl+C reaches every process of the terminal, and the worker decides what becomes of the job.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _, niceness = settings.JOB_LANES[job.lane]
    os.nice(niceness)
    threading.Thread(target=_exit_with_worker, daemon=True).start()
    share_secret_key()
    perform(job)


def _exit_with_worker() -> None:
    """An orphan would go on working beside the attempt that replaces it."""
    worker = multiprocessing.parent_process()
    assert worker is not None
    worker.join()
    os._exit(1)
