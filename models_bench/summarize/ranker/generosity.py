"""How freely each clip's labeller picked.

One person picks a tenth of a clip and another half. That says nothing of which utterances are best, so every
learner is told it in training, and learns only the order within a clip.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

# A clip counts as having this many more utterances, picked at the usual rate.
PRIOR_UTTERANCES = 5


def picked_share(picks: Sequence[NDArray[np.bool_]]) -> float:
    return float((sum(map(np.sum, picks)) + 1) / (sum(map(len, picks)) + 2))


def generosities(picks: Sequence[NDArray[np.bool_]]) -> list[float]:
    """For each clip, the log-odds of a pick there less those in all the clips."""
    usual = picked_share(picks)
    shares = [(each.sum() + PRIOR_UTTERANCES * usual) / (len(each) + PRIOR_UTTERANCES) for each in picks]
    return [float(logit(share) - logit(usual)) for share in shares]
