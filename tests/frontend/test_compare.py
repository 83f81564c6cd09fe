import pytest
from playwright.sync_api import expect

from annotation.models import Label
from tests.cast import recording

PAGE = "/projects/streams/compare/?recording=talk"
ADA = {0: ["Layer mask", "brush", "opacity"], 4: ["<b>sky</b>"], 8: ["export"]}
BEN = {0: ["layer mask.", "soft brush"], 5: ["clouds"], 8: ["save"], 10: []}


def annotation(annotator, segments, task="paragraphs"):
    cut = [{"first": first, "keyphrases": phrases} for first, phrases in sorted(segments.items())]
    return {"task": task, "annotator": annotator, "segments": cut}


def load(team, *annotations, utterances=12):
    assert team.ingest(recording("talk", per_clip=utterances, annotations=annotations)).failed == 0
    return {label.annotator: label.pk for label in Label.objects.all()}


def people_shown(team, more=""):
    return [side.label.annotator for side in team.lead.open(PAGE + more).context["sides"]]


def test_marks_the_matches_that_agreement_counts(team):
    load(team, annotation("ada", ADA), annotation("ben", BEN))
    left, right = team.lead.open(PAGE).context["sides"]
    assert [(shown.counterpart, shown.phrases) for shown in left.segments] == [
        (0, [("Layer mask", "exact"), ("brush", "partial"), ("opacity", "none")]),
        (5, [("<b>sky</b>", "none")]),
        (None, [("export", None)]),
    ]
    assert [(shown.counterpart, shown.phrases) for shown in right.segments] == [
        (0, [("layer mask.", "exact"), ("soft brush", "partial")]),
        (4, [("clouds", "none")]),
        (None, [("save", None)]),
        (None, []),
    ]


def test_choosing_whose_labels_to_show(team):
    ids = load(team, annotation("ada", ADA), annotation("ben", BEN), annotation("cy", ADA))
    assert people_shown(team) == ["ada", "ben"]
    assert people_shown(team, f"&left={ids['cy']}") == ["cy", "ada"]
    assert people_shown(team, f"&left={ids['ben']}&right={ids['cy']}") == ["ben", "cy"]
    assert people_shown(team, "&right=0") == people_shown(team, f"&right={ids['ada']}") == ["ada"]


def test_one_label_is_shown_alone_and_none_says_so(team):
    load(team, annotation("ada", ADA))
    alone = team.lead.open(PAGE)
    assert "opacity" in alone.text
    assert "Unpaired" not in alone.text
    assert "No chapters yet" in team.lead.open(f"{PAGE}&kind=chapters").text


def test_a_chapter_phrase_that_repeats_a_paragraphs_is_marked(team):
    load(team, annotation("ada", ADA), annotation("cy", {0: ["layer masks", "retouching"]}, "chapters"))
    page = team.lead.open(f"{PAGE}&kind=chapters").text
    assert page.count("Repeats a paragraph keyphrase") == 1
    assert page.index("layer masks") < page.index("Repeats a paragraph") < page.index("retouching")
    assert "Repeats a paragraph" not in team.reviewer.open(f"{PAGE}&kind=chapters").text


def test_chapters_on_paragraphs_that_were_corrected_since_say_so(team):
    def cut_at(*firsts):
        return {"segments": [{"first": first, "keyphrases": ["clouds"]} for first in firsts]}

    load(team)
    paragraphs = team.annotator.claim(team.queue("paragraphs", pool=["annotator"]))
    team.annotator.submit(paragraphs, cut_at(0, 4))
    team.colleague.submit(team.colleague.claim(team.queue("chapters")), cut_at(0))
    notice = "The paragraphs were corrected"
    assert notice not in team.lead.open(f"{PAGE}&kind=chapters").text
    team.annotator.submit(paragraphs, cut_at(0, 6))
    assert notice in team.lead.open(f"{PAGE}&kind=chapters").text


def test_what_cannot_be_shown(team):
    ids = load(team, annotation("ada", ADA), annotation("cy", {0: ["retouching"]}, "chapters"))
    asked = [f"{PAGE}&left={ids['cy']}", f"{PAGE}-two", f"{PAGE}&kind=summary", f"{PAGE}&right=ada"]
    assert [team.lead.open(path).status_code for path in asked] == [404, 404, 400, 400]
    assert [person.open(PAGE).status_code for person in (team.annotator, team.outsider)] == [403, 404]


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ([], "No paragraphs yet"),
        ([annotation("ada", ADA)], "No recording has two people's paragraphs yet"),
        ([annotation("ada", {0: []}), annotation("ben", {0: []})], "The paired segments have no keyphrases."),
        ([annotation("ada", ADA), annotation("ben", BEN)], f'href="{PAGE}&amp;kind=paragraphs"'),
    ],
)
def test_the_agreement_page_leads_here_or_says_why_not(team, annotations, expected):
    load(team, *annotations)
    assert expected in team.lead.open("/projects/streams/agreement/?kind=paragraphs").text


def test_segments_stand_beside_their_utterances(browse_as, team):
    ours = {first: [f"topic {first}"] for first in range(0, 300, 10)}
    load(team, annotation("ada", ours), annotation("ben", ours | {205: ["<b>sky</b>"]}), utterances=300)
    page = browse_as(team.lead.user)
    page.goto(PAGE)
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(300)

    page.get_by_role("button", name="Next disagreement").click()
    extra = page.get_by_role("list", name="Paragraphs by ben").locator('[data-first="205"]')
    expect(extra.get_by_text("<b>sky</b>")).to_be_in_viewport()
    box, first, last = (
        each.bounding_box() for each in (extra, *(page.locator(f'[data-index="{n}"]') for n in (205, 209)))
    )
    assert box["y"] == pytest.approx(first["y"], abs=4)
    assert box["y"] + box["height"] == pytest.approx(last["y"] + last["height"], abs=4)

    page.get_by_label("Compare with").select_option(label="Nobody")
    expect(page.locator(".side")).to_have_count(1)
