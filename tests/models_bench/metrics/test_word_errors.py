import jiwer
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.language import language
from models_bench.metrics.word_errors import Aligned, align, character_error_rate, word_error_rate

ENGLISH = language("en")
WORDS = st.lists(st.sampled_from(["sky", "sea", "rock", "paint"]), max_size=50).map(" ".join)


@given(st.lists(WORDS, max_size=5), WORDS)
def test_passages_hold_every_word_and_add_up_to_the_rate_of_the_whole(reference, heard):
    passages, said = align(reference, [heard], ENGLISH), " ".join(reference).split()
    pairs = [pair for passage in passages for pair in passage.pairs]
    assert " ".join(pair.said for pair in pairs).split() == said
    assert " ".join(pair.heard for pair in pairs).split() == (heard.split() if said else [])
    assert word_error_rate(passages) == (jiwer.wer(" ".join(said), heard) if said else None)


def test_case_punctuation_numerals_and_annotations_are_no_errors():
    [passage] = align(["(Laughter)", "It's 25%, Anna!"], ["it's twenty-five", "percent ana"], ENGLISH)
    assert passage.pairs == [Aligned(*["it's twenty five percent"] * 2), Aligned("anna", "ana")]
    assert (passage.first, word_error_rate([passage]), character_error_rate([passage])) == (1, 1 / 5, 1 / 29)


def test_japanese_is_compared_by_its_words():
    [passage] = align(["今日は空を描きます。"], ["今日は海を描きます"], language("ja"))
    assert Aligned("空", "海") in passage.pairs
    assert character_error_rate([passage]) == 1 / 9
