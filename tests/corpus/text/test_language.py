import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.language import language
from workspace.errors import Refused


@pytest.mark.parametrize(
    ("given_as", "code"),
    [
        ("EN", "en"),
        ("en-US", "en"),
        ("pt_BR", "pt"),
        ("english", "en"),
        ("spa", "es"),
        ("jw", "jv"),
        ("myanmar", "my"),
    ],
)
def test_spellings_of_a_language_give_the_same_one(given_as, code):
    assert language(given_as) is language(code)
    assert language(given_as).code == code


@pytest.mark.parametrize("code", ["", "xx", "auto", "und", "12"])
def test_what_is_not_a_language_is_refused(code):
    with pytest.raises(Refused, match="is not a language"):
        language(code)


def test_a_language_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(language("es"))) is language("es")


@pytest.mark.parametrize(
    ("code", "text", "words", "count"),
    [
        ("en", "Anna's web-design, 2 ways!", ["anna", "s", "web", "design", "2", "ways"], 4),
        ("en", "Anna’s ﬁne pho\xadto ❤️", ["anna", "s", "fine", "photo"], 4),
        ("es", "¿El NIN\u0303O pintó?", ["el", "niño", "pintó"], 3),
        ("hi", "हिन्दी भाषा।", ["हिन्दी", "भाषा"], 2),
        ("ja", "今日は雲の絵。Ｐｈｏｔｏｓｈｏｐで", ["今日", "は", "雲", "の", "絵", "photoshop", "で"], 7),
        ("zh", "我们喜欢音乐。", ["我们", "喜欢", "音乐"], 3),
        ("th", "ภาษาไทยง่าย", ["ภาษา", "ไทย", "ง่าย"], 3),
    ],
)
def test_words_and_their_count(code, text, words, count):
    assert (language(code).words(text), language(code).count_words(text)) == (words, count)


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_words_do_not_depend_on_the_rest_of_the_text(text):
    assert language("en").words(f"{text} é") == [*language("en").words(text), "é"]


@given(st.text() | st.text(" \t\n\x1c\x85\xa0\u2003\u3000.a絵é"), st.sampled_from(["en", "ja"]))
def test_joined_words_are_the_words(text, code):
    assert language(code).joined_words(text) == " ".join(language(code).words(text))


def test_stems():
    stems = [
        language(code).stem(word) for code, word in [("en", "painting"), ("es", "pintando"), ("ja", "絵")]
    ]
    assert stems == ["paint", "pint", "絵"]


@pytest.mark.parametrize(
    ("code", "text", "topical"),
    [
        ("en", "Um, I don't like the design, art or web work", ["design", "art", "web", "work"]),
        ("es", "Pues el trabajo de diseño", ["trabajo", "diseño"]),
        ("ja", "これは雲の絵です", ["雲", "絵"]),
    ],
)
def test_stop_words_leave_the_topic(code, text, topical):
    spoken = language(code)
    assert [word for word in spoken.words(text) if not spoken.is_stop_word(word)] == topical


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        (
            "en",
            ["Ask Dr. J. Smith about 3.5 things, e.g. this.", "it works... sort of!", '"Why?" she asked.'],
        ),
        ("es", ["Hola, Sra. García.", "¿Qué tal?"]),
        ("ja", ["今日は、晴れです。", "「本当？」", "はい"]),
    ],
)
def test_sentences_undo_a_join(code, sentences):
    assert language(code).sentences(language(code).join(sentences)) == sentences


def test_japanese_keeps_a_space_only_between_latin_words():
    assert language("ja").join(["今日は", " Adobe", "Photoshop", "", "です"]) == "今日はAdobe Photoshopです"
