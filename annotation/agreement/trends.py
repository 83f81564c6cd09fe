"""Agreement over any part of a project's labels: a week, a version of the guidelines, or one person.

Each two labels of one task make a row of counts. Rows add up, so a part's figure is that of its rows' sum.
"""

import math
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from annotation.agreement import boundaries
from annotation.agreement.bins import bin_count
from annotation.agreement.coefficients import NO_OVERLAP, ONE_CATEGORY
from annotation.agreement.estimate import LEAST_RECORDINGS, Estimate, draw, estimate, undefined
from annotation.agreement.extracts import SummaryFigures
from annotation.agreement.keyphrases import NO_BOUNDARY
from annotation.agreement.segment_figures import SegmentsFigures

PAIR = np.dtype(
    [
        ("recording", "i8"),
        ("task", "i8"),
        ("raters", "i8"),
        ("people", "i8", 2),
        ("at", "f8"),
        ("guidelines", "i8", 2),
        ("counts", "f8", 3),
    ]
)
"""`at` is the later label's time. `guidelines` is a queue and a version, or zeros where the labels differ."""
Pairs = NDArray[np.void]
Sums = NDArray[np.float64]

# An interval from fewer shared tasks is too unsteady to plan by.
LEAST_TO_PLAN = 10


class Measure(ABC):
    title: str
    task: str
    why_undefined: str

    @abstractmethod
    def prepared(self, figures: Any, duration_ms: int) -> Any:
        """What `counts` needs of a label's stored figures."""

    @abstractmethod
    def counts(self, ours: Any, theirs: Any) -> tuple[float, float, float]:
        """The second is the size of the task."""

    @abstractmethod
    def of_sums(self, sums: Sums) -> Sums:
        """The last axis holds the counts. NaN where the figure is undefined."""

    def value(self, pairs: Pairs) -> float | None:
        with np.errstate(all="ignore"):
            figure = float(self.of_sums(_weighted(pairs).sum(axis=0)))
        return figure if math.isfinite(figure) else None

    def estimate(self, pairs: Pairs) -> Estimate:
        if (value := self.value(pairs)) is None:
            return undefined(self.why_undefined if len(pairs) else NO_OVERLAP)
        many = len(np.unique(pairs["recording"])) >= LEAST_RECORDINGS
        _, unit_of = np.unique(pairs["recording" if many else "task"], return_inverse=True)
        by_unit = np.column_stack([np.bincount(unit_of, column) for column in _weighted(pairs).T])
        return estimate(value, _resampled(self, by_unit.tobytes()))


@lru_cache(maxsize=64)
def _resampled(measure: Measure, sums_by_unit: bytes) -> Sums:
    """Remembered, since a new label leaves nearly every period and version as it was."""
    by_unit = np.frombuffer(sums_by_unit).reshape(-1, 3)
    with np.errstate(all="ignore"):
        return measure.of_sums(draw(len(by_unit)).astype(float) @ by_unit)


class Kappa(Measure):
    """Over 10-second bins. Where every clip has the same number of raters, this is Fleiss' kappa."""

    title, task, why_undefined = "Kappa", "clip", ONE_CATEGORY

    def prepared(self, figures: Any, duration_ms: int) -> tuple[int, set[int]]:
        bins = bin_count(duration_ms)
        return bins, {each for each in msgspec.convert(figures, SummaryFigures).bins if each < bins}

    def counts(self, ours: tuple[int, set[int]], theirs: tuple[int, set[int]]) -> tuple[float, float, float]:
        return len(ours[1] ^ theirs[1]), ours[0], len(ours[1]) + len(theirs[1])

    def of_sums(self, sums: Sums) -> Sums:
        differing, bins, marks = sums.T
        marked = marks / (2 * bins)
        return np.asarray(1 - differing / bins / (2 * marked * (1 - marked)))


class BoundarySimilarity(Measure):
    title, task, why_undefined = "Boundary similarity", "recording", NO_BOUNDARY

    def prepared(self, figures: Any, duration_ms: int) -> boundaries.Cut:
        return [each.last - each.first + 1 for each in msgspec.convert(figures, SegmentsFigures).segments]

    def counts(self, ours: boundaries.Cut, theirs: boundaries.Cut) -> tuple[float, float, float]:
        return *boundaries.similarity_parts(ours, theirs), 0

    def of_sums(self, sums: Sums) -> Sums:
        return np.asarray(sums.T[0] / sums.T[1])


MEASURES: dict[str, Measure] = {
    "summary": Kappa(),
    "paragraphs": BoundarySimilarity(),
    "chapters": BoundarySimilarity(),
}


def task_count(pairs: Pairs) -> int:
    return len(np.unique(pairs["task"]))


def commonest_overlap(pairs: Pairs) -> Pairs:
    """The rows of the number of raters that has the most material, as the agreement report heads with."""
    raters = pairs["raters"]
    sizes = np.bincount(raters, pairs["counts"][:, 1] / (raters * (raters - 1) / 2), minlength=1).round(6)
    return np.asarray(pairs[raters == len(sizes) - 1 - sizes[::-1].argmax()])


def tasks_to_narrow(figure: Estimate, tasks: int, width: float) -> int | None:
    """How many more shared tasks an interval of that width needs. It narrows with their square root."""
    if figure.low is None or figure.high is None or figure.low == figure.high or tasks < LEAST_TO_PLAN:
        return None
    return max(math.ceil(tasks * ((figure.high - figure.low) / width) ** 2) - tasks, 0)


def _weighted(pairs: Pairs) -> Sums:
    """As in Krippendorff's alpha, so that each label weighs the same however many share its task."""
    return np.asarray(pairs["counts"] / (pairs["raters"] - 1)[:, None])
