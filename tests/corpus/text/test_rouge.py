import pytest
from msgspec.structs import astuple
from rouge_score.rouge_scorer import RougeScorer

from corpus.text.language import language
from corpus.text.rouge import RougeScores, rouge


def test_english_gives_the_librarys_own_numbers():
    reference, prediction = (
        "The naïve artist's painting clouds.\nShe stops.",
        "She stops. An artist paints clouds",
    )
    scores = RougeScorer(["rouge1", "rouge2", "rougeL"]).score(reference, prediction)
    assert astuple(rouge(reference, prediction, language("en"))) == tuple(s.fmeasure for s in scores.values())


@pytest.mark.parametrize(
    ("code", "reference", "prediction", "expected"),
    [
        ("es", "El niño pintó nubes", "el niño pintá nubes", (3 / 4, 1 / 3, 3 / 4)),
        ("ja", "今日は雲の絵", "今日は海の絵", (4 / 5, 2 / 4, 4 / 5)),
    ],
)
def test_other_languages_score_whole_words(code, reference, prediction, expected):
    assert astuple(rouge(reference, prediction, language(code))) == pytest.approx(expected)


def test_an_empty_prediction_scores_nothing():
    assert rouge("Some words", "", language("en")) == RougeScores(0.0, 0.0, 0.0)
