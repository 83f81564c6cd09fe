"""Tells a clip that people would pass over as chit-chat, by a logistic regression on the clip as a whole."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from models_bench.summarize.ranker.cues import Cues
from models_bench.summarize.ranker.signals import Floats, Signals

LOOSENESS = 0.3
MEANING_SCALE = 10


def clip_row(signals: Signals, cues: Cues) -> Floats:
    """The last column is 1, for the intercept."""
    lengths = signals.table[:, 0]
    figures = [np.log(len(lengths)), np.log(np.exp(lengths).sum()), 3 * lengths.mean()]
    for score in cues.scores(signals):
        figures += [3 * score.mean(), np.sort(score)[-5:].mean()]
    return np.concatenate([figures, MEANING_SCALE * signals.meanings.mean(axis=0), [1]])


def learn_chitchat(rows: Floats, chitchat: Sequence[bool]) -> Floats:
    """Weights for `clip_row`. Having seen no chit-chat, it gives every clip Laplace's 1 in n + 2."""
    if not any(chitchat):
        return np.append(np.zeros(rows.shape[1] - 1), -np.log(len(rows) + 1))
    regression = LogisticRegression(C=LOOSENESS, max_iter=1000).fit(rows[:, :-1], chitchat)
    return np.append(regression.coef_[0], regression.intercept_)
