"""Runs of utterances."""

from bisect import bisect_left, bisect_right
from typing import Protocol, TypeVar


class Span(Protocol):
    @property
    def first(self) -> int: ...

    @property
    def last(self) -> int: ...


AnySpan = TypeVar("AnySpan", bound=Span)


def overlapping(ordered: list[AnySpan], other: Span) -> list[AnySpan]:
    start = bisect_left(ordered, other.first, key=lambda each: each.last)
    return ordered[start : bisect_right(ordered, other.last, key=lambda each: each.first)]
