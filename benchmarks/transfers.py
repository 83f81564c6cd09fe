"""The corpus going in and the release coming out, by API and by command."""

import time
import zipfile
from contextlib import suppress
from pathlib import Path

from benchmarks.client import Failed, Member, require, wait_until
from benchmarks.generated import CLIPS
from benchmarks.installation import Finished, Installation, Server
from benchmarks.measures import Figures, Transfer
from benchmarks.memory import PeakMemory


def best(transfer: Transfer, *tries: Finished) -> Figures:
    fastest = min(tries, key=lambda each: each.seconds)
    return {transfer.seconds: fastest.seconds, transfer.memory: fastest.megabytes}


def ingest_by_api(server: Server, project: str, bundle: Path) -> Finished:
    """From the upload's first byte until the job is seen to have finished."""
    files = {"files": (bundle.name, bundle.read_bytes())}
    with PeakMemory(server.pid) as peak:
        start = time.perf_counter()
        job = server.lead.call("POST", f"projects/{project}/ingest/", files=files).json()
        report = server.lead.wait_for_job(job["id"])
        seconds = time.perf_counter() - start
    require("Clips ingested", report["clips"], CLIPS)
    return Finished(report, seconds, peak.megabytes)


def ingest_by_command(earmark: Installation, project: str, bundle: Path) -> Finished:
    finished = earmark.run("ingest", project, bundle)
    require("Clips ingested", finished.report["clips"], CLIPS)
    return finished


def release_by_api(server: Server, project: str, out: Path) -> Finished:
    """From the request until the zip file's last byte is in `out`."""
    with PeakMemory(server.pid) as peak:
        start = time.perf_counter()
        release = server.lead.post(f"projects/{project}/releases/")
        report = server.lead.wait_for_job(release["job"])
        download = server.lead.call("GET", f"releases/{release['id']}/download/", stream=True)
        with out.open("wb") as file:
            file.writelines(download.iter_content(2**20))
        seconds = time.perf_counter() - start
    _stop_scoring(server.lead, project)
    with zipfile.ZipFile(out) as archive:
        rows = sum(
            archive.read(name).count(b"\n")
            for name in archive.namelist()
            if "/summaries/" in name and name.endswith(".jsonl")
        )
    require("Labelled clips released", rows, CLIPS)
    return Finished(report, seconds, peak.megabytes)


def release_by_command(earmark: Installation, project: str, out: Path) -> Finished:
    finished = earmark.run("release", project, "--out", out)
    require("Labelled clips released", sum(finished.report["rows"]["summaries"].values()), CLIPS)
    return finished


def _stop_scoring(lead: Member, project: str) -> None:
    """A release starts the scoring of the baselines, which would slow the next measure."""
    jobs = f"projects/{project}/jobs/"
    for job in lead.rows(jobs):
        # A job that has ended already refuses.
        with suppress(Failed):
            lead.call("POST", f"jobs/{job['id']}/cancel/")
    wait_until(lambda: all(job["finished_at"] for job in lead.rows(jobs)), "the scoring to stop")
