"""Cutting a recording into paragraphs and chapters, and giving each its keyphrases."""

import pytest
from playwright.sync_api import expect

from annotation import assignments
from annotation.models import Assignment
from annotation.queues import NewQueue
from annotation.releases.format import ChapterRow, SegmentRow, read_table
from annotation.releases.write import ReleaseOptions, write_release
from corpus.transcript import SPLITS

DONE = "All done for now"
FAMILY = "👩‍👩‍👧"


def released(folder, table, row_type):
    return [row for split in SPLITS for row in read_table(folder, table, split, row_type)]


def gist(row):
    return row.first, row.last, [phrase.text for phrase in row.keyphrases], row.off_topic


def expect_current(page, name):
    expect(page.locator("#segment-name")).to_have_text(name)


def test_paragraphs_then_chapters_are_labelled_by_keyboard_alone_and_released(cutting, tmp_path):
    page = cutting.begin()
    cutting.press("o j j x")
    cutting.press("w End Shift+ArrowLeft Enter")
    cutting.press("w ArrowDown End ArrowLeft Shift+ArrowRight Enter")
    cutting.press("r ArrowDown Shift+ArrowUp Escape")
    cutting.press("j x j j x w End Enter")
    cutting.press("Control+Enter")
    expect(page.get_by_text("1 paragraph with no keyphrase")).to_be_visible()
    expect_current(page, "Paragraph 3")
    page.keyboard.type("alighthouse towers")
    cutting.press("Control+Enter")
    expect(page.get_by_role("heading", name=DONE)).to_be_visible()

    page = cutting.begin_chapters()
    cutting.expect_phrases([])
    cutting.press("o . x")
    cutting.type("painting a seascape")
    cutting.press(". . j x")
    page.keyboard.type("aSEAS")
    cutting.press("ArrowDown Enter")
    expect(page.locator("[data-part=ranking]")).to_contain_text("also a phrase of chapter 2")
    cutting.press("Escape r Enter Control+a")
    page.keyboard.type("finishing touches")
    cutting.press("Enter Control+Enter")
    expect(page.get_by_role("heading", name=DONE)).to_be_visible()

    write_release(cutting.project, ReleaseOptions(), tmp_path / "release")
    paragraphs = [
        (0, 1, [], True),
        (2, 3, ["wide brush", "evening sky"], False),
        (4, 5, ["lighthouse towers"], False),
        (6, 7, ["foam"], False),
    ]
    assert list(map(gist, released(tmp_path / "release", "paragraphs", SegmentRow))) == paragraphs
    chapters = released(tmp_path / "release", "chapters", ChapterRow)
    assert list(map(gist, chapters)) == [
        (0, 1, [], True),
        (2, 5, ["painting a seascape"], False),
        (6, 7, ["finishing touches"], False),
    ]
    assert [gist(paragraph) for chapter in chapters for paragraph in chapter.paragraphs] == paragraphs


def test_chapters_are_cut_only_between_paragraphs_and_complete_from_earlier_labels(cutting):
    cutting.begin(recordings=2)
    label = {"segments": [{"first": first, "off_topic": True} for first in (0, 2, 6)]}
    while assignment := assignments.claim(cutting.user, cutting.queue.pk):
        assignments.submit(cutting.user, assignment.pk, label)
    page = cutting.begin_chapters()
    handles = page.locator("[data-cut]").evaluate_all("all => all.map((each) => each.dataset.cut)")
    assert handles == ["2", "6"]
    cutting.type("Décor")
    page.wait_for_load_state("networkidle")
    assert Assignment.objects.filter(user=cutting.user).count() == 1
    with page.expect_response("**/phrases/"):
        cutting.submit()

    cutting.split(6)
    page.keyboard.type("adec")
    page.get_by_role("option", name="Décor").click()
    cutting.expect_phrases(["Décor"])
    cutting.expect_starts([0, 6])


def test_the_mouse_splits_selects_ranks_and_joins(cutting):
    page = cutting.begin()
    cutting.split(2)
    cutting.drag(cutting.point(2, "First we paint the eve"), cutting.point(2, "First we paint the evening s"))
    cutting.expect_phrases(["evening sky"])
    page.mouse.dblclick(*cutting.point(7, "A dry br"))
    cutting.expect_phrases(["evening sky", "brush"])
    cutting.drag(cutting.point(5, "I"), cutting.point(4, "Next comes the lighthouse to"))
    cutting.expect_phrases(["evening sky", "brush", "tower. It"])
    cutting.expect_lit("phrase", [(2, "evening sky"), (3, "brush"), (7, "brush"), (4, "tower."), (5, "It")])

    first, last = (page.locator(".segments-phrase").nth(rank).bounding_box() for rank in (0, 2))
    cutting.drag((last["x"] + 5, last["y"] + 5), (first["x"] + 5, first["y"]))
    cutting.expect_phrases(["tower. It", "evening sky", "brush"])
    page.get_by_role("button", name="Remove tower. It").click()
    cutting.drag(cutting.point(1, "Give it a m"), cutting.point(2, "Fi"))
    expect(page.get_by_text("A phrase cannot run into the next paragraph.")).to_be_visible()
    page.locator('.segments-heading [data-cut="2"]').click()
    assert cutting.draft() == [{"first": 0, "keyphrases": ["evening sky", "brush"]}]


def test_phrases_follow_their_words_through_a_split_and_every_change_can_be_undone(cutting):
    cutting.begin()
    for phrase in ("foam", "sky", "brush"):
        cutting.type(phrase)
    cutting.split(6)
    cutting.press("o")
    assert cutting.draft() == [
        {"first": 0, "keyphrases": ["sky", "brush"]},
        {"first": 6, "keyphrases": ["foam"], "off_topic": True},
    ]
    cutting.press("Home Control+z")
    expect_current(cutting.page, "Paragraph 2")
    cutting.press("Control+z")
    cutting.expect_starts([0])
    cutting.expect_phrases(["foam", "sky", "brush"])
    cutting.press("Control+y Control+y Control+Enter")
    expect(cutting.page.get_by_role("heading", name=DONE)).to_be_visible()
    assert cutting.labels() == [
        {"segments": [{"first": 0, "keyphrases": ["sky", "brush"]}, {"first": 6, "off_topic": True}]}
    ]


@pytest.mark.parametrize(
    ("language", "marked", "other", "lit"),
    [
        (
            "en",
            f"🎨 We are a |{FAMILY} t|eam.",
            f"A 👩 team, a {FAMILY} TEAM",
            [f"{FAMILY} team", f"{FAMILY} TEAM"],
        ),
        ("en", "Go 🇯🇵|🇫🇷| now", "To 🇫🇷!", ["🇫🇷", "🇫🇷"]),
        ("es", "Un c|af|e\u0301 solo.", "¿Cafetera o Caf\xe9?", ["cafe\u0301", "Caf\xe9"]),
        ("ja", "今日は東|京の天|気を調べます。", "明日も東京の天気です。", ["東京の天気", "東京の天気"]),
        (
            "en",
            "A mask, a player mask, a la|yer m|ask.",
            "Layer, mask! Layer masks?",
            ["layer mask", "Layer, mask"],
        ),
    ],
    ids=["emoji", "flags", "accents", "japanese", "repeated"],
)
def test_any_script_is_selected_lit_and_stored(cutting, language, marked, other, lit):
    """The drag runs from one bar to the other."""
    before, dragged, after = marked.split("|")
    page = cutting.begin([before + dragged + after, other], language)
    for _ in range(2):
        cutting.drag(cutting.point(0, before), cutting.point(0, before + dragged))
        cutting.expect_lit("phrase", list(enumerate(lit)))
    expect(page.get_by_text("is already in the list")).to_be_visible()
    cutting.submit()
    expect(page.get_by_role("heading", name=DONE)).to_be_visible()
    assert cutting.labels() == [{"segments": [{"first": 0, "keyphrases": lit[:1]}]}]


def test_the_keys_step_over_japanese_words_and_whole_emoji(cutting):
    cutting.begin(["「東京の天気」👩‍👩‍👧", "……", "晴れ"], "ja")
    cutting.press("w Shift+ArrowRight Shift+ArrowRight")
    cutting.expect_lit("choosing", [(0, "東京の天気")])
    cutting.press("Enter w End Enter w ArrowDown Enter w Escape")
    cutting.expect_lit("choosing", [])
    assert cutting.draft() == [{"first": 0, "keyphrases": ["東京の天気", "👩‍👩‍👧", "晴れ"]}]


def test_the_playback_keeps_phrases_lit_and_waits_while_one_is_typed(cutting):
    words = [("This", 2, 2.2), ("is", 2.2, 2.4), ("line", 2.4, 3.8), ("1.", 3.8, 4)]
    cutting.utterances[1]["words"] = [
        {"text": text, "start": start, "end": end} for text, start, end in words
    ]
    cutting.start()
    page = cutting.work(NewQueue(kind="paragraphs", pool=["alan"]))
    cutting.press("j x k")
    cutting.type("line 1")
    cutting.expect_lit("elsewhere", [(1, "line 1")])
    cutting.press("Space a")
    expect(page.locator(".word.spoken")).to_have_count(1)
    cutting.expect_lit("elsewhere", [(1, "line 1")])
    page.keyboard.type("line 0\n")
    assert cutting.draft() == [{"first": 0, "keyphrases": ["line 1", "line 0"]}, {"first": 1}]
    cutting.press("Escape")
    expect_current(page, "Paragraph 2")


def test_rules_are_shown_while_typing_and_a_blocked_submit_goes_to_its_cause(cutting):
    page = cutting.begin()
    cutting.press("j j j j x")
    cutting.type("sky")
    expect(page.locator("[data-part=ranking]")).to_contain_text("also in the previous paragraph")
    cutting.expect_lit("elsewhere", [(2, "sky"), (3, "sky")])
    expect(page.locator("[data-part=left]")).to_have_text("1 of 2 left")

    page.keyboard.type("nasubmarine")
    expect(page.locator("#trial")).to_have_text("“submarine” is not in this paragraph.")
    # Leaving the field adds the phrase.
    cutting.pick(7)
    cutting.submit()
    expect(page.locator(".workbench-notices")).to_contain_text("Paragraph 1: “submarine” is not in")
    expect_current(page, "Paragraph 1")
    expect(page.get_by_role("navigation").get_by_role("img", name="To fix")).to_be_visible()
    assert cutting.labels() == []


def test_work_without_a_connection_is_kept_and_says_that_its_warnings_are_old(cutting):
    page = cutting.begin()
    for action in ("draft", "check"):
        page.context.route(f"**/{action}/", lambda route: route.abort())
    cutting.split(4)
    cutting.type("submarine")
    outdated = page.get_by_text("the warnings are not current")
    expect(outdated).to_be_visible()
    cutting.expect_kept("Saved in this browser")
    page.reload()
    cutting.expect_starts([0, 4])
    cutting.expect_phrases(["submarine"])

    page.context.unroute_all()
    expect(page.locator("[data-part=ranking]")).to_contain_text("is not in this paragraph")
    expect(outdated).to_be_hidden()
    assert cutting.draft() == [{"first": 0}, {"first": 4, "keyphrases": ["submarine"]}]


def test_a_second_tab_shows_the_same_segments(cutting):
    page = cutting.begin()
    second = cutting.open(page.context.new_page())
    cutting.type("sky")
    cutting.split(4)
    cutting.expect_starts([0, 4], second)
    cutting.expect_phrases(["sky"], second)
    cutting.page = second
    cutting.split(6)
    cutting.expect_starts([0, 4, 6], page)
    assert cutting.draft() == [{"first": 0, "keyphrases": ["sky"]}, {"first": 4}, {"first": 6}]


def test_the_outline_of_many_segments_scrolls_and_leads_to_what_is_left(cutting):
    page = cutting.begin([f"Line {n}." for n in range(200)])
    segments = [{"first": n, "off_topic": n not in (20, 150)} for n in range(200)]
    assignments.save_draft(cutting.user, Assignment.objects.get().pk, {"segments": segments})
    outline = cutting.open(page).get_by_role("navigation", name="Outline")
    expect(outline).to_contain_text("2 of 200 left")
    for first in (20, 150, 20):
        cutting.press("n")
        expect(outline.get_by_role("button", name=f"To do Line {first}. {first + 1} ·")).to_be_in_viewport()
        expect(cutting.row(first)).to_be_in_viewport()
    outline.hover()
    page.mouse.wheel(0, 20_000)
    outline.get_by_role("button", name="200 ·").click()
    expect_current(page, "Paragraph 200")


def test_a_long_recording_opens_where_the_work_stopped(cutting):
    page = cutting.begin([f"This is line {n} of the talk." for n in range(3000)], width=1366, height=768)
    cutting.press("o End k k x w Enter k k k")
    assert cutting.draft() == [{"first": 0, "off_topic": True}, {"first": 2997, "keyphrases": ["This"]}]
    cutting.open(page)
    expect(page.locator(".cursor")).to_have_attribute("data-index", "2994")
    expect(page.locator(".cursor")).to_be_in_viewport()
    cutting.expect_lit("phrase", [(index, "This") for index in (2997, 2998, 2999)])
    for part in ("entry", "ranking", "next", "submit"):
        expect(page.locator(f"[data-part={part}]")).to_be_in_viewport(ratio=0.99)

    other_device = cutting.open(cutting.browse_as(cutting.user))
    expect(other_device.locator(".cursor")).to_have_attribute("data-index", "2997")
    expect(other_device.locator(".cursor")).to_be_in_viewport()


def test_a_phrase_that_is_being_typed_survives_a_reload_and_words_being_chosen_are_not_added(cutting):
    page = cutting.begin()
    cutting.press("j j x")
    page.keyboard.type("aevening sky")
    cutting.open(page)
    cutting.expect_phrases(["evening sky"])
    cutting.press("w End")
    expect(page.get_by_role("combobox", name="Keyphrase")).not_to_have_value("")
    cutting.open(page)
    assert [each.get("keyphrases") for each in cutting.draft()] == [None, ["evening sky"]]
