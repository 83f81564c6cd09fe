"""One kind of fault, injected again and again while people work, and the checks that follow."""

import random
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from tqdm import trange

from benchmarks.client import Failed, Member, wait_until
from benchmarks.faults.injections import Fault, job_processes
from benchmarks.faults.ledger import check_download, check_jobs, check_labels
from benchmarks.faults.load import IN_PROJECT, Load, bundle
from benchmarks.faults.site import Site
from benchmarks.generated import CLIP_SECONDS, Recording, recording

# The first is kept for the submits that are sent twice.
ANNOTATORS = 5
PAUSE_SECONDS, SECONDS_BETWEEN_JOBS = 0.4, 1
CLIPS_A_RECORDING, UTTERANCES_A_CLIP = 20, 4
LONGEST_SUBMIT_SECONDS, LONGEST_JOB_SECONDS = 0.01, 0.5


def talks(rng: random.Random, name: str, how_many: int) -> list[Recording]:
    """None is in the test split, which would have every release scored."""
    size = CLIPS_A_RECORDING * UTTERANCES_A_CLIP, CLIPS_A_RECORDING * CLIP_SECONDS
    return [recording(rng, f"{name}-{n}", *size) | {"split": "train"} for n in range(how_many)]


def open_queue(lead: Member, recordings: list[Recording], overlap: int) -> int:
    lead.wait_for_job(lead.call("POST", f"{IN_PROJECT}/ingest/", files=bundle(recordings)).json()["id"])
    return int(lead.post(f"{IN_PROJECT}/queues/", kind="summary", overlap=overlap)["id"])


def run_trial(site: Site, fault: Fault, times: int, seed: int) -> Load:
    rng = random.Random(seed)
    load = Load(open_queue(site.lead, talks(rng, "first", 100), overlap=1), PAUSE_SECONDS)
    with load.running(site.annotators[1:], seed, partial(_keep_jobs_coming, load, site.lead, seed)):
        for turn in trange(times, unit="fault", leave=False, disable=None):
            _wait_for_work_to_break(site, load, fault, rng)
            fault.inject(site, load, turn)
            _wait_for_labels(load)
            site.require_alive()
    try:
        wait_until(lambda: not _unfinished_jobs(site.lead), "the jobs to end")
    except Failed as failure:
        load.ledger.problems.append(str(failure))
    site.require_alive()
    site.lead.wait_for_job(site.lead.post(f"{IN_PROJECT}/releases/")["job"])
    load.ledger.problems += audit(site, load, fault.excuse)
    return load


def audit(site: Site, load: Load, excuse: str | None) -> Iterator[str]:
    lead = site.lead
    yield from audit_labels(lead, load)
    jobs, recordings = lead.rows(f"{IN_PROJECT}/jobs/"), lead.rows(f"{IN_PROJECT}/recordings/")
    yield from check_jobs(load.ledger, jobs, recordings, excuse)
    whole = set()
    for release in lead.rows(f"{IN_PROJECT}/releases/"):
        if release["manifest"] or release["status"] == "succeeded":
            whole.add(str(release["id"]))
            download = lead.call("GET", f"releases/{release['id']}/download/")
            yield from check_download(release["id"], download.content)
    # An erasure would not find a transcript there.
    for folder in (site.home / "releases").glob("*"):
        if folder.name not in whole:
            yield f"A part of a release was left in releases/{folder.name}."


def audit_labels(lead: Member, load: Load) -> Iterator[str]:
    stored = lead.rows(f"{IN_PROJECT}/labels/", queue=load.queue)
    return check_labels(load.ledger, stored, lead.get(f"queues/{load.queue}/"))


def _wait_for_work_to_break(site: Site, load: Load, fault: Fault, rng: random.Random) -> None:
    if fault.waits_for_a_job:
        wait_until(lambda: job_processes(site), "a job to start")
        time.sleep(rng.uniform(0, LONGEST_JOB_SECONDS))
    load.submitting.clear()
    load.submitting.wait(10 * PAUSE_SECONDS)
    time.sleep(rng.uniform(0, LONGEST_SUBMIT_SECONDS))


def _wait_for_labels(load: Load) -> None:
    wanted = len(load.ledger.receipts) + ANNOTATORS
    wait_until(lambda: len(load.ledger.receipts) >= wanted, "labelling to go on")


def _unfinished_jobs(lead: Member) -> list[Any]:
    time.sleep(0.5)
    return [job for job in lead.rows(f"{IN_PROJECT}/jobs/") if not job["finished_at"]]


def _keep_jobs_coming(load: Load, lead: Member, seed: int) -> None:
    """An ingest and a release by turns. The release is asked for all the while that it is being written."""
    rng = random.Random(seed + 1)
    for turn in count():
        if load.stopping.wait(SECONDS_BETWEEN_JOBS):
            return
        waiting = load.ask(lead, "GET", f"{IN_PROJECT}/jobs/?status=queued")
        if not waiting or waiting.json()["count"]:
            continue
        load.ingest(lead, talks(rng, f"later-{turn}", 2))
        if accepted := load.ask(lead, "POST", f"{IN_PROJECT}/releases/", json={}):
            release = accepted.json()
            load.ledger.jobs.add(release["job"])
            _watch(load, lead, release["id"])


def _watch(load: Load, lead: Member, release: int) -> None:
    for _ in range(10):
        if download := load.ask(lead, "GET", f"releases/{release}/download/"):
            load.ledger.problems += check_download(release, download.content)
            return
        time.sleep(0.2)
