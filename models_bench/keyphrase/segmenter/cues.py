"""Learns how segments open and close, as in "so, moving on" and "any questions?"."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from sklearn.linear_model import LogisticRegression

from models_bench.keyphrase.segmenter.signals import Floats, Signals, shifted
from models_bench.keyphrase.word_table import BASE

BITS = 16
# The utterances that each cue looks for, counted from a segment's first.
ROLES = ((0,), (1, 2, 3, 4), (-1, -2, -3, -4))
RIDGE = 30


class Cues(Struct):
    of_words: Floats
    """(2 ** BITS, roles)"""
    of_meanings: Floats
    """(the encoder's width, roles)"""

    def columns(self, signals: Signals) -> Floats:
        columns = []
        for score in (*(_wording(signals) @ self.of_words).T, *(signals.meanings @ self.of_meanings).T):
            columns += [shifted(score, by) for by in range(-2, 3)]
            columns += [score - maximum_filter1d(score, 11), uniform_filter1d(score, 21)]
            columns += [shifted(uniform_filter1d(score, 5), by) for by in (-3, 3)]
        return np.array(columns, np.float32).T


def learn_cues(recordings: Sequence[tuple[Signals, NDArray[np.bool_]]], width: int) -> Cues:
    """Takes each recording with whether each of its utterances starts a segment, the first aside."""
    cues = Cues(np.zeros((2**BITS, len(ROLES)), np.float32), np.zeros((width, len(ROLES)), np.float32))
    if not recordings:
        return cues
    wording = sparse.vstack([_wording(signals) for signals, _ in recordings], format="csr")
    meanings = np.concatenate([signals.meanings for signals, _ in recordings])
    roles = np.concatenate([_roles(starts) for _, starts in recordings])
    for role, plays in enumerate(roles.T):
        if plays.any() and not plays.all():
            regression = LogisticRegression(C=0.3, solver="liblinear", tol=1e-3, random_state=0)
            cues.of_words[:, role] = regression.fit(wording, plays).coef_[0]
    targets = (roles - roles.mean(axis=0)).astype(np.float32)
    cues.of_meanings[:] = np.linalg.solve(meanings.T @ meanings + RIDGE * np.eye(width), meanings.T @ targets)
    return cues


def _roles(starts: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.array([np.any([shifted(starts, -by) == 1 for by in role], axis=0) for role in ROLES]).T


def _wording(signals: Signals) -> sparse.csr_array:
    """Each utterance's words, pairs of words and first three words, hashed into buckets."""
    stems, speaking = signals.words["key"], signals.words["utterance"]
    place = np.arange(len(stems)) - np.searchsorted(speaking, speaking)
    pairs = np.where(place > 0, np.roll(stems, 1), 1) * signals.words["shift"] + stems
    keys = np.concatenate([stems, pairs, (stems + place.astype(np.uint64) + 2)[place < 3]])
    rows = np.concatenate([speaking, speaking, speaking[place < 3]])
    buckets = (keys * np.uint64(BASE) >> np.uint64(64 - BITS)).astype(np.int32)
    weights = np.bincount(rows)[rows] ** -0.25
    return sparse.csr_array((weights, (rows, buckets)), shape=(len(signals.meanings), 2**BITS))
