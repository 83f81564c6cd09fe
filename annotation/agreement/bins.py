"""Agreement on extracts over 10-second bins (StreamHover, section 3, footnote 4)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from annotation.agreement import coefficients
from annotation.agreement.coefficients import Table
from annotation.agreement.estimate import Estimate, draw, resampling_units

BIN_MS = 10_000


class SharedClip(NamedTuple):
    """A clip that two or more people labelled."""

    recording: str
    bins: int
    marks: dict[str, frozenset[int]]
    """The bins that each person marked."""


class RaterCount(Struct):
    raters: int
    clips: int
    bins: int
    fleiss_kappa: Estimate


class Pair(Struct):
    first: str
    second: str
    clips: int
    cohen_kappa: Estimate


def bin_count(duration_ms: int) -> int:
    return -(-duration_ms // BIN_MS)


def marked_bins(spans: Iterable[tuple[int, int]], clip_start_ms: int) -> tuple[int, ...]:
    """Spans are half-open, and one of no length marks the bin that it is in. Bins may pass the clip's end."""
    marked: set[int] = set()
    for start, end in spans:
        last_ms = max(start, end - 1)
        marked.update(range((start - clip_start_ms) // BIN_MS, (last_ms - clip_start_ms) // BIN_MS + 1))
    return tuple(sorted(marked))


def kappa_by_raters(clips: Sequence[SharedClip]) -> list[RaterCount]:
    """Fleiss' kappa needs the same number of raters throughout. The count with the most bins comes first."""
    by_raters = defaultdict(list)
    for clip in clips:
        by_raters[len(clip.marks)].append(clip)
    counts = [
        RaterCount(
            raters, len(some), sum(clip.bins for clip in some), coefficients.fleiss_kappa(*_tally(some))
        )
        for raters, some in by_raters.items()
    ]
    return sorted(counts, key=lambda count: (-count.bins, -count.raters))


def alpha(clips: Sequence[SharedClip]) -> Estimate:
    return coefficients.krippendorff_alpha(*_tally(clips))


def pairs(clips: Sequence[SharedClip]) -> list[Pair]:
    """Cohen's kappa for each two people who share a clip."""
    cells: defaultdict[tuple[str, str], list[tuple[int, int, int, int]]] = defaultdict(list)
    for clip in clips:
        for (first, ours), (second, theirs) in combinations(sorted(clip.marks.items()), 2):
            both = len(ours & theirs)
            cells[first, second].append(
                (both, len(ours) - both, len(theirs) - both, clip.bins - len(ours | theirs))
            )
    return [
        Pair(*people, len(rows), coefficients.cohen_kappa(np.sum(rows, axis=0).reshape(2, 2)))
        for people, rows in sorted(cells.items())
    ]


def observed_agreement(clip: SharedClip) -> float:
    """The share of bins on which two of its raters agree, averaged over pairs."""
    differences = [len(ours ^ theirs) for ours, theirs in combinations(clip.marks.values(), 2)]
    return 1 - sum(differences) / (len(differences) * clip.bins)


def _tally(clips: Sequence[SharedClip]) -> tuple[Table, Table, Table]:
    """The distinct (marked, unmarked) rows, how often each occurs, and how often in each resample."""
    units = resampling_units([clip.recording for clip in clips])
    unit_count = int(units.max(initial=-1)) + 1
    occurrences: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * unit_count)
    for unit, clip in zip(units.tolist(), clips, strict=True):
        votes = [0] * clip.bins
        for marks in clip.marks.values():
            for mark in marks:
                votes[mark] += 1
        for marked in set(votes):
            occurrences[marked, len(clip.marks) - marked][unit] += votes.count(marked)
    patterns = np.array(list(occurrences), dtype=np.int64).reshape(-1, 2)
    by_unit = np.array(list(occurrences.values()), dtype=np.int64).reshape(len(patterns), unit_count)
    return patterns, by_unit.sum(axis=1), draw(unit_count) @ by_unit.T
