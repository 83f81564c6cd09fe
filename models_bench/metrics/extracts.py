"""How well one extract matches its reference, as in StreamHover (Cho et al. 2021), Table 3."""

from collections.abc import Collection
from typing import NamedTuple


class Match(NamedTuple):
    precision: float
    recall: float
    f1: float


def match(picked: Collection[int], reference: Collection[int]) -> Match:
    hits = len(set(picked) & set(reference))
    if not hits:
        return Match(0.0, 0.0, 0.0)
    return Match(hits / len(picked), hits / len(reference), 2 * hits / (len(picked) + len(reference)))
