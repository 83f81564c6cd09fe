"""Previews: where they come from, who gets them, and their tracks."""

import io

import av
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.hierarchies.levels import Item, Levels
from annotation.hierarchies.stored import store_hierarchy
from corpus.models import Recording
from tests.cast import ABSTRACT, recording, summary
from tests.feed import Feed

GIST = "The gist of the talk."
CHAPTERS = {
    "task": "chapters",
    "annotator": "ada",
    "segments": [{"first": 0, "off_topic": True}, {"first": 4, "keyphrases": ["R&D <b>", "a --> b"]}],
}


@pytest.fixture
def talk(team):
    """Its first clip has two labels, its second is chit-chat, and its third has none."""
    covered = {"clips": [0, 1], "clip_seconds": 300}
    made = recording(
        "talk", 3, annotations=[summary("ada", [1, 3], **covered), summary("bo", [2], **covered), CHAPTERS]
    )
    made["utterances"][3]["text"] = "One <i>line</i>\n\n00:01.000 --> 00:02.000 & more"
    made["utterances"][28]["text"] += " It is the longest."
    team.ingest(made)
    store_hierarchy(Recording.objects.get(), Levels([Item(GIST, [0])], [], []), "a-model")
    return Recording.objects.get().pk


def extracts(person, talk, query=""):
    clips = person.call("get", f"recordings/{talk}/previews/?{query}")["clips"]
    return [(clip["credit"], clip["chitchat"], [line["index"] for line in clip["extract"]]) for clip in clips]


def test_each_clip_says_where_its_extract_is_from(team, talk):
    labelled = [("Labelled by ada", False, [1, 3]), ("Labelled by ada", True, [])]
    longest = ("The longest utterances", False, [20, 21, 22, 23, 28])
    assert extracts(team.reviewer, talk) == [*labelled, longest]
    assert extracts(team.reviewer, talk, "source=labels") == [*labelled, ("", False, [])]
    assert extracts(team.reviewer, talk, "source=longest&from_clip=2") == [longest]
    team.reviewer.call("get", f"recordings/{talk}/previews/?source=guess", status=400)


def test_a_live_clip_has_its_preview_as_it_closes(team):
    feed = Feed(team)
    feed.say(10, 310)
    previews = team.reviewer.call("get", f"recordings/{feed.id}/previews/")
    assert [line["index"] for clip in previews["clips"] for line in clip["extract"]] == [0]
    assert ([line["index"] for line in previews["latest"]], previews["changing"]) == ([1], True)
    feed.end()
    assert not team.reviewer.call("get", f"recordings/{feed.id}/previews/")["changing"]


def cues(person, path):
    """As FFmpeg reads them."""
    track = b"".join(person.get(f"/api/v1/{path}").streaming_content)
    with av.open(io.BytesIO(track), format="webvtt") as file:
        return [
            (each.pts, each.pts + each.duration, bytes(each).decode()) for each in file.demux() if each.size
        ]


def test_another_player_reads_the_tracks(team, talk):
    assert cues(team.researcher, f"recordings/{talk}/tracks/extracts/?source=labels") == [
        (
            0,
            300_000,
            "Line 1 of talk is about painting clouds.\n"
            "One &lt;i&gt;line&lt;/i&gt; 00:01.000 --&gt; 00:02.000 &amp; more",
        )
    ]
    assert cues(team.researcher, f"recordings/{talk}/tracks/chapters/") == [
        (0, 120_000, "Off-topic"),
        (120_000, 900_000, "R&amp;D &lt;b&gt;, a --&gt; b"),
    ]


def sees(person, talk):
    """Every way to a preview or a summary must give the same answer."""
    answers = [
        person.get(f"/api/v1/recordings/{talk}/{path}/").status_code == 200
        for path in ("previews", "tracks/extracts", "tracks/chapters")
    ]
    answers.append(person.open(f"/projects/streams/skim/{talk}/").status_code == 200)
    answers.append(f'"recording": {talk}' in person.open("/projects/streams/skim/").text)
    answers.append(GIST in person.get(f"/api/v1/recordings/{talk}/hierarchy/").text)
    answers.append(GIST in person.open(f"/projects/streams/recordings/{talk}/hierarchy/").text)
    [answer] = set(answers)
    return answer


def test_an_annotator_gets_no_preview_even_of_what_they_have_finished(team, talk):
    queue = team.queue()
    assert not sees(team.annotator, talk)
    while assignment := team.annotator.claim(queue):
        team.annotator.submit(assignment)
    assert not sees(team.annotator, talk)
    assert sees(team.reviewer, talk)


def test_a_reviewer_in_a_pool_gets_none_until_they_have_done_its_tasks(team, talk):
    queue = team.queue(pool=["reviewer"])
    for _ in range(3):
        assert not sees(team.reviewer, talk)
        assignment = team.reviewer.claim(queue)
        assert not sees(team.reviewer, talk)
        team.reviewer.submit(
            assignment, {"extract": [assignment["utterances"][0]["index"]], "abstract": ABSTRACT}
        )
    assert sees(team.reviewer, talk)
    # Its next clip could be theirs.
    assert not sees(team.reviewer, Feed(team).id)


def test_a_task_that_someone_else_holds_could_still_be_given(team, talk):
    queue = team.queue(pool=["lead", "annotator"], overlap=1)
    while assignment := team.annotator.claim(queue):
        team.annotator.submit(assignment)
    assert not sees(team.lead, talk)
    team.lead.call("patch", f"queues/{queue.pk}/", {"pool": ["annotator"]})
    assert sees(team.lead, talk)


def test_the_gallery_makes_no_more_queries_for_more_recordings(team, talk):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            team.lead.open("/projects/streams/skim/")
        return len(captured)

    queries()
    few = queries()
    team.ingest(*(recording(f"more-{n}", 2, annotations=[summary("ada", [1]), CHAPTERS]) for n in range(4)))
    Feed(team).say(10, 310)
    assert queries() == few
