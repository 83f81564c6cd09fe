"""Live recordings, fed through the API."""

import json

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.releases.format import RecordingRow, read_table
from corpus.models import Clip, Recording, RecordingWords
from corpus.transcript import SPLITS
from tests.cast import recording
from tests.feed import Feed, said


def test_a_clip_closes_when_a_later_one_begins_or_the_clock_passes_it(team):
    feed = Feed(team)
    assert feed.say(10, 299)["closed"] == []
    assert feed.say(300)["closed"] == [0]
    assert feed.say(until=599.9)["closed"] == []
    grown = feed.say(until=1000)
    assert (grown["closed"], grown["next"]) == ([1], 3)
    assert (grown["closed_until_ms"], grown["duration_ms"]) == (900_000, 1_000_000)
    assert list(Clip.objects.values_list("number", "duration_ms")) == [(0, 300_000), (1, 300_000)]


@pytest.mark.parametrize(
    ("first", "starts", "code"),
    [
        (2, [299], "clip_closed"),
        (2, [320, 600, 599], "clip_closed"),
        (3, [320], "gap"),
        (0, [11], "differs"),
        (1, [311, 320], "differs"),
    ],
)
def test_a_call_that_does_not_fit_the_end_stores_nothing(team, first, starts, code):
    feed = Feed(team)
    before = feed.say(10, 310)
    assert feed.send(first, said(*starts), status=409)["code"] == code
    assert team.reviewer.call("get", f"recordings/{feed.id}/live/").items() <= before.items()
    assert Clip.objects.count() == 1


@pytest.mark.parametrize(
    "body",
    [
        {"utterances": said(1)},
        {"first": 0, "utterances": said(1e9)},
        {"first": 0, "utterances": [{"start": 604_800, "text": "One word too many."}]},
        {"first": 0, "utterances": said(1) * 1001},
        {"first": 0, "utterances": [{"start": 1}]},
        {"first": 0, "until": -1},
    ],
)
def test_bad_input_is_refused(team, body):
    team.lead.call("post", f"recordings/{Feed(team).id}/append/", body, 400)


def test_every_call_can_be_repeated_even_after_the_end(team):
    feed, lines = Feed(team), [*said(10, 310), {"text": "No times here."}]
    assert team.lead.call("post", "projects/streams/live/", {"key": "live"}, 200)["id"] == feed.id
    assert feed.send(0, lines) | {"closed": []} == feed.send(0, lines)
    assert [feed.end()["closed"], feed.end()["closed"], feed.send(0, lines)["closed"]] == [[1], [], []]
    assert feed.send(3, said(400), status=409)["code"] == "ended"
    team.lead.call("post", "projects/streams/live/", {"key": "live"}, 409)
    stored = team.lead.call("get", f"recordings/{feed.id}/utterances/")["utterances"]
    assert [(each["start_ms"], each.get("estimated")) for each in stored] == [
        (10_000, None), (310_000, None), (315_000, True)
    ]  # fmt: skip


def stored(key):
    fields = ["duration_ms", "utterance_count", "estimated_count", "digest", "fingerprint"]
    clips = Clip.objects.filter(recording__key=key).order_by("number").values()
    return (
        Recording.objects.values(*fields).get(key=key),
        RecordingWords.objects.get(recording__key=key).transcript,
        [each | {"id": 0, "recording_id": 0, "utterances": bytes(each["utterances"])} for each in clips],
    )


@settings(max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 1500), min_size=1, max_size=12), st.booleans(), st.data())
def test_however_it_is_sent_it_ends_as_ingest_would_store_it(team, starts, timed, data):
    lines = said(*sorted(starts)) if timed else [{"text": "word " * start} for start in starts]
    with transaction.atomic():
        feed, sent = Feed(team), 0
        while sent < len(lines):
            first = data.draw(st.integers(0, sent))
            sent = data.draw(st.integers(sent + 1, len(lines)))
            feed.send(first, lines[first:sent])
        feed.end()
        team.ingest({"id": "whole", "utterances": lines})
        assert stored("live") == stored("whole")
        transaction.set_rollback(True)


def test_closed_clips_join_queues_and_whole_recordings_wait_for_the_end(team):
    team.ingest(recording("earlier"))
    clips, wholes = team.queue(), team.queue("paragraphs")
    feed = Feed(team)

    def tasks():
        return [each.tasks.filter(recording=feed.id).count() for each in (clips, wholes)]

    feed.say(10, 20)
    assert tasks() == [0, 0]
    feed.say(310)
    team.ingest(recording("later"))
    assert tasks() == [1, 0]

    team.annotator.submit(team.annotator.claim(clips))
    assignment = team.annotator.claim(clips)
    assert [each["index"] for each in assignment["utterances"]] == [0, 1]
    team.annotator.submit(assignment)
    feed.say(320)
    feed.end()
    assert tasks() == [2, 1]


def test_closed_clips_can_be_searched(team):
    feed = Feed(team)
    feed.send(
        0, [{"start": 1, "end": 2, "text": "A cobalt"}, {"start": 301, "end": 302, "text": "sky"}], until=600
    )
    found = team.lead.call("get", 'projects/streams/recordings/?live=true&search="cobalt sky"')["results"]
    assert [(each["key"], each["live"]) for each in found] == [("live", True)]


def test_selection_copes_with_one_that_has_no_clip_yet(team):
    team.lead.call("post", "projects/streams/live/", {"key": "live", "description": "Just begun."})
    assert team.lead.call("post", "projects/streams/selection/", {"preset": "ted"})["funnel"][0]["clips"] == 0


def test_a_release_leaves_it_out_and_says_why(team):
    team.ingest(recording("earlier"))
    Feed(team).say(10, 310)
    release = team.project.releases.get(pk=team.release()["id"])
    rows = [
        row.id for split in SPLITS for row in read_table(release.folder, "recordings", split, RecordingRow)
    ]
    assert rows == ["earlier"]
    assert "Recordings that have ended" in json.dumps(release.manifest["left_out"])


def test_nothing_else_rewrites_it_while_it_is_live(team):
    feed = Feed(team)
    feed.end(status=409)
    feed.say(10)
    assert "is live" in team.ingest(recording("live")).files[0].error
    team.lead.call("patch", "projects/streams/", {"clip_seconds": 60}, 409)
    team.lead.call("post", f"recordings/{feed.id}/erase/", {"reason": "Asked to"}, 202)
    feed.send(1, said(20), status=404)
