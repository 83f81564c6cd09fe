"""Searching, sorting and editing recordings."""

import pytest
from django.test import Client

from corpus.models import Recording
from tests.cast import recording, summary


def spoken(key, *lines, **fields):
    return {
        "id": key,
        "utterances": [{"start": n, "end": n + 1, "text": text} for n, text in enumerate(lines)],
        **fields,
    }


def listed(team, **query):
    return [
        each["key"] for each in team.reviewer.call("get", "projects/streams/recordings/", query)["results"]
    ]


@pytest.fixture
def library(team):
    team.ingest(
        spoken(
            "clouds",
            "We are painting clouds.",
            "Use a soft brush <b>here</b>.",
            title="Zebra skies",
            group="live",
        ),
        spoken("ink", "The brush is soft.", "Half is 50% done.", annotations=[summary("a", [0])]),
        spoken("tokyo", "今日は機械学習の基礎を話します。", language="ja", title="Basics"),
    )
    return team


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("BRUSH soft", ["clouds", "ink"]),
        ('"soft brush"', ["clouds"]),
        ("“soft brush”", ["clouds"]),
        ("paint", ["clouds"]),
        ('"paint"', []),
        ("rush", []),
        ("zebra brush", ["clouds"]),
        ("機械学習", ["tokyo"]),
        ("tok", ["tokyo"]),
        ("%", []),
        ("' OR 1=1 --", []),
    ],
)
def test_search_finds_recordings_that_hold_every_term(library, search, found):
    assert listed(library, search=search) == found


def test_filters_and_sorts(library):
    assert listed(library, sort="title") == ["tokyo", "ink", "clouds"]
    assert listed(library, sort="-utterances") == ["clouds", "ink", "tokyo"]
    assert listed(library, labelled="true") == ["ink"]
    assert listed(library, labelled="false", group="live") == ["clouds"]
    assert listed(library, has_media="true") == []


def test_hits_are_the_utterances_and_the_page_marks_them_as_text(library):
    clouds = Recording.objects.get(key="clouds")
    hits = library.reviewer.call("get", f"recordings/{clouds.pk}/hits/", {"search": "here"})
    assert (hits["count"], [hit["index"] for hit in hits["best"]]) == (1, [1])
    browser = Client()
    browser.force_login(library.reviewer.user)
    page = browser.get("/projects/streams/recordings/", {"search": "her"}).text
    assert "brush &lt;b&gt;<mark>here</mark>&lt;/b&gt;." in page


def test_edited_details_are_found_and_an_empty_one_is_cleared(library):
    clouds = Recording.objects.get(key="clouds")
    edited = library.lead.call("patch", f"recordings/{clouds.pk}/", {"title": "Stormy", "group": ""})
    assert (edited["title"], edited["group"]) == ("Stormy", "")
    assert (listed(library, search="stormy"), listed(library, search="zebra")) == (["clouds"], [])
    library.lead.call("patch", f"recordings/{clouds.pk}/", {"source_url": "javascript:alert(1)"}, 400)


def test_a_recording_cannot_join_a_group_in_another_split(team):
    team.ingest(recording("a", split="train", group="one"), recording("b", split="test"))
    team.queue()
    refusal = team.lead.call(
        "patch", f"recordings/{Recording.objects.get(key='b').pk}/", {"group": "one"}, 409
    )
    assert "b in test; a in train" in refusal["detail"]
    assert Recording.objects.get(key="b").group == ""


def test_recordings_held_back_by_a_conflict_join_the_queue_once_it_is_mended(team):
    team.ingest(recording("first"))
    queue = team.queue()
    team.ingest(recording("a", split="train", group="one"), recording("b", split="test", group="one"))
    assert queue.tasks.count() == 1
    team.lead.call("patch", f"recordings/{Recording.objects.get(key='b').pk}/", {"declared_split": "train"})
    assert queue.tasks.count() == 3
