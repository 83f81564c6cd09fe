"""How quickly the paragraph editor opens a long recording and marks a boundary, timed as the peer is."""

import statistics
import time
from collections.abc import Iterable

from playwright.sync_api import Page

from benchmarks.client import require

MARKS, MANY_SEGMENTS = 20, 300
PAUSE_MS = 400

# A locator would look only every half second, which is too coarse for a wait of under one.
UNTIL_OPEN = """async (last) => {
  while (!document.querySelector(`[role=option][data-index="${last}"]`)) {
    if (performance.now() > 25_000) throw new Error("The recording never opened.");
    await new Promise(requestAnimationFrame);
  }
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
}"""
UNTIL_PAINTED = """async (index) => {
  const start = performance.now();
  document.querySelector(`[role=option] > [data-cut="${index}"]`).click();
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""
# Each paragraph takes the first word of its first utterance as a keyphrase.
LABEL = """(firsts) => {
  const list = document.querySelector(".transcript-list");
  for (const first of firsts) {
    list.querySelector(`[role=option] > [data-cut="${first}"]`).click();
    for (const key of ["w", "Enter"])
      list.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
}"""


def measure(page: Page, url: str, utterances: int) -> dict[str, float]:
    """Milliseconds, with medians for the marks. The page's annotator has a fresh recording waiting at `url`.

    `open` runs from asking for the page, and includes the claim. The figures that end in `_of_many` are taken
    with 300 or more paragraphs already made, nearly all with a keyphrase.
    """
    figures = {"open": _open(page, url, utterances)}
    page.wait_for_timeout(3000)
    # The peer marks every tenth utterance from the top.
    figures["mark"] = _mark(page, range(10, 10 * MARKS + 1, 10))

    step = utterances // MANY_SEGMENTS
    taken = set(range(0, 10 * MARKS + 1, 10))
    firsts = [first for first in range(step, utterances, step) if first not in taken]
    page.evaluate(LABEL, firsts)
    page.locator("[data-part=saved][data-place=server]").wait_for()
    figures["open_of_many"] = _open(page, url, utterances)
    page.wait_for_timeout(3000)
    free = [index for index in range(utterances // 2, utterances) if index % step and index not in taken]
    figures["mark_of_many"] = _mark(page, free[: 10 * MARKS : 10])
    require("Paragraphs made", page.locator(".segments-heading").count(), len(taken) + len(firsts) + MARKS)
    return figures


def _open(page: Page, url: str, utterances: int) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.evaluate(UNTIL_OPEN, utterances - 1)
    return 1000 * (time.perf_counter() - start)


def _mark(page: Page, indices: Iterable[int]) -> float:
    waits: list[float] = []
    for index in indices:
        # As for a person, the row is in view before the click, so that the change has to be painted.
        page.locator(f'[role=option][data-index="{index}"]').evaluate(
            "row => row.scrollIntoView({ block: 'center', behavior: 'instant' })"
        )
        page.wait_for_timeout(PAUSE_MS)
        waits.append(page.evaluate(UNTIL_PAINTED, index))
    return statistics.median(waits)
