"""Queues as annotators and leads meet them through the API."""

from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from annotation.models import Assignment, Task
from tests.cast import ABSTRACT, command, let_lapse, recording, summary

LABEL = {"extract": [0], "abstract": ABSTRACT}


@pytest.fixture
def queue(team):
    """One clip, to be labelled once."""
    team.ingest(recording("talk"))
    return team.queue()


def change(team, queue, status=None, **changes):
    return team.lead.call("patch", f"queues/{queue.pk}/", changes, status)


def labels(team, *fields):
    rows = team.lead.call("get", "projects/streams/labels/")["results"]
    return [tuple(row[field] for field in fields) for row in rows]


def act(person, assignment, action, body=None, status=None):
    method = "put" if action == "draft" else "post"
    return person.call(method, f"assignments/{assignment['id']}/{action}/", body, status)


def shown(person, assignment, *fields):
    body = person.call("get", f"assignments/{assignment['id']}/")
    return tuple(body[field] for field in fields)


def drain(person, queue):
    """Labels all that the person is given, and gives the tasks' ids."""
    tasks = []
    while assignment := person.claim(queue):
        person.submit(assignment)
        tasks.append(assignment["task"])
    return tasks


def test_a_claim_gives_positions_in_the_recording_and_is_the_same_until_it_is_submitted(team):
    team.ingest(recording("talk", clips=2, per_clip=2))
    queue = team.queue()
    first = team.annotator.claim(queue)
    assert team.annotator.claim(queue)["id"] == first["id"]
    team.annotator.submit(first)
    second = team.annotator.claim(queue)
    assert [(each["index"], each["text"]) for each in first["utterances"] + second["utterances"]] == [
        (n, f"Line {n} of talk is about painting clouds.") for n in range(4)
    ]
    before = team.annotator.call("get", f"assignments/{second['id']}/before/")
    assert before == {"utterances": first["utterances"]}
    team.annotator.submit(second)
    team.annotator.call("post", f"queues/{queue.pk}/claim/", status=204)


@pytest.mark.parametrize(
    ("label", "field"),
    [
        ({"extract": [0], "abstract": "Too short"}, "abstract"),
        ({"extract": [0], "abstract": "x" * 99}, "abstract"),
        ({"extract": [0], "abstract": "a" + " " * 100 + "b"}, "abstract"),
        ({"extract": [0], "abstract": "😀" * 50}, "abstract"),
        ({"extract": [0], "abstract": "x" * 20_000}, "abstract"),
        ({"extract": [0]}, "abstract"),
        ({"extract": [], "abstract": ABSTRACT}, "extract"),
        ({"extract": [0, 10], "abstract": ABSTRACT}, "extract"),
        ({"extract": [-1], "abstract": ABSTRACT}, "extract"),
        ({"extract": ["0"], "abstract": ABSTRACT}, "extract"),
        ({"extract": [True], "abstract": ABSTRACT}, "extract"),
        ({"chitchat": False}, "extract"),
        ({"chitchat": True, "extract": [0]}, "chitchat"),
        ({"chitchat": True, "abstract": ABSTRACT}, "chitchat"),
        ({"chitchat": "yes"}, "chitchat"),
    ],
)
def test_a_broken_rule_names_its_field_and_stores_nothing(team, label, field):
    team.ingest(recording("talk", clips=2))
    assignment = team.annotator.claim(team.queue())
    assert field in team.annotator.submit(assignment, label, 400)
    assert shown(team.annotator, assignment, "status", "label") == ("open", None)


@pytest.mark.parametrize(
    ("label", "stored"),
    [
        ({"chitchat": True}, {"chitchat": True}),
        ({"extract": [3, 0, 3], "abstract": "雲" * 100}, {"extract": [0, 3], "abstract": "雲" * 100}),
    ],
)
def test_a_label_that_just_meets_the_rules_is_taken(team, queue, label, stored):
    team.annotator.submit(team.annotator.claim(queue), label)
    assert labels(team, "annotator", "content") == [("annotator", stored)]


def test_the_lead_can_change_the_rules(team, queue):
    assignment = team.annotator.claim(queue)
    change(team, queue, rules={"min_abstract_characters": 5, "min_picks": 2})
    change(team, queue, rules={"allow_chitchat": False})
    assert "chitchat" in team.annotator.submit(assignment, {"chitchat": True}, 400)
    assert "extract" in team.annotator.submit(assignment, {"extract": [0], "abstract": "Short"}, 400)
    team.annotator.submit(assignment, {"extract": [0, 1], "abstract": "Short"})
    assert "min_pick" in change(team, queue, 400, rules={"min_pick": 1})


def test_overlap_gives_a_task_to_that_many_people_once_each(team, queue):
    change(team, queue, overlap=3)
    people = [team.annotator, team.annotator, team.colleague, team.add("third"), team.add("fourth")]
    assert [len(drain(person, queue)) for person in people] == [1, 0, 1, 1, 0]


def test_the_database_itself_refuses_a_slot_too_many(queue):
    with pytest.raises(IntegrityError):
        Task.objects.update(taken=2)


def test_imported_labels_and_those_of_another_queue_take_no_slot(team):
    team.ingest(recording("talk", annotations=[summary("annotator", [1])]))
    assert [len(drain(team.annotator, team.queue())) for _ in range(2)] == [1, 1]


def test_a_seeded_sample_is_overlapped_and_the_rest_labelled_once(team):
    team.ingest(recording("talk", clips=10, per_clip=1))

    def overlapped(seed):
        opened = command(
            "queue", "streams", "--task", "summary", "--overlap", 3, "--sample", 0.3, "--seed", seed
        )
        assert (opened["tasks"], opened["wanted_labels"]) == (10, 16)
        return set(Task.objects.filter(queue=opened["id"], overlap=3).values_list("clip__number"))

    assert overlapped(1) == overlapped(1) != overlapped(2)


def test_raising_the_overlap_offers_tasks_that_someone_had_passed(team):
    team.ingest(recording("talk", clips=2))
    queue = team.queue()
    first = team.annotator.claim(queue)
    drain(team.colleague, queue)
    change(team, queue, overlap=2)
    assert drain(team.colleague, queue) == [first["task"]]


def test_a_lowered_overlap_holds_once_the_extra_claims_are_given_up(team, queue):
    change(team, queue, overlap=2)
    kept, given_up = team.annotator.claim(queue), team.colleague.claim(queue)
    change(team, queue, overlap=1)
    team.annotator.submit(kept)
    act(team.colleague, given_up, "hand-back")
    assert team.add("third").claim(queue) is None
    progress = team.lead.call("get", f"queues/{queue.pk}/")["progress"]
    assert (progress["finished_tasks"], progress["wanted_labels"]) == (1, 1)


@pytest.mark.parametrize(("action", "body"), [("renew", None), ("draft", {"abstract": "Half"})])
def test_working_renews_the_lease(team, queue, action, body):
    assignment = team.annotator.claim(queue)
    let_lapse(assignment)
    assert act(team.annotator, assignment, action, body)["lease_until"] > assignment["lease_until"]
    assert team.colleague.claim(queue) is None


def test_a_late_submit_gives_409_and_keeps_the_draft_until_a_slot_is_free(team, queue):
    late = team.annotator.claim(queue)
    act(team.annotator, late, "draft", LABEL)
    let_lapse(late)
    taken_over = team.colleague.claim(queue)
    team.annotator.submit(late, LABEL, 409)
    assert shown(team.annotator, late, "draft") == (LABEL,)
    let_lapse(taken_over)
    team.annotator.submit(late, LABEL)
    team.colleague.submit(taken_over, status=409)
    assert labels(team, "annotator") == [("annotator",)]


def test_a_draft_comes_back_with_the_claim_and_is_no_label(team, queue):
    assignment = team.annotator.claim(queue)
    draft = {"extract": [2], "abstract": "Half 😀\r\na thought "}
    act(team.annotator, assignment, "draft", draft)
    act(team.annotator, assignment, "hand-back")
    assert team.annotator.claim(queue)["draft"] == draft
    assert labels(team, "id") == []


def test_a_draft_from_a_stale_tab_does_not_overwrite_newer_work(team, queue):
    assignment = team.annotator.claim(queue)
    act(team.annotator, assignment, "draft", {"abstract": "Newer", "draft_version": 0})
    act(team.annotator, assignment, "draft", {"abstract": "Older", "draft_version": 0}, 409)
    assert shown(team.annotator, assignment, "draft") == ({"abstract": "Newer"},)


def test_a_label_records_its_guidelines_and_counts_time_on_a_draft_once(team, queue):
    assignment = team.annotator.claim(queue)
    queue.assignments.update(claimed_at=timezone.now() - timedelta(minutes=1))
    for _ in range(2):
        act(team.annotator, assignment, "draft", {"active_ms": 4000})
    change(team, queue, guidelines="Pick less.")
    team.annotator.submit(assignment, LABEL | {"active_ms": 5000})
    assert labels(team, "active_ms", "guideline_version", "suggestion_shown") == [(5000, 2, False)]


def test_a_correction_is_a_new_revision_and_a_repeat_is_nothing(team, queue):
    assignment = team.annotator.claim(queue)
    assert team.annotator.submit(assignment, LABEL) == team.annotator.submit(assignment, LABEL)
    team.annotator.submit(assignment, {"extract": [0], "abstract": "Short"}, 400)
    team.annotator.submit(assignment, {"chitchat": True})
    assert labels(team, "revision", "current", "content") == [
        (1, False, LABEL),
        (2, True, {"chitchat": True}),
    ]
    assert shown(team.annotator, assignment, "label") == ({"chitchat": True},)
    assert team.lead.call("get", f"queues/{queue.pk}/")["progress"]["labels"] == 1


def test_a_skip_needs_a_reason_and_passes_the_task_on(team, queue):
    assignment = team.annotator.claim(queue)
    assert "reason" in act(team.annotator, assignment, "skip", {}, 400)
    act(team.annotator, assignment, "skip", {"reason": "media", "note": "Silent"})
    assert team.annotator.claim(queue) is None
    team.annotator.submit(assignment, status=409)
    skips = team.lead.call("get", f"queues/{queue.pk}/skips/")["results"]
    assert [(each["username"], each["reason"], each["note"]) for each in skips] == [
        ("annotator", "media", "Silent")
    ]
    passed_on = team.colleague.claim(queue)
    team.colleague.submit(passed_on)
    act(team.colleague, passed_on, "skip", {"reason": "other"}, 409)


def test_an_unusable_task_stops_going_round_until_the_lead_restores_it(team, queue):
    for person in (team.annotator, team.colleague, team.add("third")):
        assignment = person.claim(queue)
        act(person, assignment, "skip", {"reason": "transcript"})
    assert team.add("fourth").claim(queue) is None
    team.lead.call("post", f"queues/{queue.pk}/tasks/{assignment['task']}/restore/")
    assert drain(team.annotator, queue) == [assignment["task"]]


def test_a_paused_queue_gives_out_nothing_but_takes_the_work_in_hand(team):
    team.ingest(recording("talk", clips=2))
    queue = team.queue()
    assignment = team.annotator.claim(queue)
    change(team, queue, paused=True)
    assert team.colleague.call("post", f"queues/{queue.pk}/claim/", status=409)["code"] == "paused"
    team.annotator.submit(assignment)
    change(team, queue, paused=False)
    assert len(drain(team.colleague, queue)) == 1


def test_fetching_ahead_holds_one_more_task_and_never_a_third(team):
    team.ingest(recording("talk", clips=5))
    queue = team.queue()
    first = team.annotator.claim(queue)
    ahead = team.annotator.claim(queue, after=first["id"])
    assert (first["clip"], ahead["clip"]) == (0, 1)
    for after in (first["id"], ahead["id"], 999):
        team.annotator.claim(queue, after=after)
    assert Assignment.objects.count() == 2
    team.annotator.submit(first)
    assert team.annotator.claim(queue)["id"] == ahead["id"]


def test_leaving_the_pool_frees_a_persons_task(team, queue):
    assignment = team.annotator.claim(queue)
    assert "pool" in change(team, queue, 400, pool=["outsider"])
    change(team, queue, pool=["reviewer"])
    team.annotator.submit(assignment, status=409)
    team.colleague.call("post", f"queues/{queue.pk}/claim/", status=404)
    assert drain(team.reviewer, queue) == [assignment["task"]]


def test_clips_ingested_later_join_a_queue_whose_filters_they_match(team):
    team.ingest(recording("first", title="Painting"))
    queue = team.queue(filters={"keywords": ["painting"]})
    drain(team.annotator, queue)
    team.ingest(recording("second", title="Cooking"), recording("third", title="More painting"))
    assert team.annotator.claim(queue)["recording"]["title"] == "More painting"


def test_a_queue_that_holds_work_cannot_be_deleted(team, queue):
    act(team.annotator, team.annotator.claim(queue), "draft", {"abstract": "Half"})
    team.lead.call("delete", f"queues/{queue.pk}/", status=409)
    team.lead.call("delete", f"queues/{team.queue().pk}/", status=204)


@pytest.mark.parametrize("body", [None, {"draft": {"abstract": "In the wrong place."}}])
def test_a_body_that_is_no_draft_does_not_wipe_the_draft(team, body):
    team.ingest(recording("talk"))
    path = f"assignments/{team.annotator.claim(team.queue())['id']}/"
    team.annotator.call("put", f"{path}draft/", {"abstract": "So far."})
    team.annotator.call("put", f"{path}draft/", body, 400)
    assert team.annotator.call("get", path)["draft"] == {"abstract": "So far."}


def test_a_blank_name_is_refused(team):
    team.ingest(recording("talk"))
    refusal = team.lead.call("patch", f"queues/{team.queue().pk}/", {"name": "  "}, 400)
    assert refusal["name"] == ["Expected text that is not blank for name."]
