"""What the summarizers that count words share."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from corpus.text.language import language
from models_bench.summarize.clips import Clip

DAMPING = 0.85

Table = NDArray[np.float64]


def stem_counts(clip: Clip) -> Table:
    """A row for each candidate, and a column for each stem that is not a stop word's."""
    spoken = language(clip.language)
    bags = [
        Counter(spoken.stem(word) for word in spoken.words(utterance.text) if not spoken.is_stop_word(word))
        for utterance in clip.candidates
    ]
    columns = {stem: column for column, stem in enumerate(dict.fromkeys(s for bag in bags for s in bag))}
    counts = np.zeros((len(bags), len(columns)))
    for row, bag in enumerate(bags):
        counts[row, [columns[stem] for stem in bag]] = list(bag.values())
    return counts


def tfidf_cosines(counts: Table) -> Table:
    """Between each two rows. A row of no words is like none, itself included."""
    weighted = counts * np.log((len(counts) + 1) / np.count_nonzero(counts, axis=0))
    lengths = np.linalg.norm(weighted, axis=1, keepdims=True)
    units = weighted / np.where(lengths > 0, lengths, 1)
    return np.asarray(units @ units.T)


def page_rank(edges: Table) -> Table:
    totals = edges.sum(axis=1, keepdims=True)
    moves = edges / np.where(totals > 0, totals, 1)
    # The fixed point, solved directly. Rounding keeps equal utterances tied on every machine.
    ranks = np.linalg.solve(np.eye(len(edges)) - DAMPING * moves.T, np.ones(len(edges)))
    return np.asarray(ranks.round(9), np.float64)
