"""What judgements add up to: StreamHover's Table 5 and Figure 5, and Tables 6 and 7 of Li et al. (2021)."""

from collections.abc import Hashable, Sequence
from statistics import fmean, stdev

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from annotation.agreement.estimate import Estimate, draw, estimate, resampling_units, undefined
from annotation.kinds.best_worst import CRITERIA, BestWorstFigures
from annotation.kinds.ratings import SOURCES, Rating, Source

NO_JUDGEMENT = "Nothing has been judged yet."
NO_DOUBT = "No summary was found unclear."

Subject = tuple[str, int]
"""A recording's key, and the number of a clip or of a Short summary in it."""


class Standing(Struct):
    score: Estimate
    """The share of times best less the share of times worst, from -1 to 1."""
    best: Estimate
    worst: Estimate


class SystemResults(Struct):
    system: str
    criteria: dict[str, Standing]


class BestWorstResults(Struct, tag="best_worst", tag_field="kind"):
    judgements: int
    clips: int
    systems: list[SystemResults]
    """The best overall first."""


class Accuracy(Struct):
    share: Estimate
    deviation: float | None
    """The standard deviation between labels, each being one person's ratings of one recording."""


class SourceUse(Struct):
    source: Source
    count: int
    share: Estimate
    """Of the doubts that were cleared up."""


class RatingsResults(Struct, tag="ratings", tag_field="kind"):
    ratings: int
    summaries: int
    grammar: Accuracy
    meaning: Accuracy
    overall: Accuracy
    """Neither fault."""
    doubts: int
    recovered: Estimate
    """The share of doubts that something cleared up."""
    understood: Estimate
    """The share of ratings that were clear at once or in the end."""
    sources: list[SourceUse]


class Pool:
    """Ratios over judgements. Those of one subject are resampled together, or of one recording if many."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        numbers: dict[Hashable, int] = {each: number for number, each in enumerate(sorted(set(subjects)))}
        units = resampling_units([recording for recording, _ in sorted(set(subjects))])
        self.size = len(numbers)
        self._units = units[[numbers[each] for each in subjects]]
        self._weights = draw(int(units.max(initial=-1)) + 1).astype(np.float64)

    def ratio(self, parts: ArrayLike, wholes: ArrayLike = 1, lacking: str = NO_JUDGEMENT) -> Estimate:
        part, whole = (
            np.bincount(self._units, np.broadcast_to(np.asarray(each, np.float64), self._units.shape))
            for each in (parts, wholes)
        )
        if not whole.any():
            return undefined(lacking)
        with np.errstate(invalid="ignore"):
            return estimate(part.sum() / whole.sum(), (self._weights @ part) / (self._weights @ whole))


def best_worst_results(
    systems: Sequence[str], judged: Sequence[tuple[Subject, BestWorstFigures]]
) -> BestWorstResults:
    """Kiritchenko and Mohammad's (2016) counting procedure."""
    pool = Pool([subject for subject, _ in judged])

    def standing(system: int, criterion: str) -> Standing:
        best = np.array([each.best[criterion] == system for _, each in judged], np.float64)
        worst = np.array([each.worst[criterion] == system for _, each in judged], np.float64)
        return Standing(pool.ratio(best - worst), pool.ratio(best), pool.ratio(worst))

    rows = [
        SystemResults(name, {criterion: standing(system, criterion) for criterion in CRITERIA})
        for system, name in enumerate(systems)
    ]
    rows.sort(key=lambda row: (-(row.criteria["overall"].score.value or 0), row.system))
    return BestWorstResults(len(judged), pool.size, rows)


def ratings_results(labels: Sequence[tuple[str, Sequence[Rating]]]) -> RatingsResults:
    """Each label is a recording's key, and one person's ratings of it."""
    ratings = [each for _, some in labels for each in some]
    pool = Pool([(recording, each.item) for recording, some in labels for each in some])

    def accuracy(*needed: str) -> Accuracy:
        passed = [[all(getattr(each, name) for name in needed) for each in some] for _, some in labels]
        deviation = stdev(map(fmean, passed)) if len(passed) > 1 else None
        return Accuracy(pool.ratio([each for some in passed for each in some]), deviation)

    doubts = [not each.meaning for each in ratings]
    cleared = [each.cleared_by not in (None, "nothing") for each in ratings]
    uses = {
        source: [each.cleared_by == source for each in ratings] for source in SOURCES if source != "nothing"
    }
    return RatingsResults(
        ratings=len(ratings),
        summaries=pool.size,
        grammar=accuracy("grammar"),
        meaning=accuracy("meaning"),
        overall=accuracy("grammar", "meaning"),
        doubts=sum(doubts),
        recovered=pool.ratio(cleared, doubts, NO_DOUBT),
        understood=pool.ratio([each.cleared_by != "nothing" for each in ratings]),
        sources=[
            SourceUse(source, sum(used), pool.ratio(used, cleared, "No doubt was cleared up."))
            for source, used in uses.items()
        ],
    )
