"""Extractive fragments, and the forms of a text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.forms import asr_like, clean
from corpus.text.fragments import Measures, fragment_lengths, measure
from corpus.text.language import language

EN = language("en")
TOKENS = st.lists(st.sampled_from("abc"), max_size=12)


def by_trying_every_run(summary, text):
    lengths, at = [], 0
    while at < len(summary):
        length = max(
            n for n in range(len(summary) - at + 1) if "".join(summary[at : at + n]) in "".join(text)
        )
        lengths += [length] * bool(length)
        at += length or 1
    return lengths


@given(TOKENS, TOKENS)
def test_each_fragment_is_the_longest_run_that_the_text_has(summary, text):
    assert fragment_lengths(summary, text) == by_trying_every_run(summary, text)


def test_a_run_that_overlaps_a_shorter_match_is_found():
    assert fragment_lengths("aab", "aaab") == [3]


def test_the_measures_of_a_worked_example():
    # The fragments are "bees dance", "to" and ".", among six tokens.
    found = measure("Bees dance daily to talk.", "Why bees dance: to point at flowers, mostly.", EN)
    assert found == pytest.approx(Measures(11, 6, 6 / 11, 4 / 6, 6 / 6, 1 / 5))
    assert measure("", "", EN) == Measures(0, 0, 0, 0, 0, 0)


def test_japanese_is_measured_in_words():
    found = measure("風景を描きます。", "今日は水彩で風景を描きます。", language("ja"))
    assert (found.coverage, found.shared_bigrams) == (1, 1)
    assert 3 <= found.description_tokens < found.transcript_tokens < 14


def test_cleaning_keeps_the_speech_between_two_annotations():
    assert clean("(Laughter) So <i>naïve</i> [Music] , yes (Applause)", EN) == "So naive, yes"


@pytest.mark.parametrize(
    ("code", "text", "heard"),
    [
        (
            "en",
            "In 1984, it's 3.5% of Ann's 2nd try!",
            "in nineteen eighty four it's three point five percent of ann's second try",
        ),
        ("en", "The '90s cost $1,200.", "the nineties cost one thousand two hundred"),
        ("es", "¿Tienes 21 años?", "tienes veintiuno años"),
    ],
)
def test_asr_like_text_has_numbers_in_words_and_only_apostrophes(code, text, heard):
    assert asr_like(text, language(code)) == heard
