import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.agreement import keyphrases
from annotation.agreement.coefficients import NO_OVERLAP
from annotation.agreement.estimate import Estimate, undefined
from annotation.agreement.keyphrases import SegmentsStatistics, describe, report
from annotation.agreement.matching import Match, match
from annotation.kinds.kind import Measured
from corpus.text.language import language

NULLS = {"1": None, "2": None, "3": None}


def label(annotator, segments, recording="talk", length=12):
    """`segments` maps starts to phrases. An utterance has ten words, and a first phrase is present."""
    firsts = sorted(segments)
    rows = [
        [
            first,
            after - 1,
            10 * (after - first),
            not segments[first],
            segments[first],
            len(segments[first][:1]),
        ]
        for first, after in zip(firsts, [*firsts[1:], length], strict=True)
    ]
    return Measured(recording, None, annotator, ["en", rows])


ADA = {0: ["Layer mask", "brush", "opacity"], 4: ["sky"], 8: ["export"]}
BEN = {0: ["layer mask.", "soft brush"], 5: ["clouds", "sky"], 8: ["save"], 10: ["export"]}


def shares(agreement):
    return [
        *agreement.exact.values(),
        *agreement.partial.values(),
        agreement.paired,
        agreement.boundary_similarity,
        agreement.window_diff,
    ]


def test_two_people_worked_on_paper():
    # 0-3 pairs with 0-4 (4 of 5), and 4-7 with 5-7 (3 of 4). 8-11 shares just half with 8-9 and with 10-11.
    #         rank 1   rank 2    rank 3
    # 0-3     exact    partial   Ada alone
    # 4-7     none     Ben alone
    found = report([label("ada", ADA), label("ben", BEN)])
    assert found.exact == pytest.approx({"1": 1 / 2, "2": 1 / 4, "3": 1 / 5})
    assert found.partial == pytest.approx({"1": 1 / 2, "2": 2 / 4, "3": 2 / 5})
    assert found.paired == pytest.approx(4 / 7)
    # 4 against 5 is a near miss, 8 a match and 10 a miss.
    assert found.boundary_similarity == pytest.approx(1.5 / 3)
    # Both windows are 2 wide. Of the 10, those from 2, 4, 8 and 9 differ.
    assert found.window_diff == pytest.approx(4 / 10)
    assert found.reason is None


def test_ranks_are_pooled_for_a_pair_and_then_pairs_are_averaged():
    # Ada and Ben match 1 of 1 and 0 of 3, so 1/4. Ada and Cy match 1 of 1. Cy and Di count no rank.
    found = report(
        [
            label("ada", {0: ["sky"]}, "one"),
            label("ben", {0: ["sky"]}, "one"),
            label("ada", {0: ["a"], 4: ["b"], 8: ["c"]}, "two"),
            label("ben", {0: ["x"], 4: ["y"], 8: ["z"]}, "two"),
            label("cy", {0: ["sea"]}, "three"),
            label("ada", {0: ["sea"]}, "three"),
            label("cy", {0: []}, "four"),
            label("di", {0: []}, "four"),
        ]
    )
    assert found.exact["1"] == pytest.approx((1 / 4 + 1) / 2)
    assert [(pair.first, pair.second, pair.recordings, pair.exact["1"]) for pair in found.pairs] == [
        ("ada", "ben", 2, 1 / 4),
        ("ada", "cy", 1, 1),
        ("cy", "di", 1, None),
    ]
    assert [shared.recording for shared in found.least_agreed] == ["two", "four", "one", "three"]


@pytest.mark.parametrize(
    ("code", "one", "other", "expected"),
    [
        ("en", " “Layer Mask”! ", "layer mask", Match.EXACT),
        ("de", "Straße", "STRASSE", Match.EXACT),
        ("es", "¿Canción?", "cancio\u0301n", Match.EXACT),
        ("en", "🎨", "🎨", Match.EXACT),
        ("en", "layer-mask", "layer mask", Match.PARTIAL),
        ("ja", "東京の天気", "明日の天気", Match.PARTIAL),
        ("ja", "東京", "京都", Match.NONE),
        ("en", "layers", "layer", Match.NONE),
        ("en", "🎨", "🎬", Match.NONE),
        ("en", "?", "!", Match.NONE),
    ],
)
def test_matching_phrases(code, one, other, expected):
    assert match(one, other, language(code)) == expected


def test_someone_counts_once_by_their_later_label():
    found = report([label("ada", ADA), label("ben", BEN), label("ada", BEN)])
    assert (found.exact["3"], found.statistics.labels) == (1, 2)


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ([], NO_OVERLAP),
        ([label("ada", ADA), label("ada", ADA)], NO_OVERLAP),
        ([label("ada", ADA, "one"), label("ben", ADA, "two")], NO_OVERLAP),
        ([label("ada", {0: ["sky"]}), label("ben", {0: ["sky"], 6: ["sky"]})], keyphrases.NOTHING_PAIRED),
        ([label("ada", {0: [], 6: []}), label("ben", {0: [], 6: []})], keyphrases.NO_PHRASES),
    ],
)
def test_nothing_to_compare_is_null_with_a_reason(labels, reason):
    found = report(labels)
    written = json.loads(msgspec.json.encode(found))
    assert (written["exact"], written["partial"], written["reason"]) == (NULLS, NULLS, reason)
    assert reason in describe(found)


def test_uncut_recordings_give_no_boundary_agreement():
    found = report([label(who, {0: ["sky"]}, length=1) for who in ("ada", "ben")]).estimates
    assert found.boundary_similarity == undefined(keyphrases.NO_BOUNDARY)
    assert found.window_diff == undefined(keyphrases.NO_WINDOW)
    assert found.exact["1"] == Estimate(1)


def test_intervals_resample_recordings():
    # Half of 20 recordings match throughout. A binomial of 20 at 1/2 has its 95% between 6 and 14.
    ours, theirs = {0: ["a"], 4: ["b"], 8: ["c"]}, {0: ["x"], 4: ["y"], 8: ["z"]}
    labels = [label("ada", ours, f"talk-{n}") for n in range(20)]
    labels += [label("ben", theirs if n % 2 else ours, f"talk-{n}") for n in range(20)]
    found = report(labels).estimates
    assert msgspec.structs.astuple(found.exact["1"]) == pytest.approx((0.5, 0.3, 0.7, None), abs=0.051)
    assert found.boundary_similarity == Estimate(1, 1, 1)
    assert report(labels[::-1]).estimates == found


def test_intervals_resample_segments_where_recordings_are_few():
    # The same binomial, over one recording's 20 segments.
    ours = label("ada", {n: ["a"] for n in range(20)}, length=20)
    theirs = label("ben", {n: ["ax"[n % 2]] for n in range(20)}, length=20)
    found = report([ours, theirs]).estimates
    assert msgspec.structs.astuple(found.exact["1"]) == pytest.approx((0.5, 0.3, 0.7, None), abs=0.051)
    assert found.boundary_similarity == Estimate(1)


def test_statistics_are_of_each_recordings_earliest_label():
    # Ada's 3 segments have 5 phrases of 6 words, 3 of them present. Ben's on "other" is off-topic.
    found = report([label("ada", ADA), label("ben", BEN), label("ben", {0: []}, "other")])
    assert found.statistics == SegmentsStatistics(
        recordings=2,
        annotators=2,
        labels=3,
        segments=4,
        off_topic_segments=1,
        keyphrases=5,
        keyphrases_per_segment=5 / 4,
        words_per_keyphrase=6 / 5,
        words_per_segment=240 / 4,
        present_share=3 / 5,
    )


phrases = st.sampled_from(["sky", "Sky!", "blue sky", "blue", "brush", "🎨", "…"])


def work(least_phrases=0, least_cuts=0):
    ranked = st.lists(phrases, min_size=least_phrases, max_size=4)
    later = st.dictionaries(st.integers(1, 11), ranked, min_size=least_cuts)
    return st.builds(lambda first, rest: {0: first, **rest}, ranked, later)


@given(work(), work())
def test_agreement_is_symmetric(ours, theirs):
    one_way = report([label("ada", ours), label("ben", theirs)])
    assert shares(report([label("ada", theirs), label("ben", ours)])) == pytest.approx(shares(one_way))


@given(work(least_phrases=1, least_cuts=1), st.integers(2, 4))
def test_identical_work_agrees_fully(segments, people):
    assert shares(report([label(str(who), segments) for who in range(people)])) == [1] * 8 + [0]


@given(st.lists(st.builds(label, st.sampled_from("abc"), work(), st.sampled_from("xy")), max_size=6))
def test_exact_is_never_above_partial_and_null_has_a_reason(labels):
    found = report(labels)
    for cutoff, exact in found.exact.items():
        if found.reason:
            assert (exact, found.partial[cutoff]) == (None, None)
        else:
            assert 0 <= exact <= found.partial[cutoff] <= 1
