import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.readers.draft import DraftUtterance, DraftWord
from corpus.readers.times import timed_utterances
from corpus.text.language import language


def timed(*spans):
    drafts = [DraftUtterance(start=start, end=end, text="word " * count) for start, end, count in spans]
    return [(each.start_ms, each.end_ms, each.estimated) for each in timed_utterances(drafts, language("en"))]


def test_untimed_speech_runs_at_150_words_a_minute():
    assert timed((None, None, 150), (None, None, 5)) == [(0, 60_000, True), (60_000, 62_000, True)]


def test_a_gap_between_timed_neighbours_is_shared_by_word_count():
    filled = timed((0, 1, 1), (None, None, 1), (None, None, 3), (9, 10, 1))
    assert filled == [(0, 1000, False), (1000, 3000, True), (3000, 9000, True), (9000, 10_000, False)]


def test_speech_outside_the_timed_part_keeps_its_pace():
    filled = timed((None, None, 5), (60, 61, 1), (None, None, 5))
    assert filled == [(58_000, 60_000, True), (60_000, 61_000, False), (61_000, 63_000, True)]


@pytest.mark.parametrize("end", [None, 4, -1, float("nan")])
def test_an_unusable_end_is_missing_and_the_start_is_kept(end):
    assert timed((5, end, 1), (7, 8, 1)) == [(5000, 7000, True), (7000, 8000, False)]


def test_overlapping_neighbours_keep_the_starts_in_order():
    assert timed((0, 9, 1), (None, None, 2), (5, 6, 1))[1] == (5000, 5800, True)


def test_word_times_stand_in_for_the_utterances():
    draft = DraftUtterance(text="a b", words=[DraftWord("a", 1, 2), DraftWord("b", 2, 3)])
    [utterance] = timed_utterances([draft], language("en"))
    assert (utterance.start_ms, utterance.end_ms, utterance.estimated) == (1000, 3000, False)


times = st.none() | st.integers(-2, 30)


@given(st.lists(st.tuples(times, times, st.integers(0, 5)), min_size=1, max_size=8))
def test_every_utterance_gets_a_span_and_good_ones_are_untouched(spans):
    for (start, end, _), (start_ms, end_ms, estimated) in zip(spans, timed(*spans), strict=True):
        assert 0 <= start_ms <= end_ms
        assert estimated == (start is None or end is None or not 0 <= start <= end)
        assert estimated or (start_ms, end_ms) == (start * 1000, end * 1000)
