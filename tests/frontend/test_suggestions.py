"""A lead turns suggestions on, and an annotator accepts and dismisses them."""

from playwright.sync_api import expect

from annotation.models import Label
from models_bench.keyphrase.baselines import USUAL_WORDS
from models_bench.suggestions.choice import SuggestionSettings, set_suggestions
from tests.cast import run_jobs
from workspace.models import Role
from workspace.people import add_member


def test_an_extract_is_accepted_or_dismissed_with_one_key(bench, browse_as):
    for each in bench.utterances:
        each["text"] += " And more."
    page = bench.start(media=None, rules={"advised_min_words": 12})
    lead = browse_as(add_member(bench.project, "lee", Role.LEAD).user)
    lead.goto(f"/projects/talks/queues/{bench.queue.pk}/")
    lead.get_by_role("link", name="Suggestions").click()
    lead.get_by_label("Extracts from").select_option('"lead"')
    lead.get_by_label("Control share").fill("5")
    lead.get_by_role("button", name="Save").click()
    expect(lead.get_by_text("Waiting for a worker")).to_be_visible()
    run_jobs()
    expect(lead.get_by_text("From lead")).to_be_visible()

    bar = bench.open(page).get_by_role("region", name="Suggestion")
    expect(bar).to_contain_text("2 marked utterances, 12 words")
    for index in (1, 0):
        page.keyboard.press("v")
        row = page.locator(f'.suggested[data-index="{index}"]')
        expect(page.get_by_role("listbox")).to_have_attribute(
            "aria-activedescendant", row.get_attribute("id")
        )
    bench.expect_work([], "")
    page.keyboard.press("y")
    bench.expect_work([0, 1], "")
    page.keyboard.press("Control+z")
    expect(page.locator(".suggested")).to_have_count(2)
    page.keyboard.press("y")
    bench.write(bench.ABSTRACT)
    bench.submit()

    bench.expect_clip(1)
    expect(page.locator(".suggested")).to_have_count(2)
    page.keyboard.press("d")
    expect(page.locator(".suggested")).to_have_count(0)
    bench.pick(15)
    bench.write(bench.ABSTRACT)
    bench.submit()
    bench.expect_clip(2)
    assert [each["extract"] for each in bench.labels()] == [[0, 1], [15]]
    assert all(Label.objects.values_list("suggestion_shown", flat=True))


def test_paragraphs_are_accepted_one_at_a_time_or_all_at_once(cutting, monkeypatch):
    monkeypatch.setitem(USUAL_WORDS, "paragraphs", 11)
    page = cutting.begin()
    cutting.queue.tasks.update(shared=False)
    set_suggestions(cutting.queue, SuggestionSettings(model="tfidf", control_share=0.05), None)
    run_jobs()
    suggested = cutting.queue.tasks.get().suggestion.content["segments"]
    assert len(suggested) == 4

    bar = cutting.open(page).get_by_role("region", name="Suggestion")
    expect(bar).to_contain_text("1 of 4")
    cutting.press("y d")
    expect(bar).to_contain_text("3 of 4")
    cutting.expect_phrases(suggested[0]["keyphrases"])
    cutting.press("e")
    del suggested[1]
    cutting.expect_starts([each["first"] for each in suggested])
    expect(page.locator(".suggested-note")).to_have_count(0)
    cutting.press("Control+Enter")
    expect(page.get_by_role("heading", name="All done for now")).to_be_visible()
    assert cutting.labels() == [{"segments": suggested}]
