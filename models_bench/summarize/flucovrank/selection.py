"""Fills a budget of words with the sentences that hold the most central and most varied stems."""

from collections.abc import Mapping, Sequence

import numpy as np

from models_bench.summarize.flucovrank.words import Sentence

WINDOW = 12
BUDGET = 50
SCALING = 1.3
DIVERSITY = 0.4


def core_rank(stems: Sequence[str]) -> dict[str, float]:
    """CoreRank (Tixier et al. 2016): the sum of each stem's neighbours' core numbers, out of a total of 1."""
    names, nodes = np.unique(stems, return_inverse=True)
    edges = np.zeros((len(names), len(names)))
    for gap in range(1, WINDOW):
        np.add.at(edges, (nodes[:-gap], nodes[gap:]), 1)
    edges = edges + edges.T
    np.fill_diagonal(edges, 0)

    degrees, cores, core = edges.sum(axis=1), np.zeros(len(names)), 0.0
    for _ in names:
        weakest = degrees.argmin()
        cores[weakest] = core = max(core, degrees[weakest])
        degrees -= edges[weakest]
        degrees[weakest] = np.inf
    ranks = (edges > 0) @ cores
    return dict(zip(names.tolist(), (ranks / (ranks.sum() or 1)).tolist(), strict=True))


def select(
    sentences: Sequence[Sentence], ranks: Mapping[str, float], cluster_of: Mapping[str, int]
) -> list[Sentence]:
    """Greedy, by gain for length (Lin and Bilmes 2010). `cluster_of` puts like stems together."""
    clusters = len(set(cluster_of.values()))

    def worth(summary: Sequence[Sentence]) -> float:
        stems = [word.stem for sentence in summary for word in sentence if word.stem]
        return sum(ranks[stem] for stem in stems) + DIVERSITY * len({cluster_of[s] for s in stems}) / clusters

    chosen: list[Sentence] = []
    left, room = list(dict.fromkeys(sentences)), BUDGET
    while left and room > 0:
        so_far = worth(chosen)
        gains = [(worth([*chosen, sentence]) - so_far) / len(sentence) ** SCALING for sentence in left]
        chosen.append(left.pop(gains.index(max(gains)))[:room])
        room -= len(chosen[-1])
    return max([chosen, *([sentence[:BUDGET]] for sentence in sentences)], key=worth)
