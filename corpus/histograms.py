"""How each measure of the descriptions is spread, and how much of each bar a selection keeps."""

import math
from collections.abc import Collection, Mapping

from msgspec import Struct

from corpus.selection import DESCRIPTION_MEASURES
from corpus.text.fragments import Measures

MOST_BARS = 30
SHOWN = 0.99
"""The axis reaches this share of the recordings, so that one outlier does not flatten the rest."""


class Histogram(Struct):
    measure: str
    width: float
    """Of a bar. The first starts at zero, and the last also holds whatever lies beyond it."""
    recordings: list[int]
    kept: list[int]
    median: float


def histograms(measures: Mapping[int, Measures], kept: Collection[int]) -> list[Histogram]:
    is_kept = list(map(set(kept).__contains__, measures))
    found = []
    for name in DESCRIPTION_MEASURES if measures else ():
        values = [getattr(each, name) for each in measures.values()]
        ordered = sorted(values)
        top = ordered[math.ceil(SHOWN * len(ordered)) - 1] or 1
        width = _round_width(top / MOST_BARS)
        if isinstance(values[0], int):
            width = max(1, width)
        bars = max(1, math.ceil(top / width))
        median = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
        histogram = Histogram(name, width, [0] * bars, [0] * bars, median)
        for value, stays in zip(values, is_kept, strict=True):
            # Without the nudge, 0.3 / 0.1 would fall into the bar before its own.
            bar = min(bars - 1, int(value / width + 1e-9))
            histogram.recordings[bar] += 1
            histogram.kept[bar] += stays
        found.append(histogram)
    return found


def _round_width(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10(least))
    return next(width for step in (1, 2, 5, 10) if (width := float(f"{step}e{power}")) >= least)
