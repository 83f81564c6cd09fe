"""Learns which wording and which meanings get picked, as two linear scores of an utterance."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from models_bench.summarize.ranker.generosity import generosities
from models_bench.summarize.ranker.signals import Floats, Signals, around, beside, turn_means
from models_bench.summarize.ranker.wording import BUCKETS

LOOSENESS = 0.15
RIDGE = 10
MEANING_SCALE = 5


class Cues(Struct):
    of_phrasing: Floats
    of_meanings: Floats

    def scores(self, signals: Signals) -> tuple[Floats, Floats]:
        """Both are on about the scale of log-odds."""
        return signals.phrasing @ self.of_phrasing, signals.meanings @ self.of_meanings * MEANING_SCALE

    def columns(self, signals: Signals) -> Floats:
        """Each candidate's two scores, and those of its neighbours, its turn and its clip."""
        columns = []
        for score in self.scores(signals):
            columns += [score, score - score.mean(), np.full(len(score), score.mean())]
            columns += [beside(score, by) for by in (-2, -1, 1, 2)]
            columns += [turn_means(score, signals.turns), around(score, 2), score - around(score, 5)]
        return np.array(columns, np.float32).T


def learn_cues(clips: Sequence[Signals], picks: Sequence[NDArray[np.bool_]], width: int) -> Cues:
    """With no clip, or with one kind of answer only, every utterance scores 0."""
    cues = Cues(np.zeros(BUCKETS, np.float32), np.zeros(width, np.float32))
    if not clips or (picked := np.concatenate(picks)).all() or not picked.any():
        return cues
    phrasing = sparse.vstack([clip.phrasing for clip in clips], format="csr")
    # These are given too, so that the words' weights need not stand in for them.
    lengths = np.concatenate([clip.table[:, 0] for clip in clips])
    known = np.column_stack([lengths - 2, np.repeat(generosities(picks), list(map(len, picks)))]).astype(
        np.float32
    )
    regression = LogisticRegression(C=LOOSENESS, solver="liblinear", tol=1e-2, random_state=0)
    cues.of_phrasing[:] = regression.fit(sparse.hstack([phrasing, known], "csr"), picked).coef_[0, :BUCKETS]
    rows = np.hstack([np.concatenate([clip.meanings for clip in clips]), known])
    rows -= rows.mean(axis=0)
    weights = np.linalg.solve(
        rows.T @ rows + RIDGE * np.eye(rows.shape[1]), rows.T @ picked.astype(np.float32)
    )
    cues.of_meanings[:] = weights[:width]
    return cues
