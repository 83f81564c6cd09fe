"""The faults. Each function causes one, holds it for a moment, and ends it. Its turn picks a variant."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import psutil

from benchmarks.client import Failed, wait_until
from benchmarks.faults.load import Load
from benchmarks.faults.site import Site

OUTAGE_SECONDS = 1.5
# At a time, since a call that no longer fits gives back all that it took.
FILLING_BYTES = 2**24


def kill_web(site: Site, load: Load, turn: int) -> None:
    """The processes that serve requests, which the server replaces; or the whole server."""
    if turn % 2:
        site.web.kill_all()
        site.web.start()
    else:
        for process in site.web.descendants():
            process.kill()
    site.wait_until_ready()


def kill_worker(site: Site, load: Load, turn: int) -> None:
    """The process of a running job; or the worker, which leaves that process an orphan."""
    if turn % 2:
        wait_until(lambda: job_processes(site), "a job to start")
        site.worker.process.kill()
        site.worker.process.wait()
        site.worker.start()
    else:
        wait_until(lambda: _kill_a_job(site), "a job to start")


def job_processes(site: Site) -> list[psutil.Process]:
    """They are the children of the worker's fork server."""
    with suppress(psutil.NoSuchProcess):
        return [each for each in site.worker.descendants() if each.ppid() != site.worker.process.pid]
    return []


def _kill_a_job(site: Site) -> bool:
    with suppress(IndexError, psutil.NoSuchProcess):
        job_processes(site)[0].kill()
        return True
    return False


def restart_database(site: Site, load: Load, turn: int) -> None:
    site.database.close()
    time.sleep(OUTAGE_SECONDS * (turn % 2))
    site.start_database()


def lose_broker(site: Site, load: Load, turn: int) -> None:
    """It stays away until a job has been accepted without it, and comes back empty."""
    site.broker.close()
    before = len(load.ledger.jobs)
    time.sleep(OUTAGE_SECONDS)
    wait_until(lambda: len(load.ledger.jobs) > before, "a job to be accepted without the broker")
    site.start_broker()


def fill_disk(site: Site, load: Load, turn: int) -> None:
    """Whatever a failing job frees is taken too."""
    if not site.home.is_mount():
        raise Failed("Only a disk of the site's own is filled.")
    filler, until = site.home / "filler", None
    with filler.open("wb", buffering=0) as file:
        while until is None or time.monotonic() < until:
            disk, size = os.statvfs(site.home), filler.stat().st_size
            with suppress(OSError):
                os.posix_fallocate(file.fileno(), size, min(disk.f_bavail * disk.f_frsize, FILLING_BYTES))
            if until is None and not disk.f_bavail:
                until = time.monotonic() + OUTAGE_SECONDS
            time.sleep(0.01)
    filler.unlink()


def submit_twice(site: Site, load: Load, turn: int) -> None:
    """On two connections at once, and once more after the person has claimed their next task."""
    annotator = site.annotators[0]
    assignment = load.claim(annotator)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(load.submit, [annotator] * 2, [assignment] * 2))
    load.claim(annotator)
    load.submit(annotator, assignment)


class Fault(NamedTuple):
    inject: Callable[[Site, Load, int], None]
    databases: tuple[str, ...] = ("sqlite", "postgres")
    excuse: str | None = None
    """What a job may fail of, under this fault."""
    waits_for_a_job: bool = True


GIVEN_UP = "so it was given up"
FAULTS = {
    "web": Fault(kill_web, waits_for_a_job=False),
    "worker": Fault(kill_worker, excuse=GIVEN_UP),
    "database": Fault(restart_database, ("postgres",), GIVEN_UP),
    "broker": Fault(lose_broker, ("postgres",), waits_for_a_job=False),
    "disk": Fault(fill_disk, ("sqlite",), "disk is full"),
    "twice": Fault(submit_twice, waits_for_a_job=False),
}
