"""Which of two people's segments are the same one, and which of their phrases match."""

import unicodedata
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import zip_longest

from annotation.agreement.segment_figures import SegmentFigures
from corpus.text.language import Language

DEEPEST_RANK = 3


class Match(StrEnum):
    EXACT = "exact"
    PARTIAL = "partial"
    NONE = "none"


def paired(ours: Sequence[SegmentFigures], theirs: Sequence[SegmentFigures]) -> Iterator[tuple[int, int]]:
    """The positions of segments that share more than half of their union. None can do so with two others."""
    here = there = 0
    while here < len(ours) and there < len(theirs):
        one, other = ours[here], theirs[there]
        shared = min(one.last, other.last) - max(one.first, other.first) + 1
        union = max(one.last, other.last) - min(one.first, other.first) + 1
        if 2 * shared > union:
            yield here, there
        here += one.last <= other.last
        there += other.last <= one.last


def rank_matches(ours: Sequence[str], theirs: Sequence[str], language: Language) -> list[Match]:
    """One for each rank that counts: those down to `DEEPEST_RANK` at which either has a phrase."""
    return [
        Match.NONE if one is None or other is None else match(one, other, language)
        for one, other in zip_longest(ours[:DEEPEST_RANK], theirs[:DEEPEST_RANK])
    ]


def match(one: str, other: str, language: Language) -> Match:
    (our_text, our_words), (their_text, their_words) = _compared(one, language), _compared(other, language)
    if our_text == their_text:
        return Match.EXACT
    return Match.NONE if our_words.isdisjoint(their_words) else Match.PARTIAL


@lru_cache(maxsize=2**14)
def _compared(phrase: str, language: Language) -> tuple[str, frozenset[str]]:
    folded = unicodedata.normalize("NFC", phrase.casefold())
    outer = "".join(sign for sign in folded if sign.isspace() or unicodedata.category(sign)[0] == "P")
    # Trimmed to nothing, "?" would equal "!".
    return folded.strip(outer) or folded.strip(), frozenset(language.words(phrase))
