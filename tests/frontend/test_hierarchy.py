"""The browser of hierarchical summaries, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from annotation.hierarchies.levels import Item, Levels
from annotation.hierarchies.stored import store_hierarchy
from tests.cast import silence

SAID = [
    "Good morning, everyone.",
    "The solar cell charges slowly.",
    "Who wants coffee?",
    "Solar cells cost more than batteries.",
    "Rubber buttons feel soft.",
    "They come in (bright) yellow.",
]
LEVELS = Levels(
    long=[
        Item("A solar cell is slow to charge.", [1]),
        Item("Who wants coffee?", [2], verbatim=True),
        Item("Solar cells cost more.", [3]),
        Item("The buttons are soft yellow rubber.", [4, 5]),
    ],
    medium=[
        Item("The cell is slow.", [1], [0]),
        Item("Cells are dear.", [3], [2]),
        Item("Buttons are rubber.", [4, 5], [3]),
    ],
    short=[Item("Solar cells have drawbacks.", [1, 3], [0, 1]), Item("The buttons are soft.", [4, 5], [2])],
)
LIT = """name => [...CSS.highlights.get(name)].map(
    (lit) => lit.startContainer.data.slice(lit.startOffset, lit.endOffset)
)"""


@pytest.fixture
def talk(team):
    utterances = [{"start": 5 * at, "end": 5 * at + 1, "text": text} for at, text in enumerate(SAID)]
    team.upload({"talk.jsonl": json.dumps({"id": "talk", "utterances": utterances}), "talk.wav": silence(30)})
    return team.project.recordings.get()


def address(talk):
    return f"/projects/streams/recordings/{talk.pk}/hierarchy/"


def column(page, name):
    return page.locator(f"[data-part={name}] .hierarchy-text")


def sources(page):
    return page.locator(".utterance[aria-selected=true] .utterance-text")


def test_a_short_item_drills_down_to_playing_audio(team, talk, browse_as):
    store_hierarchy(talk, LEVELS, "a-model")
    page = browse_as(team.reviewer.user)
    page.goto(f"/projects/streams/skim/{talk.pk}/")
    page.get_by_role("link", name="Summary").click()
    column(page, "short").nth(1).click()
    expect(column(page, "medium")).to_have_text(["Buttons are rubber."])
    column(page, "short").first.click()
    expect(column(page, "long")).to_have_text(["A solar cell is slow to charge.", "Solar cells cost more."])
    expect(sources(page)).to_have_text([SAID[1], SAID[3]])
    assert sorted(page.evaluate(LIT, "shared")) == [
        "Cells",
        *["Solar cells"] * 3,
        "cell",
        *["solar cell"] * 2,
    ]

    # Its sound skips the coffee, and stops after the last source.
    page.evaluate("""() => {
        const audio = document.querySelector("audio");
        window.jumps = new Set();
        audio.onseeked = () => jumps.add(Math.floor(audio.currentTime / 5));
    }""")
    page.get_by_role("button", name="Listen").click()
    page.wait_for_function(
        "() => { const it = document.querySelector('audio'); return it.paused && it.currentTime >= 16 }"
    )
    assert page.evaluate("[...jumps]") == [1, 3]

    column(page, "medium").nth(1).click()
    expect(column(page, "long")).to_have_text(["Solar cells cost more."])
    column(page, "long").click()
    expect(sources(page)).to_have_text([SAID[3]])
    sources(page).click()
    page.wait_for_function(
        "() => { const it = document.querySelector('audio'); return !it.paused && it.currentTime > 15.1 }"
    )


def test_search_keys_timeline_and_links_reach_any_item(team, talk, browse_as):
    store_hierarchy(talk, LEVELS, "a-model")
    page = browse_as(team.reviewer.user)
    page.goto(address(talk))
    page.locator("a[data-item=short-0]").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("a[data-item=long-3]")).to_be_focused()
    link = page.url

    page.locator("[data-lane=long] [data-item=long-1] span").click()
    expect(page.locator("[data-part=medium]")).to_have_text("The Medium level leaves this out.")
    search = page.get_by_role("searchbox")
    search.fill("YELLOW")
    expect(page.locator("[data-part=found] .hierarchy-note")).to_have_text(["Long", "Transcript"])
    search.fill("(bright")
    column(page, "found").click()
    expect(page.locator(".utterance.cursor")).to_contain_text(SAID[5])
    assert page.evaluate(LIT, "found") == ["(bright"] * 2

    store_hierarchy(talk, Levels(LEVELS.long[:1], [], []), "another")
    page = browse_as(team.researcher.user)
    page.goto(link)
    expect(page.get_by_text("This is an earlier summary.")).to_be_visible()
    expect(page.locator(".hierarchy-items [aria-current=true] .hierarchy-text")).to_have_text(
        ["The buttons are soft.", "Buttons are rubber.", "The buttons are soft yellow rubber."]
    )


def test_the_page_starts_the_job_and_opens_its_summary(team, talk, browse_as):
    page = browse_as(team.lead.user)
    page.goto(address(talk))
    page.get_by_role("button", name="Summarize this recording").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    assert team.project.jobs.get(name="hierarchy").arguments["recordings"] == [talk.pk]
    store_hierarchy(talk, LEVELS, "a-model")
    expect(column(page, "short")).to_have_count(2)
