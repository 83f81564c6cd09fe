"""Algorithm 2 of Li et al. (2021): groups like summaries, to be joined in time order and summarized again."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import AgglomerativeClustering

from models_bench.hierarchy.settings import Settings

MOST_AT_ONCE = 1000
"""Clustering takes the square of its items, so a recording of many hours goes in stretches."""
CUT_COST, SIZE_COST = 0.6, 0.5
"""What a topic costs, and its distance from the usual size, beside the squared distances of its items."""
MOST_TIMES_USUAL = 4


def clusters_of(
    vectors: NDArray[np.float32],
    minutes: Sequence[float],
    words: Sequence[int],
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
        divide(stretch, n_clusters=None, distance_threshold=settings.distance)
    return sorted(clusters)


def topics_of(vectors: NDArray[np.float32], words: Sequence[int], settings: Settings) -> list[list[int]]:
    """Cuts the items into runs that are alike within and of much the same size, to read as an outline.

    Their number grows as the root of the length. Dynamic programming finds the cheapest cuts.
    """
    usual = max(settings.topic_words, 3 * sum(words) ** 0.5)
    sums, before = np.cumsum(np.pad(vectors, ((1, 0), (0, 0))), axis=0, dtype=float), np.cumsum([0, *words])
    costs, starts = np.zeros(len(before)), [0]
    for end in range(1, len(before)):
        earliest = min(int(np.searchsorted(before, before[end] - MOST_TIMES_USUAL * usual)), end - 1)
        firsts = np.arange(earliest, end)
        spread = (end - firsts) - np.square(sums[end] - sums[firsts]).sum(axis=1) / (end - firsts)
        odd_size = np.log((before[end] - before[firsts]).clip(1) / usual) ** 2
        totals = costs[firsts] + spread + CUT_COST + SIZE_COST * odd_size
        costs[end] = totals.min()
        starts.append(earliest + int(totals.argmin()))
    topics, end = [], len(words)
    while end:
        topics.append(list(range(starts[end], end)))
        end = starts[end]
    return topics[::-1]
