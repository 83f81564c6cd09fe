"""Splits never leak and never move."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.models import Placement
from corpus.splitting import Candidate, SplitRule, place
from corpus.transcript import SPLITS
from tests.cast import recording
from workspace.errors import Conflict

seeds = st.integers(0, 99)
ties = st.tuples(st.sampled_from(["", "", *"abcdef"]), st.sampled_from("klmnopqrstuvwxyz"))


def candidates(tied):
    return [Candidate(f"talk-{n}", group, words, None, None) for n, (group, words) in enumerate(tied)]


def place_all(recordings, **rule):
    return place(recordings, {each.key for each in recordings}, SplitRule(**rule))


def placed(team):
    plan = team.project.split_plans.last()
    return dict(Placement.objects.filter(plan=plan).values_list("recording__key", "split"))


@given(st.lists(ties, min_size=1, max_size=14), seeds, st.data())
def test_no_group_or_transcript_is_in_two_splits_and_none_moves(tied, seed, data):
    recordings, splits = candidates(tied), {}
    keys = [each.key for each in recordings]
    for wanted in (data.draw(st.sets(st.sampled_from(keys))) for _ in range(3)):
        new = place(
            [each._replace(stored=splits.get(each.key)) for each in recordings], wanted, SplitRule(seed=seed)
        )
        assert new.keys() == wanted - splits.keys()
        splits |= new
    for one, other in combinations([each for each in recordings if each.key in splits], 2):
        if one.fingerprint == other.fingerprint or one.group == other.group != "":
            assert splits[one.key] == splits[other.key]


@given(st.lists(ties, max_size=14), seeds, st.randoms())
def test_the_order_of_the_recordings_does_not_matter(tied, seed, random):
    recordings = candidates(tied)
    assert place_all(random.sample(recordings, len(recordings)), seed=seed) == place_all(
        recordings, seed=seed
    )


@given(st.lists(st.integers(1, 30), min_size=3, max_size=3), seeds)
def test_three_groups_of_any_size_give_three_splits(sizes, seed):
    tied = [(f"group-{group}", f"{group}/{n}") for group, size in enumerate(sizes) for n in range(size)]
    assert set(place_all(candidates(tied), seed=seed).values()) == set(SPLITS)


@pytest.mark.parametrize(
    ("rule", "sizes"),
    [
        ({}, [80, 10, 10]),
        ({"train": 3, "validation": 0, "test": 1}, [75, 0, 25]),
        ({"train": 50, "validation": 5, "test": 20, "unit": "count"}, [75, 5, 20]),
    ],
)
def test_the_splits_have_the_planned_sizes_and_the_seed_chooses_who_is_in_them(rule, sizes):
    recordings = candidates(("", str(n)) for n in range(100))
    splits = place_all(recordings, **rule)
    assert [Counter(splits.values())[split] for split in SPLITS] == sizes
    assert place_all(recordings, **rule, seed=1) != splits


def test_a_split_is_stored_on_queueing_and_outlasts_what_later_files_declare(team):
    team.ingest(recording("a", group="series", split="test"), recording("b"))
    assert placed(team) == {}
    team.queue()
    team.ingest(recording("b", split="test"), recording("c", group="series", split="train"), recording("d"))
    assert placed(team) == {"a": "test", "b": "train", "c": "test", "d": "validation"}


def test_a_new_plan_places_afresh(team):
    team.ingest(recording("a", split="test"))
    team.queue()
    team.researcher.call("post", "projects/streams/split-plan/", dict.fromkeys(SPLITS, 0), 400)
    team.researcher.call("post", "projects/streams/split-plan/", {"use_declared": False}, 201)
    team.release()
    assert placed(team) == {"a": "train"}


@pytest.mark.parametrize(
    "pair",
    [
        [recording("first", group="series"), recording("second", group="series")],
        [recording("first"), recording("first") | {"id": "second", "duration": 301}],
    ],
    ids=["group", "transcript"],
)
def test_a_conflict_is_refused_by_name(team, pair):
    team.ingest(pair[0] | {"split": "train"}, pair[1] | {"split": "test"})
    with pytest.raises(Conflict, match="second in test; first in train"):
        team.queue()
    assert (
        "second in test; first in train" in team.lead.call("get", f"jobs/{team.release()['job']}/")["error"]
    )
    assert (placed(team), team.project.queues.count()) == ({}, 0)
