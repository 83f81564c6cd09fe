import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_bench.keyphrase.baselines import commonest, cut_evenly, even, tfidf, yake
from models_bench.keyphrase.passages import whole_recording
from models_bench.keyphrase.recordings import labelled_recordings
from tests.models_bench.releases import keyphrase_splits, segmented, write_release
from workspace.progress import QUIET


def passage(*utterances, code="en"):
    return whole_recording("talk", code, "", list(utterances))


def test_tfidf_prefers_what_is_frequent_here_and_rare_elsewhere():
    passages = [passage("Canvas, and brushes, and the brush, and ochre."), passage("The canvas.")]
    assert tfidf(passages, QUIET) == [["brushes", "ochre", "Canvas"], ["canvas"]]


def test_yake_prefers_a_repeated_name_that_comes_early():
    said = passage("We open Adobe Fresco.", "A pencil is nice.", "In Adobe Fresco the paint spreads.")
    assert "Adobe Fresco" in yake([said], QUIET)[0][:2]


@pytest.mark.parametrize("extract", [tfidf, yake])
def test_a_passage_of_stop_words_has_no_phrase(extract):
    assert extract([passage("And so it is, isn't it?", "… 42"), passage("")], QUIET) == [[], []]


@pytest.mark.parametrize("extract", [tfidf, yake])
@pytest.mark.parametrize(
    ("code", "text", "phrase"),
    [
        ("es", "El pincel, y los pinceles, y la nube.", "pincel"),
        ("ja", "これは絵本です。その絵本です。", "絵本"),
    ],
)
def test_other_languages(extract, code, text, phrase):
    assert extract([passage(text, code=code)], QUIET)[0][0] == phrase


def test_commonest_counts_only_the_train_split(tmp_path):
    train = segmented("a", "train", [(["One."], ["sky", "Clouds", "cloud"]), (["Two."], ["cloud"])])
    test = segmented("b", "test", [(["Three."], ["rain"])] * 3)
    extract = commonest(write_release(tmp_path, [train, test]), "paragraphs")
    assert extract([passage("Anything.")], QUIET) == [["Clouds", "sky"]]


def test_even_takes_its_length_from_the_train_split(tmp_path):
    release = write_release(tmp_path, keyphrase_splits())
    recordings = labelled_recordings(release, "chapters", "test")
    assert [even(release, level)(recordings, QUIET) for level in ("paragraphs", "chapters")] == [
        [[0, 3, 6, 9]],
        [[0, 6]],
    ]


@given(st.lists(st.integers(0, 50), min_size=1), st.integers(1, 100))
def test_an_even_cut_starts_at_zero_and_rises(counts, words):
    firsts = cut_evenly(counts, words)
    assert firsts == sorted({0, *firsts})
    assert firsts[-1] < len(counts)
    assert len(firsts) <= max(1, round(sum(counts) / words))
