"""Shares that are pooled for each pair of people, then averaged over pairs."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.agreement.estimate import draw

Shares = NDArray[np.float64]
"""The last axis is the figure. NaN where nothing was counted."""


class Tally(NamedTuple):
    """What two people's work adds to several figures, each a part over a whole."""

    people: tuple[str, str]
    unit: Hashable
    """What the bootstrap draws it with."""
    counts: NDArray[np.float64]
    """As [part or whole, figure]."""


def mean_shares(tallies: Sequence[Tally]) -> Shares:
    pooled = [np.sum([tally.counts for tally in own], axis=0) for own in by_pair(tallies).values()]
    return _mean_over_pairs(np.array(pooled))


def resampled_shares(tallies: Sequence[Tally]) -> Shares:
    """As [resample, figure]."""
    units = {unit: number for number, unit in enumerate(dict.fromkeys(tally.unit for tally in tallies))}
    weights = draw(len(units)).astype(np.float64)
    pooled = [
        np.tensordot(weights[:, [units[tally.unit] for tally in own]], [tally.counts for tally in own], 1)
        for own in by_pair(tallies).values()
    ]
    return _mean_over_pairs(np.array(pooled))


def by_pair(tallies: Sequence[Tally]) -> dict[tuple[str, str], list[Tally]]:
    grouped = defaultdict(list)
    for tally in tallies:
        grouped[tally.people].append(tally)
    return dict(sorted(grouped.items()))


def _mean_over_pairs(pooled: NDArray[np.float64]) -> Shares:
    """A pair with nothing counted is left out."""
    parts, wholes = pooled[..., 0, :], pooled[..., 1, :]
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(parts / wholes, axis=0) / np.count_nonzero(wholes, axis=0))
