import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.language import language
from corpus.text.phrases import PhraseFinder, phrase_key

ENGLISH = language("en")
TALK = ["Add two Layer Masks.", "Now the soft", "…", "brush, please 🎨", "A layer mask again"]


@pytest.mark.parametrize(
    ("code", "one", "other", "same"),
    [
        ("en", "Layer masks!", "layer-mask", True),
        ("en", "layer mask", "mask layer", False),
        ("es", "Canciones", "cancio\u0301n", True),
        ("ja", "機械 学習", "機械学習", True),
        ("en", " 🎨", "🎨", True),
        ("en", "🎨", "🎬", False),
    ],
)
def test_keys_ignore_case_punctuation_and_inflection(code, one, other, same):
    assert (phrase_key(one, language(code)) == phrase_key(other, language(code))) is same


@pytest.mark.parametrize(
    ("phrase", "within", "expected"),
    [
        ("layer mask", (), range(1)),
        ("layer mask", (1,), range(4, 5)),
        ("layer mask", (1, 3), None),
        ("soft brush", (), range(1, 4)),
        ("soft brush", (0, 2), None),
        ("soft brush", (2, 4), None),
        ("brush", (2, 2), None),
        ("again", (4, 4), range(4, 5)),
        ("rush", (), None),
        ("🎨", (), range(3, 4)),
        ("🎨", (0, 2), None),
        (" ", (), None),
    ],
)
def test_finds_whole_words_between_two_texts(phrase, within, expected):
    assert PhraseFinder(TALK, ENGLISH).find(phrase, *within) == expected


@pytest.mark.parametrize(
    ("phrase", "within", "expected"),
    [
        ("機械学習", (), range(1)),
        ("機械学習", (1,), range(2, 4)),
        ("機械学習", (1, 2), None),
        ("東京", (), range(1, 2)),
        ("京", (), None),
        ("ＰＹＴＨＯＮ", (), range(3, 4)),
    ],
)
def test_finds_japanese_on_the_edges_of_words(phrase, within, expected):
    texts = ["今日は機械学習の話です。", "東京に行きます。", "次は機械", "学習とPythonです。"]
    assert PhraseFinder(texts, language("ja")).find(phrase, *within) == expected


words = st.lists(st.sampled_from(["sky", "sea", "ski", "s"]), max_size=3)


@given(st.lists(words, min_size=1, max_size=5), words.filter(bool), st.data())
def test_finds_what_a_word_by_word_search_does(texts, phrase, data):
    first = data.draw(st.integers(0, len(texts) - 1))
    last = data.draw(st.integers(first, len(texts) - 1))
    spoken = [(word, n) for n in range(first, last + 1) for word in texts[n]]
    runs = (spoken[at : at + len(phrase)] for at in range(len(spoken)))
    found = (range(run[0][1], run[-1][1] + 1) for run in runs if [word for word, _ in run] == phrase)
    finder = PhraseFinder([" ".join(text) for text in texts], ENGLISH)
    assert finder.find(" ".join(phrase), first, last) == next(found, None)
