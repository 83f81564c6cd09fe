"""How alike two ways of cutting one recording are. A cut is the length of each segment, in utterances.

Boundary similarity (Fournier, 2013) comes from segeval. Its WindowDiff (Pevzner and Hearst, 2002) fails an
assertion on a window of 256 utterances or more, and like its Pk (Beeferman and others, 1999) reads each
window anew. So those two are counted here from running totals, and the tests hold them to segeval's figures.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Cut = Sequence[int]

OURS, THEIRS = 1, 2


def pk(reference: Cut, hypothesis: Cut) -> float | None:
    """The share of windows in which only one has a boundary. None if the recording is too short for one."""
    expected, found = _boundaries_by_window(reference, hypothesis)
    return float(np.mean((expected > 0) != (found > 0))) if len(expected) else None


def window_diff(reference: Cut, hypothesis: Cut) -> float | None:
    """The share of windows in which their numbers of boundaries differ. None if there is no window."""
    expected, found = _boundaries_by_window(reference, hypothesis)
    return float(np.mean(expected != found)) if len(expected) else None


def mutual_window_diff(ours: Cut, theirs: Cut) -> float | None:
    """The mean of both orders, since the reference sets the window. Not cutting at all is not agreement."""
    one_way, other_way = window_diff(ours, theirs), window_diff(theirs, ours)
    if one_way is None or other_way is None or len(ours) == len(theirs) == 1:
        return None
    return (one_way + other_way) / 2


def similarity_parts(ours: Cut, theirs: Cut) -> tuple[float, int]:
    """Boundary similarity as credit and boundaries, to pool over recordings. No boundary gives 0 of 0."""
    marks = np.zeros(_length(ours, theirs), dtype=np.uint8)
    marks[np.cumsum(ours)[:-1]] += OURS
    marks[np.cumsum(theirs)[:-1]] += THEIRS
    # A near miss is one utterance off, so runs of adjacent boundaries can be scored apart, and most recur.
    runs = Counter(filter(None, marks.tobytes().split(b"\0")))
    scored = [(*_run_parts(run), times) for run, times in runs.items()]
    return sum(credit * times for credit, _, times in scored), sum(
        out_of * times for _, out_of, times in scored
    )


@lru_cache(maxsize=4096)
def _run_parts(run: bytes) -> tuple[float, int]:
    import segeval

    ours, theirs = ([frozenset([1] if mark & side else []) for mark in run] for side in (OURS, THEIRS))
    credit, out_of, *_ = segeval.boundary_similarity(
        ours, theirs, boundary_format=segeval.BoundaryFormat.sets, return_parts=True
    )
    return float(credit), out_of


def _boundaries_by_window(reference: Cut, hypothesis: Cut) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    window = max(2, round(_length(reference, hypothesis) / len(reference) / 2))
    expected, found = (np.repeat(np.arange(len(cut)), cut) for cut in (reference, hypothesis))
    return expected[window:] - expected[:-window], found[window:] - found[:-window]


def _length(ours: Cut, theirs: Cut) -> int:
    if sum(ours) != sum(theirs):
        raise ValueError(f"One cut covers {sum(ours):,} utterances and the other {sum(theirs):,}.")
    return sum(ours)
