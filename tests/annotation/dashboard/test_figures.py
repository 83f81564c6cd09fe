import math
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Purpose
from tests.annotation.dashboard.work import date_back, honest, label, twelve_talks
from tests.cast import command, run_jobs


def board(team, query="", status=200):
    return team.lead.call("get", f"projects/streams/dashboard/?{query}", status=status)


def people(team):
    return {each["username"]: each for each in board(team)["people"]}


def test_pace_and_finish_follow_the_last_week(team):
    queue, keys = twelve_talks(team)
    for key, days in zip(keys, [20, 6, 5, 5, 3, 1, 0, 0], strict=False):
        date_back(label(team.annotator, queue, key, 0, honest(key)), days)
    seen = board(team)
    [pace] = seen["queues"]
    # Seven labels in the week, and sixteen to go.
    assert (pace["labels_a_day"], pace["finish"]) == (1, str(timezone.localdate() + timedelta(days=16)))
    assert [day["labels"] for day in seen["days"]] == [0] * 7 + [1, 2, 0, 1, 0, 1, 2]
    team.lead.call("patch", f"queues/{queue.pk}/", {"paused": True})
    assert board(team)["queues"][0]["finish"] is None


def test_agreement_is_given_by_day_by_version_and_by_person(team):
    queue, keys = twelve_talks(team)
    third = team.add("third")
    for key in keys[:4]:
        for person in (team.annotator, team.colleague):
            date_back(label(person, queue, key, 0, honest(key)), 2)
    assert board(team)["agreement"]["overall"]["value"] == 1
    team.lead.call("patch", f"queues/{queue.pk}/", {"guidelines": "Pick other lines."})
    for key in keys[4:8]:
        label(team.annotator, queue, key, 0, honest(key))
        label(third, queue, key, 0, honest(key, (10, 20)))

    # Each marks 2 of 30 bins, and they differ in 4.
    apart = pytest.approx(1 - (4 / 30) / (2 * (2 / 30) * (28 / 30)))
    seen = board(team)
    agreement = seen["agreement"]
    assert [(each["shared_tasks"], each["figure"]["value"]) for each in agreement["periods"]] == [
        (4, 1),
        (4, apart),
    ]
    assert [(each["version"], each["figure"]["value"]) for each in agreement["versions"]] == [
        (1, 1),
        (2, apart),
    ]
    assert agreement["people"]["third"] == {"shared_tasks": 4, "value": apart, "without_them": 1}
    assert [each["username"] for each in seen["people"]] == ["third", "annotator", "colleague"]


def test_missing_work_is_never_agreement(team):
    queue, keys = twelve_talks(team)
    label(team.annotator, queue, keys[0], 0, honest(keys[0]))
    seen = board(team)
    assert (seen["agreement"]["overall"]["value"], seen["more_shared_tasks"]) == (None, None)
    assert seen["agreement"]["overall"]["reason"]


def test_agreement_forgets_an_erased_recording(team):
    queue, keys = twelve_talks(team)
    for key, picks in zip(keys, [(2, 7), (10, 20)], strict=False):
        label(team.annotator, queue, key, 0, honest(key))
        last = label(team.colleague, queue, key, 0, honest(key, picks))
    assert board(team)["agreement"]["overall"]["value"] < 1
    team.lead.call("post", f"recordings/{last.recording_id}/erase/", {"reason": "Consent was withdrawn"})
    run_jobs()
    assert board(team)["agreement"]["overall"]["value"] == 1


def test_each_person_has_their_volume_time_gold_score_and_rejections(team):
    queue, keys = twelve_talks(team)
    answer = label(team.colleague, queue, keys[0], 0, honest(keys[0]))
    team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": answer.pk})
    label(team.annotator, queue, keys[0], 0, honest(keys[0]), 30, Purpose.GOLD)
    for key, verdict in zip(keys[1:], ["accepted", "sent_back", "rejected"], strict=False):
        made = label(team.annotator, queue, key, 0, honest(key), 90)
        team.reviewer.call(
            "post", f"labels/{made.pk}/review/", {"verdict": verdict, "comments": [{"text": "See."}]}
        )
    assert people(team)["annotator"] | {"last_label_at": None} == {
        "username": "annotator",
        "labels": 3,
        "last_label_at": None,
        "active_ms": 300_000,
        "ms_a_label": 75_000,
        "gold": {"tasks": 1, "score": 1, "others": None},
        "reviewed": 3,
        "rejected": 2,
    }


def test_on_icsi_kappa_is_the_reports_and_half_the_width_needs_four_times_the_clips(team, samples):
    command("ingest", "streams", samples / "data/icsi.jsonl.gz")
    agreement = board(team)["agreement"]
    figure, clips = agreement["overall"], agreement["shared_tasks"]
    assert figure["value"] == pytest.approx(0.364366, abs=1e-6)
    width = figure["high"] - figure["low"]
    assert math.isclose(board(team, f"width={width / 2}")["more_shared_tasks"], 3 * clips, abs_tol=1)
    assert board(team, f"width={width * 1.01}")["more_shared_tasks"] == 0


@pytest.mark.parametrize("query", ["width=0", "width=nan", "width=x", "kind=x", "queue=x"])
def test_a_query_that_makes_no_sense_is_refused(team, query):
    board(team, query, 400)


def test_another_projects_queue_does_not_exist(team):
    queue, _ = twelve_talks(team)
    team.outsider.call("get", f"projects/other/dashboard/?queue={queue.pk}", status=404)
