import pytest

from tests.models_bench.summarize.test_baselines import clip
from tests.models_bench.tiny_encoder import build_tiny_encoder

for module in ("torch", "pocketsphinx", "textblob"):
    pytest.importorskip(module, reason="FluCovRank needs the models extra")

from models_bench.summarize.flucovrank import fusion, selection, summarizer, words  # noqa: E402
from models_bench.summarize.flucovrank.resources import Resources  # noqa: E402


@pytest.fixture(scope="module")
def resources(tmp_path_factory):
    return Resources(build_tiny_encoder(tmp_path_factory.mktemp("encoder"))["encoder"])


def text(sentence):
    return " ".join(word.text for word in sentence)


def test_fillers_repeats_duplicates_and_thin_utterances_go():
    said = ["Um, we we paint the the soft clouds.", "We paint the soft clouds!", "Yeah, it is a brush."]
    assert list(map(text, words.sentences_of(clip(said)))) == ["we paint the soft clouds"]


def test_fluency_prefers_english_word_order(resources):
    said = ["i", "would", "like", "to", "go"]
    assert resources.fluency(said) > 3 * resources.fluency(said[::-1])


def test_two_utterances_cross_where_they_share_words(resources, monkeypatch):
    # A tiny encoder finds all words alike.
    monkeypatch.setattr(fusion, "SYNONYMS", 2)
    sentences = words.sentences_of(clip(["artists like clouds in paris", "children see clouds at night"]))
    assert {text(path) for _, path in fusion.WordGraph(sentences, resources).lightest_paths(10)} == {
        "artists like clouds in paris",
        "artists like clouds at night",
        "children see clouds in paris",
        "children see clouds at night",
    }


def test_core_rank_sums_the_core_numbers_of_a_stems_neighbours(monkeypatch):
    monkeypatch.setattr(selection, "WINDOW", 2)
    # A triangle has core number 2, and its tail d has 1.
    assert selection.core_rank(list("abcad")) == pytest.approx(
        {"a": 5 / 15, "b": 4 / 15, "c": 4 / 15, "d": 2 / 15}
    )


def test_an_abstract_fills_its_budget_with_the_clips_own_words(resources):
    things = ["cloud", "brush", "canvas", "layer", "mask", "river", "horizon", "shadow", "tree", "window"]
    said = [
        f"we paint the {one} beside the {other} slowly"
        for one, other in zip(things, things[::-1], strict=True)
    ]
    written = summarizer.abstract(clip(said), resources).replace(".", "").split()
    assert len(written) == selection.BUDGET
    assert set(written) <= set(" ".join(said).split())
    assert summarizer.abstract(clip(["Yeah.", "Okay."]), resources) == ""
