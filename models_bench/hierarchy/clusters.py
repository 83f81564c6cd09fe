"""Algorithm 2 of Li et al. (2021): groups like summaries, to be joined in time order and summarized again."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import AgglomerativeClustering

from models_bench.hierarchy.settings import Settings

MOST_AT_ONCE = 1000
"""Clustering takes the square of its items, so a recording of many hours goes in stretches."""


def clusters_of(
    vectors: NDArray[np.float32],
    minutes: Sequence[float],
    words: Sequence[int],
    threshold: float,
    settings: Settings,
) -> list[list[int]]:
    """Each position is in one cluster, and a cluster of several has at most `cluster_words`."""
    times, clusters = np.array(minutes), []

    def divide(members: list[int], **stop: float | None) -> None:
        labels = [0]
        if len(members) > 1:
            apart = settings.distance_a_minute * np.abs(times[members, None] - times[members])
            distances = (1 - vectors[members] @ vectors[members].T).clip(0) + apart
            labels = AgglomerativeClustering(
                metric="precomputed", linkage=settings.linkage, **stop
            ).fit_predict(distances)
        groups = defaultdict(list)
        for member, label in zip(members, labels, strict=True):
            groups[label].append(member)
        for group in groups.values():
            size = sum(words[at] for at in group)
            if len(group) > 1 and size > settings.cluster_words:
                divide(group, n_clusters=min(len(group), -(-size // settings.cluster_words)))
            else:
                clusters.append(group)

    for first in range(0, len(words), MOST_AT_ONCE):
        stretch = list(range(first, min(first + MOST_AT_ONCE, len(words))))
        divide(stretch, n_clusters=None, distance_threshold=threshold)
    return sorted(clusters)
