"""The coefficients, on published tables and against the libraries."""

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from annotation.agreement import coefficients
from annotation.agreement.estimate import resampling_units


def figure(measure, table):
    """The value, and the closed form's value from a resample that is the table itself."""
    once = np.ones(len(table), dtype=int)
    estimate = measure(np.array(table), once, once[None])
    return estimate.value, estimate.low


def test_fleiss_kappa_of_the_worked_example_of_ten_subjects_and_fourteen_raters():
    table = [
        *([0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]),
        *([7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]),
    ]
    assert figure(coefficients.fleiss_kappa, table) == pytest.approx((0.210, 0.210), abs=5e-4)


def test_alpha_of_krippendorffs_2011_example_of_four_observers_with_missing_data():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    table = [[unit.count(value) for value in "12345"] for unit in zip(*observers, strict=True)]
    pairable = [row for row in table if sum(row) > 1]
    assert figure(coefficients.krippendorff_alpha, pairable) == pytest.approx((0.743, 0.743), abs=5e-4)


def test_cohens_kappa_of_two_readers_of_fifty_proposals():
    assert coefficients.cohen_kappa(np.array([[20, 5], [10, 15]])).value == pytest.approx(0.4)


def weighted_tables(raters):
    answers = raters.flatmap(lambda n: st.lists(st.integers(0, 2), min_size=n, max_size=n))
    rows = answers.map(lambda given: np.bincount(given, minlength=3))
    return st.lists(st.tuples(rows, st.integers(0, 4)), min_size=2, max_size=8)


def spelled_out(weighted):
    patterns, weights = map(np.array, zip(*weighted, strict=True))
    assume(np.count_nonzero(weights @ patterns) > 1)
    return patterns, weights[None], np.repeat(patterns, weights, axis=0)


@given(st.integers(2, 6).map(st.just).flatmap(weighted_tables))
def test_the_closed_form_of_kappa_equals_statsmodels(weighted):
    patterns, weights, table = spelled_out(weighted)
    assert coefficients.weighted_kappa(patterns, weights)[0] == pytest.approx(inter_rater.fleiss_kappa(table))


@given(weighted_tables(st.integers(2, 6)))
def test_the_closed_form_of_alpha_equals_the_krippendorff_library(weighted):
    patterns, weights, table = spelled_out(weighted)
    expected = krippendorff.alpha(value_counts=table, level_of_measurement="nominal")
    assert coefficients.weighted_alpha(patterns, weights)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("recordings", "units"), [(9, 18), (10, 10)])
def test_the_bootstrap_draws_recordings_unless_there_are_fewer_than_ten(recordings, units):
    assert len(set(resampling_units([*range(recordings)] * 2))) == units
