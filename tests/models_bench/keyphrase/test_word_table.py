import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.text.language import language
from corpus.text.phrases import phrase_key
from models_bench.keyphrase.word_table import (
    JOINT,
    PUNCTUATION,
    SENTENCE,
    SPACE,
    Tally,
    phrase_hash,
    word_table,
)


def written(text, code="en"):
    table = word_table([text], language(code))
    return [table.written(at, at) for at in range(len(table.words))]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("“Web-based” C++, (really)!", "en", ["Web", "based", "C++", "really"]),
        ("¿Y el riego automático?", "es", ["Y", "el", "riego", "automático"]),
        ("Große Straße-Ecke", "de", ["Große", "Straße", "Ecke"]),
        ("東京の天気、ＡＩ。", "ja", ["東京", "の", "天気", "AI"]),
        ("THIS IS THE LAYER MASK", "en", ["this", "is", "the", "layer", "mask"]),
        ("… 🎨 —", "en", []),
    ],
)
def test_words_keep_their_spelling(text, code, words):
    assert written(text, code) == words


def test_gaps_tell_compounds_from_pauses_and_sentences():
    words = word_table(["on-line help, then — more. Yes", "and no"], language("en")).words
    gaps = [SENTENCE, JOINT, SPACE, PUNCTUATION, PUNCTUATION, SENTENCE, SENTENCE, SPACE]
    assert words["before"].tolist() == gaps
    assert words["after"].tolist() == [*gaps[1:], SENTENCE]
    assert words["utterance"].tolist() == [0, 0, 0, 0, 0, 0, 1, 1]


def test_acronyms_and_halves_of_compounds_are_not_stop_words():
    words = word_table(["it IT on on-line OK mm-hmm"], language("en")).words
    assert words["stop"].tolist() == [True, False, True, False, False, True, True, True]


@settings(derandomize=True, deadline=None)
@given(st.text(), st.sampled_from(["en", "es", "ja", "hi"]))
def test_any_text_gives_words_in_order_within_it(text, code):
    table = word_table([text], language(code))
    assert all(0 <= word["start"] < word["end"] <= len(table.text) for word in table.words)
    assert (np.diff(table.words["start"]) >= 0).all()


PHRASES = st.lists(
    st.sampled_from(["Layer", "layers", "mask", "lay", "er", "-", " ", "東京", "都"]), min_size=1
)


@settings(derandomize=True, deadline=None)
@given(PHRASES, PHRASES, st.sampled_from(["en", "ja"]))
def test_hashes_agree_where_the_scorer_s_keys_do(one, other, code):
    texts, spoken = ["x" + "".join(one), "x" + "".join(other)], language(code)
    hashes = {phrase_hash(word_table([text], spoken).words) for text in texts}
    assert len(hashes) == len({phrase_key(text, spoken) for text in texts})


def test_a_tally_gives_zero_for_what_it_never_counted():
    asked = np.array([[1, 5], [7, 2**64 - 1]], np.uint64)
    assert Tally.of([np.array([5, 7], np.uint64), np.array([5], np.uint64)])[asked].tolist() == [
        [0, 2],
        [1, 0],
    ]
    assert Tally.of([])[asked].tolist() == [[0, 0], [0, 0]]
