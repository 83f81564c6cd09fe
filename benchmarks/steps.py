"""Earmark's side of the comparison."""

import statistics
import sys
import time
from collections.abc import Collection

from benchmarks import measures, transfers, workbench
from benchmarks.client import PATIENCE_SECONDS, Member, require
from benchmarks.generated import corpus, write_bundle
from benchmarks.installation import Installation, Server, installed
from benchmarks.labelling import race
from benchmarks.measures import POSTGRES, SQLITE, Figures
from benchmarks.memory import shared_fairly
from benchmarks.transfers import best

STEPS = ("ingest", "load", "release", "pages", "postgres")
PROJECT, LABELLED = "clips", "labelled"
# The worker starts after the web server, and must be counted in the idle memory.
SETTLE_SECONDS = 5
PAGE_VIEWS = 20
PAGES = {
    measures.PROJECTS_PAGE: "/projects/",
    measures.CORPUS_PAGE: f"/projects/{LABELLED}/recordings/",
    measures.LABELS_PAGE: f"/api/v1/projects/{LABELLED}/labels/?page_size=30",
}


def announce(step: str) -> None:
    print(f"{time.strftime('%T')} {step}", file=sys.stderr, flush=True)


def measure_earmark(steps: Collection[str], seed: int, load_seconds: float, *, browser: bool) -> Figures:
    announce("Earmark: start")
    with installed(SQLITE) as earmark, earmark.serve(PROJECT) as server:
        annotators = _sign_up(server.lead)
        time.sleep(SETTLE_SECONDS)
        figures = {measures.START: server.start_seconds, measures.IDLE_MEMORY: shared_fairly(server.pid)}
        if "ingest" in steps or "load" in steps:
            figures |= _ingest(earmark, server, seed)
        if "load" in steps:
            figures |= _load(server.lead, annotators, SQLITE, load_seconds)
        if "release" in steps or "pages" in steps:
            server.lead.post("projects/", name=LABELLED)
            labelled = write_bundle(earmark.folder / "labelled.jsonl", corpus(seed, labelled=True))
            transfers.ingest_by_api(server, LABELLED, labelled)
        if "release" in steps:
            figures |= _release(earmark, server)
        if "pages" in steps:
            announce("Earmark: a lead's pages")
            figures |= {measure: _median_ms(server.lead, path) for measure, path in PAGES.items()}
        if browser:
            figures |= _workbench(earmark, server.lead, seed)
    if "postgres" in steps:
        announce("Earmark: start on PostgreSQL")
        with installed(POSTGRES) as earmark, earmark.serve(PROJECT) as server:
            bundle = write_bundle(earmark.folder / "clips.jsonl", corpus(seed))
            transfers.ingest_by_api(server, PROJECT, bundle)
            figures |= _load(server.lead, _sign_up(server.lead), POSTGRES, load_seconds)
    return figures


def _sign_up(lead: Member) -> list[Member]:
    return [lead.add_annotator(PROJECT, f"annotator-{n}") for n in range(max(measures.CROWDS))]


def _ingest(earmark: Installation, server: Server, seed: int) -> Figures:
    announce("Earmark: ingest")
    bundle = write_bundle(earmark.folder / "clips.jsonl", corpus(seed))
    by_api = transfers.ingest_by_api(server, PROJECT, bundle)
    by_command = transfers.ingest_by_command(earmark, "by-command", bundle)
    return best(measures.INGEST_BY_API, by_api) | best(measures.INGEST_BY_COMMAND, by_command)


def _load(lead: Member, annotators: list[Member], database: str, seconds: float) -> Figures:
    figures: Figures = {}
    for count in measures.CROWDS:
        announce(f"Earmark: claim and submit, {count} at once")
        figures |= race(lead, PROJECT, annotators[:count], database, seconds)
    return figures


def _release(earmark: Installation, server: Server) -> Figures:
    announce("Earmark: release")
    by_api = [transfers.release_by_api(server, LABELLED, earmark.folder / f"{out}.zip") for out in "ab"]
    by_command = [transfers.release_by_command(earmark, LABELLED, earmark.folder / out) for out in "ab"]
    return best(measures.RELEASE_BY_API, *by_api) | best(measures.RELEASE_BY_COMMAND, *by_command)


def _median_ms(lead: Member, path: str) -> float:
    waits = []
    for _ in range(PAGE_VIEWS):
        start = time.perf_counter()
        response = lead.session.get(lead.address + path, allow_redirects=False, timeout=PATIENCE_SECONDS)
        waits.append(time.perf_counter() - start)
        require(f"The status of {path}", response.status_code, 200)
    return 1000 * statistics.median(waits)


def _workbench(earmark: Installation, lead: Member, seed: int) -> Figures:
    announce("Earmark: the workbench")
    figures: Figures = {}
    for kind in measures.PLAYABLE:
        figures |= workbench.until_playable(earmark, lead, kind, seed)
    for utterances in measures.LONG:
        figures |= workbench.until_marked(earmark, lead, utterances, seed)
    return figures
