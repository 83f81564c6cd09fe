"""A worker's side of jobs. Each has a process of its own, which can be stopped and frees its memory."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable

from django.conf import settings
from django.db import connection

from workspace.jobs import lifecycle
from workspace.jobs.perform import perform
from workspace.jobs.uploads import drop_abandoned_uploads
from workspace.models import Job, JobStatus

SECONDS_BETWEEN_SWEEPS = 2.0

logger = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, preload: Iterable[str]) -> None:
        """`preload` names modules to import once, so that a job's process starts at once."""
        self.stopping = threading.Event()
        self._processes = multiprocessing.get_context("forkserver")
        self._processes.set_forkserver_preload(list(preload))
        self._free = {lane: threading.Semaphore(width) for lane, (width, _) in settings.JOB_LANES.items()}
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
        """Until the worker stops: sends again the jobs whose worker died or whose message was lost."""
        while True:
            try:
                lifecycle.recover_stale_jobs(known_alive=set(self._running))
                drop_abandoned_uploads()
                waiting = Job.objects.filter(status=JobStatus.QUEUED).values_list("lane", flat=True)
                for lane in filter(self._has_room, set(waiting)):
                    lifecycle.wake_worker(lane)
            except Exception:
                logger.exception("Could not look for stalled jobs.")
                connection.close()
            if self.stopping.wait(SECONDS_BETWEEN_SWEEPS):
                return

    def _has_room(self, lane: str) -> bool:
        free = self._free[lane].acquire(blocking=False)
        if free:
            self._free[lane].release()
        return free

    def _supervise(self, job: Job) -> None:
        process = self._processes.Process(target=_run_attempt, args=[job])
        self._running.add(job.pk)
        try:
            process.start()
            while process.is_alive() and not self.stopping.is_set() and lifecycle.beat(job):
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
            lifecycle.note_interruption(job, "The job's process died, perhaps for lack of memory.")


def _run_attempt(job: Job) -> None:
    # Ctrl+C reaches every process of the terminal, and the worker decides what becomes of the job.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _, niceness = settings.JOB_LANES[job.lane]
    os.nice(niceness)
    threading.Thread(target=_exit_with_worker, daemon=True).start()
    perform(job)


def _exit_with_worker() -> None:
    """An orphan would go on working beside the attempt that replaces it."""
    worker = multiprocessing.parent_process()
    assert worker is not None
    worker.join()
    os._exit(1)
