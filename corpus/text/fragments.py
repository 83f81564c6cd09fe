"""How much of a summary is in its text: the extractive fragments of Grusky et al. (2018), and bigrams."""

import re
import string
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from corpus.text.language import STOPS, Language

MARKS = (
    re.escape(string.punctuation + "".join(STOPS)) + "¿¡«»،\u2010-\u205e\u3001-\u3003\u3008-\u301f，：；（）"
)
TOKEN = re.compile(rf"[^\s{MARKS}]+|'(?:s|t|d|m|re|ve|ll)\b|\S")
MARK = re.compile(rf"([{MARKS}])")


class Measures(NamedTuple):
    transcript_tokens: int
    description_tokens: int
    length_ratio: float
    """The description's tokens over the transcript's."""
    coverage: float
    """The share of the description's tokens that lie in a fragment."""
    density: float
    """The mean length of the fragment that a token of the description lies in."""
    shared_bigrams: float
    """The share of the description's distinct pairs of tokens that the transcript has."""


def tokens(text: str, language: Language) -> list[str]:
    """Lower case and unstemmed. Each mark of punctuation is a token, and so is an ending such as "'s"."""
    if language.spaced:
        return TOKEN.findall(text.lower().replace("’", "'"))
    parts = enumerate(MARK.split(text))
    return [token for at, part in parts for token in ([part] if at % 2 else language.words(part))]


def fragment_lengths(summary: Sequence[str], text: Sequence[str]) -> list[int]:
    """From each place in the summary, the longest run that the text has, and then on from that run's end.

    The reference code's scan can miss the longest run, as with "a a b" in "a a a b". This does not.
    """
    wanted = set(summary)
    places = defaultdict(list)
    for place, token in enumerate(text):
        if token in wanted:
            places[token].append(place)
    lengths, at = [], 0
    while at < len(summary):
        length, starts = 0, places[summary[at]]
        while starts:
            length += 1
            if at + length == len(summary):
                break
            following, last = summary[at + length], len(text) - length
            starts = [start for start in starts if start < last and text[start + length] == following]
        if length:
            lengths.append(length)
        at += length or 1
    return lengths


def measure(description: str, transcript: str, language: Language) -> Measures:
    summary, text = tokens(description, language), tokens(transcript, language)
    lengths, pairs = fragment_lengths(summary, text), set(pairwise(summary))
    return Measures(
        transcript_tokens=len(text),
        description_tokens=len(summary),
        length_ratio=len(summary) / max(1, len(text)),
        coverage=sum(lengths) / max(1, len(summary)),
        density=sum([length**2 for length in lengths]) / max(1, len(summary)),
        shared_bigrams=len(pairs.intersection(pairwise(text))) / max(1, len(pairs)),
    )
