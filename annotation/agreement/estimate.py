"""A figure with its 95% bootstrap interval, or the reason why there is none."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

RESAMPLES = 1000
SEED = 0
# With fewer recordings than this, resampling them gives too few distinct samples.
LEAST_RECORDINGS = 10


class Estimate(Struct):
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None
    """Why `value` is null."""


def undefined(reason: str) -> Estimate:
    return Estimate(None, reason=reason)


def resampling_units(recordings: Sequence[Hashable]) -> NDArray[np.intp]:
    """For each item (a clip, say), the number of the unit that it is resampled with."""
    numbers = {recording: number for number, recording in enumerate(dict.fromkeys(recordings))}
    if len(numbers) < LEAST_RECORDINGS:
        return np.arange(len(recordings))
    return np.array([numbers[recording] for recording in recordings], dtype=np.intp)


def draw(units: int) -> NDArray[np.int64]:
    """How often each unit is drawn in each resample, as [resample, unit]. One unit cannot be resampled."""
    if units < 2:
        return np.zeros((0, units), dtype=np.int64)
    return np.random.default_rng(SEED).multinomial(units, np.full(units, 1 / units), size=RESAMPLES)


def resample(recordings: Sequence[Hashable]) -> NDArray[np.int64]:
    """Given each item's recording, the item's weight in each resample, as [resample, item]."""
    units = resampling_units(recordings)
    return draw(int(units.max(initial=-1)) + 1)[:, units]


def estimate(value: float, resampled: NDArray[np.float64] | Sequence[float]) -> Estimate:
    """The percentile interval around `value`. Resamples in which the figure is undefined are left out."""
    defined = [figure for figure in resampled if math.isfinite(figure)]
    if not defined:
        return Estimate(float(value))
    low, high = np.percentile(defined, [2.5, 97.5])
    return Estimate(float(value), float(low), float(high))


def in_words(figure: Estimate) -> str:
    if figure.value is None:
        return f"undefined. {figure.reason}"
    interval = "" if figure.low is None else f" (95% interval {figure.low:.3f} to {figure.high:.3f})"
    return f"{figure.value:.3f}{interval}"
