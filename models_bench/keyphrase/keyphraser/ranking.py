"""Ranks the network's best candidates again, with boosted trees."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.special import expit, logsumexp

from models_bench.keyphrase.keyphraser.candidates import Candidates
from models_bench.trees import Trees

SHORTLIST = 40
NO_RIVAL = -12.0
USUAL_LOG_ODDS = -2.3
UNGUIDED_SHARE = 0.4


class Shortlist(Struct):
    rows: NDArray[np.intp]
    """Among the candidates, best first."""
    guided: NDArray[np.float32]
    """The network's logit, how that fares against overlapping candidates, and the features."""
    unguided: NDArray[np.float32]
    """One guess for all, and the features."""
    overlap: NDArray[np.float64]
    """For each two, the share of the shorter one's words that the other has."""


def shortlist(candidates: Candidates, logits: NDArray[Any]) -> Shortlist:
    rows = np.argsort(-logits, kind="stable")[:SHORTLIST]
    words, features, logits = candidates.words[rows], candidates.features[rows], logits[rows]
    real = words > 0
    # (a, b): the share of a's words that b has.
    within = ((words[:, None, :, None] == words[None, :, None, :]).any(axis=3) & real[:, None]).sum(axis=2)
    within = within / real.sum(axis=1)[:, None] * (1 - np.eye(len(rows)))
    columns = [logits, np.arange(len(rows)), logits - logsumexp(np.append(logits, NO_RIVAL))]
    for rivals in (within == 1, within.T == 1, within > 0):
        best = np.where(rivals, logits, NO_RIVAL).max(axis=1, initial=NO_RIVAL)
        columns += [best, logits - best, rivals @ expit(logits)]
    guided = np.column_stack([*columns, features]).astype(np.float32)
    unguided = np.column_stack([np.full(len(rows), USUAL_LOG_ODDS, np.float32), features])
    return Shortlist(rows, guided, unguided, np.maximum(within, within.T))


class Ranker(Struct):
    """Trees that correct the network, and trees that never hear it and so make other mistakes."""

    guided: Trees
    unguided: Trees

    def log_odds(self, listed: Shortlist) -> NDArray[np.float64]:
        guided, unguided = self.guided.log_odds(listed.guided), self.unguided.log_odds(listed.unguided)
        return (1 - UNGUIDED_SHARE) * guided + UNGUIDED_SHARE * unguided
