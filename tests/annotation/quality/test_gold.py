import json
import random

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from annotation.agreement.segment_figures import SegmentFigures, SegmentsFigures
from annotation.exports.bundle import BundleOptions, export_bundle
from annotation.kinds.closeness import closeness
from annotation.kinds.registry import KINDS
from annotation.labels import ranked_labels
from annotation.models import Assignment, Label
from tests.annotation.quality.steps import (
    FIRST_CLIP,
    agreement,
    change,
    cuts,
    inbox,
    label_next,
    make_known,
    picks,
    progress,
    review,
)
from tests.cast import let_lapse, recording, summary


@pytest.fixture
def known_clip(team):
    """A queue of four clips of work, and a clip outside it that two people labelled."""
    team.ingest(recording("work", clips=4, title="Work"))
    team.ingest(recording("known", annotations=[summary("expert", [0, 1]), summary("peer", [1, 2, 3])]))
    return team.queue(filters={"keywords": ["work"]})


@pytest.fixture
def always(monkeypatch):
    monkeypatch.setattr("random.random", lambda: 0.0)


def scores(team, queue):
    rows = team.lead.call("get", f"queues/{queue.pk}/scores/")["results"]
    return [
        (each["username"], each["purpose"], each["tasks"], each["score"], each["others"]) for each in rows
    ]


def standings(team, queue):
    rows = team.lead.call("get", f"queues/{queue.pk}/admissions/")["results"]
    return {each["username"]: (each["decision"], each["score"]) for each in rows}


def refusal(person, queue):
    return person.call("post", f"queues/{queue.pk}/claim/", status=409)["code"]


def test_gold_is_scored_beside_what_others_get_and_enters_nothing_else(team, known_clip, always):
    queue = known_clip
    make_known(team, queue, annotator="expert")
    change(team, queue, gold_rate=0.1, review_share=1)
    before = agreement(team), list(export_bundle(team.project, BundleOptions()))
    label_next(team.annotator, queue, picks(0, 1))
    corrected = label_next(team.colleague, queue, picks(9))
    team.colleague.submit(corrected, picks(0, 5))

    # The peer shares one of their three bins with the expert's two: 2 × 1 / 5.
    assert scores(team, queue) == [
        ("annotator", "gold", 1, 1.0, pytest.approx((0.5 + 0.4) / 2)),
        ("colleague", "gold", 1, 0.5, pytest.approx((1.0 + 0.4) / 2)),
    ]
    assert (agreement(team), list(export_bundle(team.project, BundleOptions()))) == before
    assert (progress(team, queue), ranked_labels(team.project).count()) == ((0, 4), 2)
    assert team.reviewer.call("get", "projects/streams/reviews/backlog/")["results"] == []
    assert team.annotator.claim(queue)["recording"]["title"] == "Work"


def test_gold_comes_at_its_rate_and_every_task_still_gets_its_labels(team):
    team.ingest(recording("work", clips=40, per_clip=1))
    team.ingest(recording("known", clips=30, per_clip=1, annotations=[summary("expert", list(range(30)))]))
    queue = team.queue(overlap=2, gold_rate=0.25)
    make_known(team, queue)
    random.seed(1)
    for person in (team.annotator, team.colleague):
        while assignment := person.claim(queue):
            person.submit(assignment)
    purposes = list(Assignment.objects.values_list("purpose", flat=True))
    assert (purposes.count("work"), progress(team, queue)) == (80, (80, 80))
    assert purposes.count("gold") / len(purposes) == pytest.approx(0.25, abs=0.1)


def test_nobody_is_given_their_own_label_as_gold_or_gold_once_the_work_is_done(team, always):
    team.ingest(recording("talk", clips=2))
    first = label_next(team.annotator, team.queue())
    queue = team.queue(gold_rate=0.5)
    team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": first["label_id"]})
    assert label_next(team.annotator, queue)["clip"] == 1
    assert (team.annotator.claim(queue), team.colleague.claim(queue)) == (None, None)


def test_a_lapsed_gold_claim_frees_no_slot_and_is_resumed(team, known_clip, always):
    make_known(team, known_clip, annotator="expert")
    change(team, known_clip, gold_rate=0.1)
    held = team.annotator.claim(known_clip)
    let_lapse(held)
    team.colleague.claim(known_clip)
    assert team.annotator.claim(known_clip)["id"] == held["id"]
    team.annotator.submit(held)
    assert progress(team, known_clip) == (0, 4)


def test_a_retired_answer_gives_its_task_back_and_a_new_one_scores_anew(team, always):
    team.ingest(
        recording(
            "talk", clips=2, annotations=[summary("a", [0], **FIRST_CLIP), summary("b", [1], **FIRST_CLIP)]
        )
    )
    queue = team.queue(gold_rate=0.1)
    make_known(team, queue, annotator="a")
    label_next(team.annotator, queue, picks(1))
    assert (scores(team, queue)[0][3], progress(team, queue)) == (0, (0, 1))
    [known] = make_known(team, queue, annotator="b")
    assert scores(team, queue)[0][3] == 1
    review(team.reviewer, known["label"], "rejected", status=409)

    team.lead.call("delete", f"queues/{queue.pk}/gold/{known['id']}/")
    assert label_next(team.annotator, queue)["clip"] == 1
    assert team.annotator.claim(queue) is None
    assert (label_next(team.colleague, queue)["clip"], progress(team, queue)) == (0, (2, 2))


def test_only_an_accepted_label_of_a_kind_with_a_right_answer_can_be_gold(team, monkeypatch):
    team.ingest(recording("talk", annotations=[summary("a", [0])]))
    queue, imported = team.queue(review_share=1), Label.objects.get().pk
    waiting = label_next(team.annotator, queue)["label_id"]
    team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": waiting}, 400)
    team.lead.call("post", f"queues/{team.queue('paragraphs').pk}/gold/", {"label": imported}, 400)
    monkeypatch.setattr(KINDS["summary"], "has_right_answer", False)
    team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": imported}, 400)
    assert "gold_rate" in change(team, queue, 400, gold_rate=0.1)


def test_practice_shows_the_answer_afterwards_and_then_the_work_begins(team, known_clip):
    label = Label.objects.get(annotator="expert")
    body = {"label": label.pk, "purpose": "practice", "explanation": "Greetings stay out."}
    team.lead.call("post", f"queues/{known_clip.pk}/gold/", body)
    practice = team.annotator.claim(known_clip)
    assert (practice["stage"], team.annotator.claim(known_clip, after=practice["id"])) == ("practice", None)
    team.annotator.call("get", f"assignments/{practice['id']}/answer/", status=404)
    team.annotator.submit(practice, picks(0, 5))
    assert team.annotator.call("get", f"assignments/{practice['id']}/answer/") == {
        "answer": {"extract": [0, 1]},
        "explanation": "Greetings stay out.",
        "score": 0.5,
        "others": 0.4,
    }
    team.annotator.submit(practice, picks(0, 1), status=409)
    work = label_next(team.annotator, known_clip)
    assert (work["stage"], work["clip"], progress(team, known_clip)) == ("work", 0, (1, 4))
    team.annotator.call("get", f"assignments/{work['id']}/answer/", status=404)


def test_the_qualification_round_admits_by_score_and_a_lead_can_overrule_it(team, known_clip):
    queue, veteran, skipper = known_clip, team.add("veteran"), team.add("skipper")
    label_next(veteran, queue)
    make_known(team, queue, "qualification", annotator="expert")
    change(team, queue, pass_score=0.5)
    passed, _ = label_next(team.annotator, queue, picks(0, 5)), label_next(team.colleague, queue, picks(5))
    skipper.call("post", f"assignments/{skipper.claim(queue)['id']}/skip/", {"reason": "unsure"})
    assert passed["stage"] == "qualification"
    team.annotator.call("get", f"assignments/{passed['id']}/answer/", status=404)
    assert standings(team, queue) == {
        "annotator": ("admitted", 0.5),
        "colleague": ("refused", 0),
        "skipper": ("refused", 0),
        "veteran": ("admitted", None),
    }
    assert (refusal(team.colleague, queue), inbox(team.colleague)) == (
        "not_admitted",
        [("You were not admitted to Summaries", "")],
    )

    held = team.annotator.claim(queue)
    for name, decision in (("annotator", "refused"), ("colleague", "admitted")):
        team.lead.call("post", f"queues/{queue.pk}/admissions/", {"username": name, "decision": decision})
    team.annotator.submit(held, status=409)
    assert (refusal(team.annotator, queue), team.colleague.claim(queue)["task"]) == (
        "not_admitted",
        held["task"],
    )


def test_without_a_pass_score_or_after_a_report_the_lead_decides(team, known_clip):
    make_known(team, known_clip, "qualification", annotator="expert")
    label_next(team.annotator, known_clip, picks(0, 1))
    change(team, known_clip, pass_score=0)
    hard = team.colleague.claim(known_clip)
    team.colleague.call("post", f"assignments/{hard['id']}/questions/", {"topic": "media"})
    assert [refusal(person, known_clip) for person in (team.annotator, team.colleague)] == ["waiting"] * 2
    assert "Your lead is looking" in team.annotator.open("/projects/streams/").text


def test_whole_recordings_are_shared_out_only_among_those_who_qualified(team, always):
    paragraphs = {"task": "paragraphs", "annotator": "expert"} | cuts((0, "clouds"), (5, "painting"))
    chapters = {"task": "chapters", "annotator": "expert"} | cuts((0, "skies"), (5, "technique"))
    team.ingest(
        *(
            recording(key, title=key, annotations=[paragraphs, chapters])
            for key in ("entry", "gold", "a", "b")
        )
    )
    for kind, answer in (("paragraphs", paragraphs), ("chapters", chapters)):
        queue = team.queue(kind, pass_score=0.9, gold_rate=0.1, apart=False)
        make_known(team, queue, "qualification", recording__key="entry")
        make_known(team, queue, recording__key="gold")
        label_next(team.colleague, queue, cuts((0, "line")))
        given = [label_next(team.annotator, queue, answer)["recording"]["title"] for _ in range(4)]
        assert (given[:2], sorted(given[2:]), team.annotator.claim(queue)) == (
            ["entry", "gold"],
            ["a", "b"],
            None,
        )
        assert (refusal(team.colleague, queue), progress(team, queue)) == ("not_admitted", (2, 2))
        assert scores(team, queue)[0] == ("annotator", "gold", 1, 1.0, None)


def figures(*segments, length=20):
    ends = [*(first for first, _ in segments[1:]), length]
    parts = zip(segments, ends, strict=True)
    return SegmentsFigures(
        "en", [SegmentFigures(a, b - 1, 0, False, tuple(said), 0) for (a, said), b in parts]
    )


def test_closeness_of_segments_by_hand():
    answer = figures((0, ["layer mask"]), (10, ["sky", "brush"]))
    # One boundary of one matches. Precision is (1 + 0.5) / 2 and recall (0.5 + 1 + 0) / 3, so F1 is 0.6.
    assert closeness(figures((0, ["mask"]), (10, ["Sky"])), answer) == pytest.approx((1 + 0.6) / 2)
    assert closeness(figures((0, ["sky"]), (10, ["layer mask"])), answer) == 0.5
    assert closeness(figures((0, [])), answer) == 0


LABELS = st.dictionaries(
    st.integers(1, 19), st.lists(st.sampled_from(["sky", "blue sky", "mask"]), max_size=2)
).map(lambda later: figures((0, []), *sorted(later.items())))


@given(LABELS, LABELS)
def test_closeness_is_symmetric_and_whole_for_the_answer_itself(one, other):
    assert 0 <= closeness(one, other) == pytest.approx(closeness(other, one))
    assert closeness(one, other) <= closeness(one, one) == 1


def test_a_plain_queue_asks_nothing_of_the_tables_of_quality_control(team):
    team.ingest(recording("talk", clips=2))
    queue = team.queue()
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    # Not Django's log of queries, which on PostgreSQL gives only the name of a prepared one.
    with connection.execute_wrapper(note):
        label_next(team.annotator, queue)
    asked = json.dumps(statements)
    tables = ["label", "gold", "admission", "review", "message", "question", "guidelinesread"]
    assert [name for name in tables if f'annotation_{name}\\"' in asked] == ["label"]
    assert 'FROM \\"annotation_label' not in asked


def test_erasing_the_qualification_round_lets_nobody_past_the_pass_score(team, known_clip):
    make_known(team, known_clip, "qualification", annotator="expert")
    change(team, known_clip, pass_score=0.5)
    known = team.project.recordings.get(key="known")
    team.lead.call("post", f"recordings/{known.pk}/erase/", {"reason": "Asked."})
    assert refusal(team.annotator, known_clip) == "waiting"
