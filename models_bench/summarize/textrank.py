"""TextRank (Mihalcea and Tarau 2004), with the edge weights that sumy gives it."""

import numpy as np

from models_bench.summarize.bags import page_rank, stem_counts
from models_bench.summarize.clips import Clip


def textrank(clip: Clip) -> list[int]:
    counts = stem_counts(clip)
    log_lengths = np.log(counts.sum(axis=1).clip(min=1))
    lengths = log_lengths[:, None] + log_lengths
    return clip.best_first(page_rank(counts @ counts.T / np.where(lengths > 0, lengths, 1)))
