import pytest

from corpus.text.language import language
from models_bench.metrics.keyphrases import distinct, precision_and_recall


def test_phrases_that_share_their_stems_count_once():
    phrases = ["Layer masks", " ", "layer-mask", "masked layers", "layer masking"]
    assert distinct(phrases, language("en")) == {"layer mask": "Layer masks", "mask layer": "masked layers"}


@pytest.mark.parametrize(
    ("predicted", "cutoff", "expected"),
    [
        ("a", 3, (1 / 3, 1 / 2)),
        ("a", None, (1, 1 / 2)),
        ("xyab", 3, (1 / 3, 1 / 2)),
        ("xyab", None, (1 / 2, 1)),
        ("", None, (0, 0)),
    ],
)
def test_precision_divides_by_the_cutoff_or_else_by_the_number_given(predicted, cutoff, expected):
    assert precision_and_recall(list(predicted), ["a", "b"], cutoff) == expected
