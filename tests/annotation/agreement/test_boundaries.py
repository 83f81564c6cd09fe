from itertools import pairwise

import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st

from annotation.agreement.boundaries import mutual_window_diff, pk, similarity_parts, window_diff


@st.composite
def two_cuts(draw):
    length = draw(st.integers(3, 40))
    edges = st.sets(st.integers(1, length - 1)).map(lambda inner: [0, *sorted(inner), length])
    return [tuple(after - before for before, after in pairwise(draw(edges))) for _ in range(2)]


def test_windows_worked_on_paper():
    # The reference cuts 8 utterances before 4, so its window is 2, and windows start at 0 to 5.
    # Its boundaries in each:            0 0 1 1 0 0
    # The other's, cut before 3 and 4:   0 1 2 1 0 0
    assert window_diff((4, 4), (3, 1, 4)) == pytest.approx(2 / 6)
    assert pk((4, 4), (3, 1, 4)) == pytest.approx(1 / 6)


def test_mutual_window_diff_averages_both_orders():
    # Cut before 6 of 12: a window of 3, and 3 of 9 hold the boundary. Uncut: a window of 6, and all 6 do.
    assert mutual_window_diff((6, 6), (12,)) == pytest.approx((3 / 9 + 6 / 6) / 2)


def test_boundary_similarity_worked_on_paper():
    # Before 2, 5 and 9, against 2 and 6: a match (1), a near miss (1/2) and a miss (0).
    assert similarity_parts((2, 3, 4, 3), (2, 4, 6)) == (1.5, 3)


def test_cutting_nothing_is_not_agreement():
    assert similarity_parts((9,), (9,)) == (0, 0)
    assert mutual_window_diff((9,), (9,)) is None


@pytest.mark.parametrize("cut", [(1,), (2,), (1, 1)])
def test_a_recording_shorter_than_a_window_has_no_figure(cut):
    assert [measure(cut, cut) for measure in (pk, window_diff, mutual_window_diff)] == [None] * 3


def test_a_window_that_is_too_wide_for_segeval():
    # The window is 750. Moving the boundary by 10 changes 10 windows at each end, of 2,250.
    assert window_diff((1500, 1500), (1510, 1490)) == pytest.approx(20 / 2250)


def test_cuts_of_different_recordings_are_an_error():
    with pytest.raises(ValueError, match="covers 5 utterances and the other 6"):
        pk((2, 3), (3, 3))


@given(two_cuts())
def test_the_figures_are_segevals(cuts):
    reference, hypothesis = cuts
    assert pk(*cuts) == pytest.approx(float(segeval.pk(hypothesis, reference)))
    assert window_diff(*cuts) == pytest.approx(float(segeval.window_diff(hypothesis, reference)))
    credit, out_of = similarity_parts(*cuts)
    if len(reference) + len(hypothesis) > 2:
        assert credit / out_of == pytest.approx(float(segeval.boundary_similarity(*cuts)))
