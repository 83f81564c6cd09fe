"""Labelling summaries, and moving through a queue."""

import gzip
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import frontend
from annotation.kinds.registry import DATASET_KINDS, JUDGING_KINDS
from annotation.models import GuidelinesRead, Label
from annotation.queues import QueueChanges, change_queue
from frontend.templatetags.modules import preload_modules


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_queue_is_labelled_by_keyboard_alone(bench):
    page = bench.start()
    press(page, "x", "ArrowDown", "j", "j", "x", "k", "x", "x", "a")
    # It holds every letter that is a shortcut.
    page.keyboard.type(f"xjkcsgbf? {bench.ABSTRACT}")
    press(page, "Control+Enter")
    bench.expect_clip(1)
    press(page, "c", "Control+Enter")
    bench.expect_clip(2)
    press(page, "s", "ArrowDown", "Tab")
    page.keyboard.type("Out of step")
    press(page, "Enter")

    expect(page.get_by_role("heading", name="All done for now")).to_be_focused()
    expect(page.get_by_role("link", name="2 today")).to_be_visible()
    assert bench.labels() == [
        {"extract": [0, 3], "abstract": f"xjkcsgbf? {bench.ABSTRACT}"},
        {"chitchat": True},
    ]
    skipped = bench.assignment(2)
    assert (skipped.status, skipped.skip_reason, skipped.skip_note) == (
        "skipped",
        "transcript",
        "Out of step",
    )


def test_keys_rest_while_an_input_method_composes(bench):
    page = bench.start()
    abstract = page.get_by_label("Abstract")
    abstract.focus()
    abstract.dispatch_event("keydown", {"key": "Escape", "isComposing": True})
    expect(abstract).to_be_focused()
    press(page, "Escape")
    expect(page.get_by_role("listbox")).to_be_focused()


def test_rules_are_shown_live_and_block_a_submit(bench):
    page = bench.start(rules={"min_abstract_characters": 10, "advised_min_words": 5, "advised_max_words": 8})
    bench.write("  ab \n\n 😀😀 ")
    expect(page.locator("[data-part=characters]")).to_have_text("5 / 10")
    bench.submit()
    expect(page.locator(".summary .error")).to_have_text(
        ["Pick at least 1 utterance.", "Write 5 more characters."]
    )
    assert bench.labels() == []

    for index, words, tone in [
        (1, "4 words", "badge "),
        (2, "8 words", "badge ok"),
        (3, "12 words", "badge warn"),
    ]:
        bench.pick(index)
        expect(page.locator("[data-part=words]")).to_have_text(words)
        expect(page.locator("[data-part=words]")).to_have_class(tone)
    bench.write("ab 😀😀 four")
    bench.submit()
    bench.expect_clip(1)
    assert bench.labels() == [{"extract": [1, 2, 3], "abstract": "ab 😀😀 four"}]


def test_a_rule_that_changed_meanwhile_is_shown_at_its_field(bench):
    page = bench.start()
    change_queue(bench.queue, QueueChanges(rules={"min_abstract_characters": 500}))
    bench.pick(1)
    bench.write(bench.ABSTRACT)
    bench.submit()
    expect(page.locator("#abstract-error")).to_contain_text("at least 500 characters")
    expect(page.get_by_label("Abstract")).to_be_focused()
    bench.expect_kept("Saved")


def test_undo_and_redo_cover_picks_typing_and_chitchat(bench):
    page = bench.start()
    bench.pick(4)
    bench.write("Some words")
    page.get_by_role("button", name="Chit-chat").click()
    bench.expect_work([4], "Some words")

    press(page, "Control+z")
    expect(page.get_by_role("button", name="Chit-chat", pressed=False)).to_be_visible()
    press(page, "Control+z")
    bench.expect_work([4], "")
    page.get_by_role("button", name="Undo").click()
    bench.expect_work([], "")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    press(page, "Control+Shift+z", "Control+y")
    bench.expect_work([4], "Some words")
    page.get_by_role("button", name="Unpick 0:08").click()
    bench.expect_work([], "Some words")
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()


def test_a_submitted_label_can_be_corrected(bench):
    page = bench.start()
    bench.pick(1)
    bench.write(bench.ABSTRACT)
    bench.submit()
    page.get_by_role("link", name="Correct it").click()
    expect(page.get_by_text("Correcting your label")).to_be_visible()
    bench.expect_work([1], bench.ABSTRACT)
    bench.pick(5)
    bench.submit()

    expect(page.get_by_role("heading", name="Your correction is saved")).to_be_visible()
    assert [label["extract"] for label in bench.labels()] == [[1], [1, 5]]
    assert Label.objects.get(current=True).revision == 2
    page.get_by_role("link", name="Go on labelling").click()
    bench.expect_clip(1)


def test_markup_and_emoji_stay_text(bench):
    text = "<img src=x onerror=alert(1)> &amp; 👩‍👩‍👧 日本語 <b>bold</b>"
    bench.utterances[0] |= {
        "text": text,
        "speaker": "<u>A</u>",
        "words": [{"start": 0, "end": 2, "text": "<b>bold</b>"}],
    }
    page = bench.start()
    bench.pick(0)
    bench.write(f"{text} {bench.ABSTRACT}")

    expect(page.locator(".word.spoken")).to_have_text("<b>bold</b>")
    bench.expect_work([0], f"{text} {bench.ABSTRACT}")
    expect(page.get_by_role("list", name="Picked utterances")).to_contain_text(text)
    expect(page.get_by_role("heading", name="A <i>talk</i>")).to_be_visible()
    expect(page.locator("main :is(img, b, u, i)")).to_have_count(0)
    bench.submit()
    bench.expect_clip(1)
    assert bench.labels() == [{"extract": [0], "abstract": f"{text} {bench.ABSTRACT}"}]


def test_the_next_clip_is_fetched_ahead(bench):
    page = bench.start()
    page.wait_for_load_state("networkidle")
    page.route("**/claim/", lambda route: route.abort())
    press(page, "c", "Control+Enter")
    bench.expect_clip(1)


def test_leaving_hands_back_the_clip_fetched_ahead(bench):
    page = bench.start()
    page.wait_for_load_state("networkidle")
    assert bench.assignment(1).status == "open"
    page.get_by_role("link", name="Earmark home").click()
    bench.wait_until(lambda: bench.assignment(1).status == "lapsed")
    assert bench.assignment(0).status == "open"


def test_what_came_before_is_shown_but_cannot_be_picked(bench):
    page = bench.start()
    expect(page.get_by_role("button", name="What came before")).to_be_hidden()
    press(page, "c", "Control+Enter")
    bench.expect_clip(1)
    press(page, "b")
    before = page.get_by_role("group", name="Before this clip").locator(".utterance-text")
    expect(before).to_have_text([f"This is line {n}." for n in range(5, 10)])
    before.last.click()
    bench.expect_work([], "")
    press(page, "b")
    expect(before).to_have_count(0)


def test_guidelines_and_keys_open_and_a_change_is_flagged(bench):
    page = bench.start()
    press(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Pick or unpick")
    press(page, "x", "Escape", "g", "Escape")
    bench.expect_work([], "")
    expect(page.get_by_role("button", name="Guidelines", exact=True)).to_be_visible()
    bench.wait_until(GuidelinesRead.objects.exists)

    change_queue(bench.queue, QueueChanges(guidelines="Pick *few* lines."))
    page.reload()
    expect(page.get_by_role("dialog", name="Guidelines").locator(".added em")).to_have_text("few")


def test_a_paused_queue_says_so(bench):
    bench.start()
    change_queue(bench.queue, QueueChanges(paused=True))
    page = bench.browse_as(bench.colleague())
    page.goto(bench.path)
    expect(page.get_by_role("heading", name="This queue is paused")).to_be_visible()


@pytest.mark.parametrize(("width", "height", "rows"), [(1440, 900, 20), (1366, 768, 18)])
def test_the_work_fits_on_a_laptop(bench, width, height, rows):
    bench.utterances = [{"start": n / 2, "end": n / 2 + 0.5, "text": f"Line {n}."} for n in range(40)]
    page = bench.start(width=width, height=height)
    bench.pick(0)
    picks = page.get_by_role("list", name="Picked utterances")
    for part in (
        bench.row(rows - 1),
        picks,
        page.get_by_label("Abstract"),
        page.get_by_role("button", name="Submit"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_a_narrow_window_needs_no_sideways_scrolling(bench):
    page = bench.start(width=360, height=700)
    expect(page.get_by_role("button", name="Submit")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("kinds", [DATASET_KINDS, JUDGING_KINDS], ids=["labelling", "judging"])
def test_the_javascript_of_an_annotators_or_a_judges_kinds_together_is_under_60_kb_gzipped(kinds):
    loaded = preload_modules("js/workbench/main.js", *(f"js/kinds/{name}.js" for name in kinds))
    scripts = [Path(frontend.__file__).parent / path for path in re.findall(r'href="/([^"]+)"', loaded)]
    assert 30_000 < sum(len(gzip.compress(script.read_bytes())) for script in scripts) < 60_000
