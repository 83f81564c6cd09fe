import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_bench.metrics.extracts import match

positions = st.sets(st.integers(0, 12))


def test_two_of_five_picks_among_four():
    assert match([1, 2, 3, 4, 5], [4, 5, 6, 7]) == pytest.approx((0.4, 0.5, 4 / 9))


def test_no_pick_scores_zero():
    assert match([], [1]) == (0, 0, 0)


@given(positions, positions)
def test_f1_is_the_harmonic_mean(picked, reference):
    precision, recall, f1 = match(picked, reference)
    assert f1 * (precision + recall) == pytest.approx(2 * precision * recall)
    assert match(reference, picked) == (recall, precision, f1)
