"""Replays a stream through the API, with its skim page open in Chromium, and times previews and hovers.

    python -m benchmarks.live STREAMS.jsonl.gz [--train-on LABELLED.jsonl.gz --model NAME]

The stream is the file's median by length, sent an utterance a call with no pause but at each clip's close.
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

from playwright.sync_api import Page, sync_playwright

from benchmarks.client import Member, require, wait_until
from benchmarks.installation import Installation
from corpus.readers import read_file
from corpus.readers.bundle import bundle_line
from corpus.transcript import SPLITS, Transcript

HOVERS = 100
# A locator looks too seldom to time this.
UNTIL_SHOWN = """([count, credit]) => {
  const clips = document.querySelectorAll(".skim-clip");
  return clips.length === count && clips[0].querySelector(".badge").textContent.startsWith(credit);
}"""
PAINTED = "() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("streams", type=Path, help="a bundle. Without a run, all of it fills the project")
    parser.add_argument("--train-on", type=Path, help="a bundle with summaries, to time a run's previews")
    parser.add_argument("--model", default="ranker", help="(default: %(default)s)")
    parser.add_argument("--settings", type=json.loads, default={}, help="the model's, as JSON")
    options = parser.parse_args()
    streams = sorted(read_file(options.streams, language="en"), key=lambda each: len(each.utterances))
    stream = streams[len(streams) // 2]
    print(f"{stream.id}: {len(stream.utterances):,} utterances")

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        installation = Installation(Path(folder))
        with installation.serve("streams") as server:
            lead = server.lead
            context = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context()
            context.add_cookies(
                [
                    {"name": each.name, "value": each.value or "", "url": lead.address}
                    for each in lead.session.cookies
                ]
            )
            page = context.new_page()
            if options.train_on:
                choose_run(installation, lead, options)
            else:
                installation.run("ingest", "streams", options.streams)
            print(f"The project has {len(lead.rows('projects/streams/recordings/'))} recordings.")
            queue = f"queues/{lead.post('projects/streams/queues/', kind='summary')['id']}/"
            before = lead.get(queue)["progress"]["tasks"]
            clips = replay(lead, page, stream, f"From {options.model}" if options.train_on else "The longest")
            require("New tasks", lead.get(queue)["progress"]["tasks"] - before, clips)
            hover(page)
    print(f"Load average at the end: {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores")


def replay(lead: Member, page: Page, stream: Transcript, credit: str) -> int:
    """Gives the number of clips."""
    recording = lead.post("projects/streams/live/", key="replayed", title=stream.title)["id"]
    page.goto(f"{lead.address}/projects/streams/skim/{recording}/")
    appends, in_api, on_page, chance = [], [], [], Random(0)
    for said in stream.utterances:
        utterance = {"start": said.start_ms / 1000, "end": said.end_ms / 1000, "text": said.text}
        start = time.perf_counter()
        grown = lead.post(f"recordings/{recording}/append/", first=said.index, utterances=[utterance])
        appends.append(time.perf_counter() - start)
        if not grown["closed"]:
            continue
        path = f"recordings/{recording}/previews/?from_clip={grown['closed'][-1]}"
        wait_until(partial(has_preview, lead, path, credit), "a preview")
        in_api.append(time.perf_counter() - start)
        page.wait_for_function(UNTIL_SHOWN, arg=[len(in_api), credit], polling=20)
        on_page.append(time.perf_counter() - start)
        # Or every close would fall at one point of the page's cycle of requests.
        time.sleep(chance.random())
    last = lead.post(f"recordings/{recording}/end/")["closed"]
    wait_until(lambda: not lead.get(f"recordings/{recording}/previews/")["changing"], "the last preview")
    print(f"\n{credit}…: {len(on_page)} clips closed by an append")
    for name, seconds in {"An append": appends, "Close to API": in_api, "Close to page": on_page}.items():
        print(f"  {name:<14} median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s")
    return len(on_page) + len(last)


def has_preview(lead: Member, path: str, credit: str) -> bool:
    return bool(lead.get(path)["clips"][0]["credit"].startswith(credit))


def hover(page: Page) -> None:
    """The main thread's CPU time for a move to another clip: script, style, layout and paint."""
    page.reload(wait_until="networkidle")
    session, requests, spent = page.context.new_cdp_session(page), [], []
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.on("request", lambda request: requests.append(request.url))
    box, shown = page.locator(".skim-track").bounding_box(), ""
    assert box

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    for step in range(HOVERS):
        share, before = (0.05 + 0.37 * step) % 1, busy()
        page.mouse.move(box["x"] + 1 + (box["width"] - 2) * share, box["y"] + 20)
        page.evaluate(PAINTED)
        spent.append(1000 * (busy() - before))
        shown, earlier = page.locator(".skim-preview strong").inner_text(), shown
        require("The card shows another clip", shown != earlier, True)
    print(
        f"  A hover        median {statistics.median(spent):.1f} ms, slowest {max(spent):.1f} ms of CPU; "
        f"{len(requests)} requests in {HOVERS} hovers"
    )


def choose_run(installation: Installation, lead: Member, options: argparse.Namespace) -> None:
    """Trains on one recording of each split, since only the model's speed matters here."""
    labelled = list(read_file(options.train_on, language="en"))
    few = [
        min((each for each in labelled if each.split == split), key=lambda each: each.duration_ms)
        for split in SPLITS
    ]
    bundle = installation.folder / "few.jsonl"
    bundle.write_bytes(b"".join(map(bundle_line, few)))
    installation.run("ingest", "streams", bundle)
    release = lead.post("projects/streams/releases/")
    lead.wait_for_job(release["job"])
    run = lead.post(f"releases/{release['id']}/runs/", model=options.model, settings=options.settings)
    lead.wait_for_job(run["job"])
    lead.call("PATCH", "projects/streams/preview-runs/", json={"extracts": run["id"]})
    # A real stream's first clip leaves the model minutes to load.
    previews = f"recordings/{lead.rows('projects/streams/recordings/')[0]['id']}/previews/?source=run"
    lead.post("projects/streams/live/", key="replayed")
    wait_until(lambda: not lead.get(previews)["changing"], "the model")


if __name__ == "__main__":
    main()
