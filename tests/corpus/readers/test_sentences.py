from hypothesis import given
from hypothesis import strategies as st

from corpus.readers.draft import DraftUtterance, DraftWord
from corpus.readers.sentences import into_sentences
from corpus.readers.times import timed_utterances
from corpus.text.language import language


def cut(fragments, code="en"):
    drafts = [DraftUtterance(start=start, end=end, text=text) for start, end, text in fragments]
    sentences = into_sentences(timed_utterances(drafts, language(code)), language(code))
    return [(each.start_ms, each.end_ms, each.text) for each in sentences]


def test_a_sentence_that_ends_inside_a_caption_takes_its_share_of_the_time():
    assert cut([(0, 2, "Ask Dr."), (2, 4, "Lee. Then"), (4, 5, "go.")]) == [
        (0, 3000, "Ask Dr. Lee."),
        (3000, 5000, "Then go."),
    ]


def test_a_short_caption_of_whole_sentences_keeps_its_true_times():
    assert cut([(0, 2, "Yes. Go on.")]) == [(0, 2000, "Yes. Go on.")]


def test_sounds_and_new_turns_stand_alone():
    texts = [text for *_, text in cut([(0, 1, "[Music]"), (1, 2, "and so"), (2, 3, ">> wait\n- no.")])]
    assert texts == ["[Music]", "and so", ">> wait", "- no."]


def test_unpunctuated_speech_is_cut_at_pauses():
    assert cut([(0, 1, "so we"), (1.1, 2, "paint"), (3, 4, "next")]) == [
        (0, 2000, "so we paint"),
        (3000, 4000, "next"),
    ]


def test_speech_with_no_pause_is_cut_to_a_readable_length():
    sentences = cut([(second, second + 1, "one two three four") for second in range(16)])
    assert [len(text.split()) for *_, text in sentences] == [28, 28, 8]


def test_japanese_is_joined_without_spaces():
    sentences = cut([(0, 1, "今日は雲の"), (1, 2, "絵を\n描きます。次に"), (2, 3, "海です。")], "ja")
    assert [text for *_, text in sentences] == ["今日は雲の絵を描きます。", "次に海です。"]


words = st.sampled_from(["so", "Yes.", "Dr.", "well,", "why?", "[Music]", ">>", "-", "3.5", "…"])


@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.sampled_from("AAB"), st.lists(words, max_size=70), st.booleans())
    )
)
def test_no_word_is_lost_added_moved_or_given_to_another_speaker(fragments):
    drafts = [
        DraftUtterance(
            start=start,
            end=start + 2,
            speaker=speaker,
            text=" ".join(said),
            words=[
                DraftWord(word, start + at / 50, start + at / 50) for at, word in enumerate(said) if timed
            ],
        )
        for start, speaker, said, timed in fragments
    ]
    sentences = into_sentences(timed_utterances(drafts, language("en")), language("en"))
    assert [(each.speaker, word) for each in sentences for word in each.text.split()] == [
        (speaker, word) for _, speaker, said, _ in fragments for word in said
    ]
    for index, each in enumerate(sentences):
        assert each.index == index
        assert each.start_ms <= each.end_ms
        assert 1 <= each.word_count <= 60
        assert [word.text for word in each.words] in ([], each.text.split())
