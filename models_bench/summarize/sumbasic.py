"""SumBasic (Vanderwende et al. 2007), as sumy runs it."""

import numpy as np

from models_bench.summarize.bags import stem_counts
from models_bench.summarize.clips import Clip


def sumbasic(clip: Clip) -> list[int]:
    """Takes the utterance whose stems are likeliest on average, squares their probabilities, and repeats."""
    counts, candidates = stem_counts(clip), clip.candidates
    probabilities = counts.sum(axis=0) / max(1, counts.sum())
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    taken: list[int] = []
    for _ in candidates:
        means = (shares @ probabilities).round(12)
        means[taken] = -1
        taken.append(int(np.argmax(means)))
        probabilities[counts[taken[-1]] > 0] **= 2
    return [candidates[at].index for at in taken]
