"""Earmark's measures, in the order that the peer's are taken."""

import sys
import tempfile
import time
from collections.abc import Collection
from pathlib import Path

from benchmarks import measures, transfers, workbench
from benchmarks.generated import corpus, write_bundle
from benchmarks.installation import Installation
from benchmarks.labelling import race
from benchmarks.measures import Figures
from benchmarks.memory import shared_fairly
from benchmarks.transfers import best

STEPS = ("ingest", "load", "release")
PROJECT = "clips"
# The worker starts after the web server, and must be counted in the idle memory.
SETTLE_SECONDS = 5


def announce(step: str) -> None:
    print(f"{time.strftime('%T')} {step}", file=sys.stderr, flush=True)


def measure_earmark(steps: Collection[str], seed: int, *, browser: bool) -> Figures:
    with tempfile.TemporaryDirectory(prefix="earmark-bench-") as scratch:
        folder = Path(scratch)
        earmark = Installation(folder)
        announce("Earmark: start")
        with earmark.serve(PROJECT) as server:
            lead = server.lead
            annotators = [lead.add_annotator(PROJECT, f"annotator-{n}") for n in range(max(measures.CYCLES))]
            time.sleep(SETTLE_SECONDS)
            figures = {measures.START: server.start_seconds, measures.IDLE_MEMORY: shared_fairly(server.pid)}

            if "ingest" in steps or "load" in steps:
                announce("Earmark: ingest")
                bundle = write_bundle(folder / "clips.jsonl", corpus(seed))
                figures |= best(measures.INGEST_BY_API, transfers.ingest_by_api(server, PROJECT, bundle))
                by_command = transfers.ingest_by_command(earmark, "by-command", bundle)
                figures |= best(measures.INGEST_BY_COMMAND, by_command)
            if "load" in steps:
                for count in measures.CYCLES:
                    announce(f"Earmark: claim and submit, {count} at once")
                    figures |= race(lead, PROJECT, annotators[:count])
            if "release" in steps:
                announce("Earmark: release")
                full = lead.post("projects/", name="labelled")["slug"]
                labelled = write_bundle(folder / "labelled.jsonl", corpus(seed, labelled=True))
                transfers.ingest_by_api(server, full, labelled)
                tries = [transfers.release_by_api(server, full) for _ in range(2)]
                figures |= best(measures.RELEASE_BY_API, *tries)
                tries = [transfers.release_by_command(earmark, full, folder / f"out-{n}") for n in range(2)]
                figures |= best(measures.RELEASE_BY_COMMAND, *tries)
            if browser:
                announce("Earmark: the workbench")
                for kind in measures.PLAYABLE:
                    figures |= workbench.until_playable(earmark, lead, kind, seed)
                for utterances in measures.LONG:
                    figures |= workbench.until_marked(earmark, lead, utterances, seed)
    return figures
