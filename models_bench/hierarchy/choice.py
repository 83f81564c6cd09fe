"""Chooses the sentence that stands for a cluster, and the clusters that are only asides."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.text.language import Language
from models_bench.hierarchy.fluency import content_words

FULL_CONTENT_WORDS = 6
MOST_WORDS = 28
LEANS_BACK = re.compile(r"(?:It|That|They|This|These|Those|He|She|Which)\b")
BROKEN_WORD = re.compile(r"(?<![\w'’.-])(?:[b-hj-z]|th|wh|sh)(?![\w'’.-])")
ASIDE = 0.6
"""An aside's likeness to the other topics, times its worth, is under this share of the usual."""
LEAST_TOPICS = 4
"""With fewer, nothing is known of what is usual."""


class Candidate(NamedTuple):
    text: str
    matter: str
    """The text without the speakers' names."""
    verbatim: bool


def worth(candidate: Candidate, spoken: Language) -> float:
    """How well it reads alone, from 0 to 1. Talk is often fragments, and a written sentence never is."""
    text, english = candidate.text, spoken.code == "en"
    faults = (
        (candidate.verbatim, 0.85),
        (not spoken.ends_sentence(spoken.pieces(text)[-1]), 0.6),
        (text.endswith(("?", "？", "؟")), 0.5),
        (english and LEANS_BACK.match(text), 0.7),
        (english and BROKEN_WORD.search(text), 0.6),
    )
    content = len(set(content_words(candidate.matter, spoken)))
    fits = min(1, content / FULL_CONTENT_WORDS) ** 0.7 * min(1, MOST_WORDS / max(spoken.count_words(text), 1))
    return float(fits * np.prod([factor for has, factor in faults if has]))


def asides(
    chosen: NDArray[np.float32], worths: Sequence[float], topics: Sequence[NDArray[np.float32]]
) -> list[bool]:
    """`chosen` has the vector of each topic's sentence, and `topics` the sum of its parts' vectors."""
    if len(topics) < LEAST_TOPICS:
        return [False] * len(topics)
    whole = np.sum(topics, axis=0)
    likeness = np.array([each @ unit(whole - topic) for each, topic in zip(chosen, topics, strict=True)])
    scores = likeness.clip(0) * worths
    return list(scores < ASIDE * np.median(scores))


def unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
