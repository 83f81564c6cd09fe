"""TextRank (Mihalcea and Tarau 2004), with the edge weights that sumy gives it."""

from collections import Counter

import numpy as np

from corpus.text.language import language
from models_bench.summarize.clips import Clip

DAMPING = 0.85


def textrank(clip: Clip) -> list[int]:
    spoken = language(clip.language)
    bags = [
        Counter(spoken.stem(word) for word in spoken.words(utterance.text) if not spoken.is_stop_word(word))
        for utterance in clip.candidates
    ]
    if not bags:
        return []
    columns = {stem: column for column, stem in enumerate(dict.fromkeys(s for bag in bags for s in bag))}
    counts = np.zeros((len(bags), len(columns)))
    for row, bag in enumerate(bags):
        counts[row, [columns[stem] for stem in bag]] = list(bag.values())

    log_lengths = np.log(counts.sum(axis=1).clip(min=1))
    lengths = log_lengths[:, None] + log_lengths
    edges = counts @ counts.T / np.where(lengths > 0, lengths, 1)
    totals = edges.sum(axis=1, keepdims=True)
    moves = edges / np.where(totals > 0, totals, 1)
    # PageRank's fixed point, solved directly. Rounding keeps equal utterances tied on every machine.
    ranks = np.linalg.solve(np.eye(len(bags)) - DAMPING * moves.T, np.ones(len(bags)))
    return clip.best_first(ranks.round(9))
