"""How long an annotator waits for the workbench, in Chromium."""

import random
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks import long_recording
from benchmarks.client import Member, require
from benchmarks.generated import ABSTRACT, CLIP_SECONDS, recording, write_bundle
from benchmarks.installation import Installation
from benchmarks.measures import LONG, PLAYABLE, SCRIPTS, Figures

SUBMITS = 12
LONG_SECONDS = 4800
SOUND = ["-f", "lavfi", "-i", "sine=frequency=330", "-b:a", "64k"]
PICTURE = ["-f", "lavfi", "-i", "testsrc=size=320x180:rate=10"]
H264 = ["-preset", "ultrafast", "-pix_fmt", "yuv420p", "-movflags", "+faststart"]
MEDIA = {"audio": ("mp3", SOUND), "video": ("mp4", [*PICTURE, *SOUND, *H264])}

# A player that failed is ready too, so the media element is asked as well.
UNTIL_PLAYABLE = """async () => {
  const { dataset } = document.querySelector("[data-part=workbench]");
  const [submitted, start] = [dataset.assignment, performance.now()];
  document.querySelector("[data-part=submit]").click();
  while (performance.now() - start < 25_000) {
    await new Promise(requestAnimationFrame);
    const playable = document.querySelector("[data-part=player] :is(audio, video)")?.readyState >= 3;
    if (dataset.assignment !== submitted && dataset.ready === "true" && playable)
      return performance.now() - start;
  }
  throw new Error("The next clip never became playable.");
}"""
SCRIPT_BYTES = """() => performance.getEntriesByType("resource")
  .filter((each) => new URL(each.name).pathname.endsWith(".js"))
  .reduce((sum, each) => sum + each.encodedBodySize, 0)"""


def until_playable(earmark: Installation, lead: Member, kind: str, seed: int) -> Figures:
    """Each clip is a recording of its own, so that each has media to fetch, as the peer's do."""
    rng, (ending, options) = random.Random(seed), MEDIA[kind]
    media = _encode(earmark.folder / f"{kind}.{ending}", options, CLIP_SECONDS)
    clips = [recording(rng, f"clip-{n}") | {"media": media.name} for n in range(SUBMITS + 8)]
    bundle = write_bundle(earmark.folder / f"{kind}.jsonl", clips)
    waits, figures = [], {}
    with _workbench(earmark, lead, bundle, media, "summary") as (page, url):
        page.goto(url)
        page.locator("[data-ready=true]").wait_for()
        page.wait_for_timeout(3000)
        if kind == "audio":
            figures[SCRIPTS] = page.evaluate(SCRIPT_BYTES) / 1000
        for _ in range(SUBMITS):
            page.locator("[role=option] .utterance-text").nth(2).click()
            page.get_by_label("Abstract").fill(ABSTRACT)
            page.wait_for_timeout(500)
            waits.append(page.evaluate(UNTIL_PLAYABLE))
            page.wait_for_timeout(500)
    require("Labels stored", len(lead.rows(f"projects/{kind}/labels/")), SUBMITS)
    return figures | {PLAYABLE[kind]: statistics.median(waits)}


def until_marked(earmark: Installation, lead: Member, utterances: int, seed: int) -> Figures:
    name = f"long-{utterances}"
    clip = _encode(earmark.folder / f"{name}-clip.mp3", SOUND, CLIP_SECONDS)
    looped = ["-stream_loop", "-1", "-i", str(clip), "-c", "copy"]
    media = _encode(earmark.folder / f"{name}.mp3", looped, LONG_SECONDS)
    long = recording(random.Random(seed), name, utterances, LONG_SECONDS)
    bundle = write_bundle(earmark.folder / f"{name}.jsonl", [long])
    with _workbench(earmark, lead, bundle, media, "paragraphs") as (page, url):
        figures = long_recording.measure(page, url, utterances)
    return {LONG[utterances][name]: figure for name, figure in figures.items()}


def _encode(path: Path, options: list[str], seconds: int) -> Path:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *options, "-t", str(seconds), path], check=True)
    return path


@contextmanager
def _workbench(
    earmark: Installation, lead: Member, bundle: Path, media: Path, kind: str
) -> Iterator[tuple[Page, str]]:
    """A signed-in page and the workbench's address, on a new project that is named after the bundle."""
    project = lead.post("projects/", name=bundle.stem)["slug"]
    earmark.run("ingest", project, bundle, media)
    annotator = lead.add_annotator(project, f"{project}-annotator")
    queue = lead.post(f"projects/{project}/queues/", kind=kind)["id"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        cookies = annotator.session.cookies.items()
        context.add_cookies([{"name": name, "value": value, "url": lead.address} for name, value in cookies])
        # The peer's browser has a route like this, and any route turns the HTTP cache off.
        context.route("https://**", lambda route: route.abort())
        yield context.new_page(), f"{lead.address}/queues/{queue}/work/"
