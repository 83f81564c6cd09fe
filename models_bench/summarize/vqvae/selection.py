"""Equation 7: utterances score by how much of them is in their clip's most prominent codes."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from models_bench.metrics.extracts import match
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip

CodeCounts = NDArray[np.int32]
"""How many of each candidate's positions take each code, as [candidate, code]."""

PAPER_PROMINENT = 50
PROMINENT_CHOICES = range(10, 71, 10)
# The authors' system passes over a clip's two commonest codes.
SKIPPED = 2


def rank(clip: Clip, counts: CodeCounts, prominent: int) -> list[int]:
    commonest = np.argsort(-counts.sum(axis=0), kind="stable")
    return clip.best_first(counts[:, commonest[SKIPPED:prominent]].sum(axis=1))


def sweep_prominent(clips: Sequence[Clip], counts: Sequence[CodeCounts]) -> dict[int, float]:
    """The mean F1 with five utterances, for each number of prominent codes that the paper tries."""
    return {
        prominent: fmean(
            match(rank(clip, clip_counts, prominent)[:EXTRACT_LENGTH], clip.extract).f1
            for clip, clip_counts in zip(clips, counts, strict=True)
        )
        for prominent in PROMINENT_CHOICES
    }


def best_prominent(sweep: dict[int, float]) -> int:
    """Ties go to the number nearest the paper's."""
    return max(sweep, key=lambda prominent: (sweep[prominent], -abs(prominent - PAPER_PROMINENT)))
