"""Each command, as a process of its own."""

import os
import subprocess
import time
from pathlib import Path

from benchmarks.client import Failed, require
from benchmarks.installation import Installation, installed
from benchmarks.memory import PeakMemory
from benchmarks.scale.project import SLUG
from benchmarks.scale.timings import Plan, Timing
from benchmarks.steps import announce
from earmark.cli import COMMANDS

INGEST = "ingest {project} {bundle}"
RELEASE = "release {project} --out {folder}/release"
BACKUP = "backup --out {folder}/backup.zip"
RESTORE = "restore {folder}/backup.zip"
LINES = (
    "user newcomer --project {project} --role annotator",
    "convert {bundle}",
    "select {project} --keywords garlic --min-words 333",
    "agreement {project} --task summary",
    RELEASE,
    "verify {folder}/release",
    "diff {folder}/release {folder}/release",
    "export {project} --out {folder}/project.jsonl",
    "export {project} --out {folder}/labels.csv",
    "score longest {folder}/release",
    "predict longest {bundle}",
    "queue {project} --task summary",
    "doctor",
    BACKUP,
    RESTORE,
)
# The first three run until they are stopped. The rest take their time from a model, and are timed with it.
ELSEWHERE = {"demo", "serve", "worker", "train", "transcribe", "cascade", "heuristic"}


def time_ingest(earmark: Installation, plan: Plan, bundle: Path) -> dict[str, Timing]:
    untimed = set(COMMANDS) - ELSEWHERE - {line.split()[0] for line in (INGEST, *LINES)}
    require(f"Commands that have no line in {__name__}", sorted(untimed), [])
    return {f"earmark {INGEST}": _time(earmark, plan, INGEST, bundle)}


def time_others(earmark: Installation, plan: Plan, bundle: Path) -> dict[str, Timing]:
    """Routes need the release, and a restore needs the backup, whatever was asked for."""
    asked = {line for line in LINES if plan.only.search(f"earmark {line}")}
    needed = asked | {RELEASE} | ({BACKUP} if RESTORE in asked else set())
    timings = {}
    for line in sorted(needed, key=LINES.index):
        if line == RESTORE:
            with installed(plan.database) as empty:
                timings[f"earmark {line}"] = _time(empty, plan, line, bundle)
        else:
            timings[f"earmark {line}"] = _time(earmark, plan, line, bundle)
    return timings


def _time(earmark: Installation, plan: Plan, line: str, bundle: Path) -> Timing:
    arguments = [word.format(project=SLUG, bundle=bundle, folder=bundle.parent) for word in line.split()]
    start = time.perf_counter()
    # The system's own figure for the peak would count this process's memory, from before the exec.
    with earmark.start(*arguments, output=subprocess.DEVNULL) as process, PeakMemory(process.pid) as peak:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if plan.cpu else time.perf_counter() - start
    # With no worker running, the doctor has something to report.
    if status and line != "doctor":
        raise Failed(f"`earmark {line}` failed.")
    announce(f"earmark {line}: {1000 * seconds:,.0f} ms")
    return Timing(1000 * seconds, peak.megabytes)
