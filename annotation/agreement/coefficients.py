"""Chance-corrected agreement on tables of [item, category], each cell the number of raters who chose it.

Fleiss (1971), Cohen (1960) and Krippendorff (2004). The figures come from statsmodels and krippendorff.
Neither takes weights, so the thousand resamples of an interval use the closed forms here.
"""

import numpy as np
from numpy.typing import NDArray

from annotation.agreement.estimate import Estimate, estimate, undefined

Table = NDArray[np.int64]

NO_OVERLAP = "Nothing has been labelled by two or more people yet."
ONE_CATEGORY = "Everyone gave the same answer throughout, so agreement cannot be told from chance."


def fleiss_kappa(patterns: Table, counts: Table, resampled: Table) -> Estimate:
    """`patterns` are the distinct rows. They occur `counts` times, and `resampled` times in each resample."""
    from statsmodels.stats.inter_rater import fleiss_kappa as library_kappa

    if reason := _why_undefined(patterns, counts):
        return undefined(reason)
    return estimate(library_kappa(np.repeat(patterns, counts, axis=0)), weighted_kappa(patterns, resampled))


def krippendorff_alpha(patterns: Table, counts: Table, resampled: Table) -> Estimate:
    """Nominal alpha. Rows may have different numbers of raters, two at least."""
    from krippendorff import alpha

    if reason := _why_undefined(patterns, counts):
        return undefined(reason)
    value = alpha(value_counts=np.repeat(patterns, counts, axis=0), level_of_measurement="nominal")
    return estimate(value, weighted_alpha(patterns, resampled))


def cohen_kappa(confusion: Table) -> Estimate:
    from statsmodels.stats.inter_rater import cohens_kappa

    if not confusion.sum():
        return undefined(NO_OVERLAP)
    if np.diagonal(confusion).max() == confusion.sum():
        return undefined(ONE_CATEGORY)
    # The library also works out a variance, which can be undefined where kappa is not.
    with np.errstate(all="ignore"):
        return Estimate(float(cohens_kappa(confusion, return_results=False)))


def weighted_kappa(patterns: Table, weights: Table) -> NDArray[np.float64]:
    chosen = weights @ patterns
    with np.errstate(all="ignore"):
        observed = weights @ agreeing_pairs(patterns) / weights.sum(axis=1)
        expected = (chosen**2).sum(axis=1) / chosen.sum(axis=1) ** 2
        return np.asarray((observed - expected) / (1 - expected))


def weighted_alpha(patterns: Table, weights: Table) -> NDArray[np.float64]:
    chosen = weights @ patterns
    total = chosen.sum(axis=1)
    with np.errstate(all="ignore"):
        observed = weights @ (patterns.sum(axis=1) * (1 - agreeing_pairs(patterns)))
        expected = (total**2 - (chosen**2).sum(axis=1)) / (total - 1)
        return np.asarray(1 - observed / expected)


def agreeing_pairs(table: Table) -> NDArray[np.float64]:
    """For each row, the share of its pairs of raters who chose the same."""
    raters = table.sum(axis=1)
    return np.asarray((table * (table - 1)).sum(axis=1) / (raters * (raters - 1)))


def _why_undefined(patterns: Table, counts: Table) -> str | None:
    if not counts.sum():
        return NO_OVERLAP
    return ONE_CATEGORY if np.count_nonzero(counts @ patterns) < 2 else None
