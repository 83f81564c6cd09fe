"""The mean of a figure over clips, with its interval."""

from collections.abc import Sequence

import numpy as np

from annotation.agreement.estimate import Estimate, estimate, resample


def column_means(rows: Sequence[Sequence[float]], recordings: Sequence[str]) -> list[Estimate]:
    """`rows` holds each clip's figures, and `recordings` the recording that each clip is from."""
    figures = np.array(rows, dtype=np.float64)
    weights = resample(recordings)
    resampled = weights @ figures / weights.sum(axis=1, keepdims=True)
    return [estimate(mean, column) for mean, column in zip(figures.mean(axis=0), resampled.T, strict=True)]
