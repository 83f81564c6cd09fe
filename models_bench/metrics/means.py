"""A figure that is a mean over clips or segments, with its bootstrap resamples."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from annotation.agreement.estimate import Estimate, draw, estimate, resampling_units, undefined


class Figure(Struct):
    """Resampling is seeded, so two systems' figures for the same items are paired, resample by resample."""

    value: float | None
    resampled: list[float] = []
    items: int = 0
    """How many it is a mean of."""
    reason: str = ""
    """Why `value` is None."""

    @property
    def estimate(self) -> Estimate:
        return undefined(self.reason) if self.value is None else estimate(self.value, self.resampled)

    def __sub__(self, other: "Figure") -> "Figure":
        if self.value is None or other.value is None:
            return Figure(None, reason=self.reason or other.reason)
        return Figure(
            self.value - other.value, np.subtract(self.resampled, other.resampled).tolist(), self.items
        )


def column_means(rows: Sequence[Sequence[float]], recordings: Sequence[str]) -> list[Figure]:
    """`rows` holds each item's figures, and `recordings` the recording that each item is from."""
    figures, units = np.array(rows, dtype=np.float64), resampling_units(recordings)
    sizes = np.bincount(units)
    drawn = draw(len(sizes))
    return [
        Figure(
            float(column.mean()), (drawn @ np.bincount(units, column) / (drawn @ sizes)).tolist(), len(rows)
        )
        for column in figures.T
    ]


def harmonic_mean(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0


def macro_f1(precision: Figure, recall: Figure) -> Figure:
    if precision.value is None or recall.value is None:
        return precision
    resampled = map(harmonic_mean, precision.resampled, recall.resampled)
    return Figure(harmonic_mean(precision.value, recall.value), list(resampled), precision.items)
