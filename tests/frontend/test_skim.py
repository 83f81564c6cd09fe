"""Hover previews and live pages, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from corpus.models import Recording
from tests.cast import recording, run_jobs, silence, summary
from tests.feed import Feed
from tests.models_bench.test_previews import CHOICE, runs  # noqa: F401

# The card must be right by the time that the event has been handled, so the very next frame paints it.
HOVER = """(track, share) => {
    const { left, width } = track.getBoundingClientRect();
    track.dispatchEvent(new PointerEvent("pointermove", { clientX: left + share * width }));
    const card = document.querySelector(".skim-preview");
    return card.checkVisibility() ? card.innerText : "";
}"""


@pytest.fixture
def talk(team):
    chapters = {
        "task": "chapters",
        "annotator": "bo",
        "segments": [{"first": 0}, {"first": 10, "keyphrases": ["skies"]}],
    }
    labels = [summary("ada", [1, 12], clips=[0, 1], clip_seconds=300), chapters]
    team.upload(
        {"talk.jsonl": json.dumps(recording("talk", 3, annotations=labels)), "talk.wav": silence(900)}
    )
    return Recording.objects.get().pk


def test_a_hover_shows_the_clip_at_once_with_no_request(team, talk, browse_as):
    page = browse_as(team.reviewer.user)
    for address in ("/projects/streams/skim/", f"/projects/streams/skim/{talk}/"):
        page.goto(address, wait_until="networkidle")
        requests = []
        page.on("request", lambda request, requests=requests: requests.append(request.url))
        first, second, third = (
            page.locator(".skim-track").evaluate(HOVER, share) for share in (0.1, 0.5, 0.9)
        )
        assert re.fullmatch(r"0:00–5:00\s+Labelled by ada\s+Untitled chapter\s+Line 1 of[^.]+\.", first)
        assert re.fullmatch(r"5:00–10:00\s+Labelled by ada\s+skies\s+Line 12 of[^.]+\.", second)
        assert re.match(r"10:00–15:00\s+The longest utterances\s+skies\s+Line 20 of", third)
        # Chromium fetches the tab's icon in its own time.
        assert [url for url in requests if "favicon" not in url] == []


def test_the_keyboard_goes_from_a_thumbnail_to_the_sound(team, talk, browse_as):
    page = browse_as(team.reviewer.user)
    page.goto("/projects/streams/skim/")
    card, thumbnail = page.locator(".skim-preview"), page.get_by_role("slider", name="Preview of talk")
    thumbnail.press("ArrowRight")
    expect(card).to_contain_text("Line 12 of")
    assert "Line 12 of" in thumbnail.get_attribute("aria-valuetext")
    thumbnail.press("Escape")
    expect(card).to_be_hidden()
    thumbnail.press("Enter")
    expect(page.locator(".skim-clip[aria-current]")).to_contain_text("5:00–10:00")
    expect(page.locator(".skim-chapters span")).to_have_text(["Untitled chapter", "skies"])
    page.get_by_role("link", name="Line 12 of").press("Enter")
    page.wait_for_function("() => document.querySelector('audio').currentTime > 360.1")


def test_a_first_tap_previews_and_a_second_opens(team, talk, browse_as):
    page = browse_as(team.reviewer.user, width=390, height=800, has_touch=True)
    page.goto("/projects/streams/skim/")
    thumbnail = page.locator(".skim-track")
    thumbnail.tap()
    expect(page.locator(".skim-preview")).to_contain_text("Line 12 of")
    page.get_by_role("heading", name="Skim").tap()
    expect(page.locator(".skim-preview")).to_be_hidden()
    thumbnail.tap()
    thumbnail.tap()
    page.wait_for_url(f"**/skim/{talk}/#clip-1")


def test_open_pages_follow_a_live_recording_to_its_end(team, browse_as):
    feed, gallery, page = Feed(team), browse_as(team.reviewer.user), browse_as(team.reviewer.user)
    gallery.goto("/projects/streams/skim/")
    page.goto(f"/projects/streams/recordings/{feed.id}/")
    page.get_by_role("link", name="its skim page").click()
    feed.say(10)
    expect(page.locator("[data-part=latest]")).to_contain_text("at 10 seconds")
    feed.say(310, 610)
    expect(page.locator(".skim-clip h2")).to_have_text(["5:00–10:00", "0:00–5:00"])
    expect(gallery.locator(".skim-length")).to_have_text("10:15")
    assert "at 310 seconds" in gallery.locator(".skim-track").evaluate(HOVER, 0.7)
    feed.end()
    expect(page.locator(".skim-clip")).to_have_count(3)
    for each in (gallery, page):
        expect(each.locator(".skim-live")).to_be_hidden()


def test_on_a_phone_the_navigation_is_one_row_with_the_current_page_in_view(team, talk, browse_as):
    page = browse_as(team.lead.user, width=390, height=780)
    page.goto("/projects/streams/skim/")
    navigation = page.get_by_role("navigation", name="Main")
    expect(navigation.get_by_role("link", name="Skim")).to_be_in_viewport(ratio=1)
    assert navigation.bounding_box()["height"] < 80
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_open_gallery_takes_a_chosen_runs_extracts_as_they_come(team, runs, browse_as):  # noqa: F811
    team.lead.call("patch", CHOICE, {"extracts": runs[0].pk})
    page = browse_as(team.reviewer.user)
    page.goto("/projects/streams/skim/")
    page.get_by_role("slider", name="Preview of talk").press("ArrowRight")
    expect(page.locator(".skim-preview")).to_contain_text("The longest utterances")
    run_jobs()
    expect(page.locator(".skim-preview")).to_contain_text(f"From {runs[0].name}", timeout=30_000)
