"""Label Studio's figures, from the script that installs, serves and measures it."""

import json
import os
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

from benchmarks import measures
from benchmarks.client import POLL_SECONDS, Failed, answers, require, wait_until
from benchmarks.generated import CLIPS
from benchmarks.installation import Finished
from benchmarks.measures import Figures
from benchmarks.memory import shared_fairly
from benchmarks.transfers import best

SIGN_IN_PAGE = "http://127.0.0.1:18080/user/login/"
PID_FILES = ("run/uwsgi.pid", "run/nginx.pid", "pg/postmaster.pid")


def measure_peer(script: Path, folder: Path, *, browser: bool) -> Figures:
    """The script reports neither start nor idle memory, so those are watched from outside it."""
    steps = ["load", "fill", "export", "pages", *(["browser", "long"] if browser else [])]
    began = time.time()
    # Earmark's modules must not stand in for the peer's.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = ["bash", str(script), str(folder), *steps]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:

        def wait_for(name: str) -> None:
            while not _written_since(folder / name, began):
                if process.poll() is not None:
                    raise Failed(f"{script} failed; its logs are in {folder / 'run'}.")
                time.sleep(POLL_SECONDS)

        wait_for("run/uwsgi.pid")
        start = time.perf_counter()
        wait_until(lambda: answers(SIGN_IN_PAGE), "Label Studio")
        figures = {measures.START: time.perf_counter() - start}
        # Written once the accounts are made, while the script has yet to generate its corpus.
        wait_for("run/state.json")
        pids = [int((folder / name).read_text().split()[0]) for name in PID_FILES]
        figures[measures.IDLE_MEMORY] = sum(map(shared_fairly, pids))
        output, _ = process.communicate()
    require(f"The exit status of {script}", process.returncode, 0)
    return figures | read_figures(output.splitlines())


def read_figures(lines: Iterable[str]) -> Figures:
    """The peer has no commands, so its API stands beside both of Earmark's ways. It runs on PostgreSQL."""
    figures: Figures = {}
    transfers: dict[str, list[Finished]] = {"import": [], "export": []}
    for report in (json.loads(line) for line in lines if line.startswith("{")):
        match report["name"]:
            case "load":
                for database in measures.DATABASES:
                    figures[measures.CYCLES[database, report["annotators"]]] = report["per_s"]
                    figures[measures.CLAIM_P95[database, report["annotators"]]] = report["claim"]["p95_ms"]
            case "page" if report["path"].startswith("/api/projects"):
                figures[measures.PROJECTS_PAGE] = report["median_ms"]
            case "page":
                figures[measures.CORPUS_PAGE] = figures[measures.LABELS_PAGE] = report["median_ms"]
            case "import" | "export" as name:
                transfers[name].append(Finished(report, report["seconds"], report["worker_rss_peak_mb"]))
            case "browser":
                figures[measures.PLAYABLE[report["config"]]] = report["to_media"]["median_ms"]
                if report["config"] == "audio":
                    figures[measures.SCRIPTS] = report["js_gzip_and_raw"][0] / 1000
            case "long_transcript":
                figures[measures.LONG[900]["mark"]] = report["mark"]["median_ms"]
                figures[measures.LONG[900]["open"]] = 1000 * report["open_s"]
    for export in transfers["export"]:
        require("Labelled clips that the peer exported", export.report["annotated"], CLIPS)
    for transfer in (measures.INGEST_BY_API, measures.INGEST_BY_COMMAND):
        figures |= best(transfer, *transfers["import"])
    for transfer in (measures.RELEASE_BY_API, measures.RELEASE_BY_COMMAND):
        figures |= best(transfer, *transfers["export"])
    return figures


def _written_since(path: Path, moment: float) -> bool:
    try:
        return path.stat().st_mtime > moment
    except FileNotFoundError:
        return False
