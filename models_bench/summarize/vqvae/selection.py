"""Equation 7: utterances score by how much of them is in their clip's most prominent codes."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from models_bench.metrics.extracts import match
from models_bench.metrics.means import Figure, column_means
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip
from models_bench.summarize.vqvae.settings import SKIPPED

CodeCounts = NDArray[np.int32]
"""How many of each candidate's positions take each code, as [candidate, code]."""

PAPER_PROMINENT = 50
PAPER_CHOICES = range(10, 71, 10)


def commonest_first(counts: CodeCounts) -> NDArray[np.intp]:
    return np.argsort(-counts.sum(axis=0), kind="stable")


def scores(counts: CodeCounts, prominent: int) -> list[int]:
    return list(counts[:, commonest_first(counts)[SKIPPED:prominent]].sum(axis=1).tolist())


def rank(clip: Clip, counts: CodeCounts, prominent: int) -> list[int]:
    return clip.best_first(scores(counts, prominent))


def prominent_choices(codes: int, wanted: Iterable[int] = ()) -> list[int]:
    """The paper's, unless some are wanted. Any that is above the number of codes means all of them."""
    return sorted({min(prominent, codes) for prominent in tuple(wanted) or PAPER_CHOICES})


def sweep_prominent(
    clips: Sequence[Clip], counts: Sequence[CodeCounts], choices: Sequence[int]
) -> dict[int, Figure]:
    """The mean F1 with five utterances, for each number of prominent codes."""
    rows = [
        [match(rank(clip, clip_counts, prominent)[:EXTRACT_LENGTH], clip.extract).f1 for prominent in choices]
        for clip, clip_counts in zip(clips, counts, strict=True)
    ]
    return dict(zip(choices, column_means(rows, [clip.recording for clip in clips]), strict=True))


def best_prominent(sweep: dict[int, float]) -> int:
    """Ties go to the number nearest the paper's."""
    return max(sweep, key=lambda prominent: (sweep[prominent], -abs(prominent - PAPER_PROMINENT)))
