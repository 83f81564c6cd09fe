"""Text as an array of words, so that phrases are counted and compared without a loop over them.

A word or a phrase is known by a 64-bit polynomial hash of its stems. A phrase's hash follows from its words'
and, in a language without spaces, does not depend on where the words were cut.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corpus.text.language import INVISIBLE, STOPS, Language

Keys = NDArray[np.uint64]

BASE, MODULUS = 0x9E3779B97F4A7C15, 2**64

# What lies before a word. A phrase may run across the first two.
JOINT, SPACE, PUNCTUATION, SENTENCE = range(4)
JOINERS = "-‐/'’._+&・"
LEAST_SHOUTED = 3

WORD = np.dtype(
    [
        ("key", "u8"),
        ("shift", "u8"),  # Multiplies a phrase's hash to make room for this word.
        ("start", "i4"),
        ("end", "i4"),
        ("utterance", "i4"),
        ("before", "u1"),
        ("after", "u1"),
        ("stop", "?"),
        ("capital", "?"),
        ("acronym", "?"),
        ("digit", "?"),
        ("inflected", "?"),
    ]
)


class WordTable(Struct):
    text: str
    """The utterances, normalized. The words' `start` and `end` point into it."""
    words: NDArray[Any]

    def written(self, first: int, last: int) -> str:
        return self.text[self.words["start"][first] : self.words["end"][last]]


def word_table(utterances: Sequence[str], language: Language) -> WordTable:
    by_utterance = [_pieces(text) for text in utterances]
    pieces = [piece for spoken in by_utterance for piece in spoken]
    packed = [_packed_words(piece, language) for piece in pieces]
    words = np.frombuffer(bytearray().join(packed), WORD)
    piece = np.repeat(np.arange(len(pieces)), [len(held) // WORD.itemsize for held in packed])
    offsets = np.cumsum([0, *(len(written) + 1 for written in pieces)])
    words["start"] += offsets[piece]
    words["end"] += offsets[piece]
    words["utterance"] = np.repeat(np.arange(len(utterances)), list(map(len, by_utterance)))[piece]

    gaps = np.maximum(words["before"][1:], words["after"][:-1])
    gaps[(np.diff(piece) > 1) & (gaps == SPACE)] = PUNCTUATION
    gaps[np.diff(words["utterance"]) > 0] = SENTENCE
    words["before"], words["after"] = SENTENCE, SENTENCE
    words["before"][1:], words["after"][:-1] = gaps, gaps
    return WordTable(" ".join(pieces), words)


def phrase_hash(words: NDArray[Any]) -> int:
    key = 0
    for shift, word in zip(words["shift"].tolist(), words["key"].tolist(), strict=True):
        key = (key * shift + word) % MODULUS
    return key


def places(keys: Keys, among: Keys) -> NDArray[np.intp]:
    """Where each key is in the sorted `among`, or -1."""
    if not len(among):
        return np.full(keys.shape, -1)
    at = np.minimum(np.searchsorted(among, keys), len(among) - 1)
    return np.where(among[at] == keys, at, -1)


class Tally(Struct):
    """How many times each key was counted."""

    keys: Keys
    counts: NDArray[np.int32]

    @classmethod
    def of(cls, parts: Iterable[Keys]) -> "Tally":
        keys, counts = np.unique(np.concatenate([np.empty(0, np.uint64), *parts]), return_counts=True)
        return cls(keys, counts.astype(np.int32))

    def __getitem__(self, keys: Keys) -> NDArray[np.int32]:
        at = places(keys, self.keys)
        counts = np.zeros(keys.shape, np.int32)
        counts[at >= 0] = self.counts[at[at >= 0]]
        return counts


def _pieces(text: str) -> list[str]:
    pieces = INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).split()
    # Some captions and recognisers write only capitals, which would make every word an acronym.
    shouted = text.isupper() and sum(piece.isupper() for piece in pieces) >= LEAST_SHOUTED
    return [piece.lower() for piece in pieces] if shouted else pieces


@lru_cache(maxsize=2**17)
def _packed_words(piece: str, language: Language) -> bytes:
    """The words of a run of text without spaces."""
    folded = piece.casefold()
    # Folding can lengthen a letter, as ß becomes ss.
    origin = [at for at, letter in enumerate(piece) for _ in letter.casefold()]
    found, reached = [], 0
    for word in language.words(piece):
        at = folded.index(word, reached)
        reached = at + len(word)
        found.append((word, origin[at], origin[reached - 1] + 1))
    if not found:
        return b""
    if piece[found[-1][2] :].startswith(("++", "#")):
        word, start, end = found.pop()
        found.append((word, start, len(piece) - len(piece[end:].lstrip("+#"))))

    edges = [0, *(edge for _, start, end in found for edge in (start, end)), len(piece)]
    between = [piece[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    gaps = [_gap(written, inner=0 < at < len(found)) for at, written in enumerate(between)]
    rows = []
    for at, (word, start, end) in enumerate(found):
        written, stem = piece[start:end], language.stem(word) or word
        acronym = any(map(str.isupper, written[1:]))
        # "IT" is no pronoun and the "on" of "on-line" no preposition, but "OK" is still a filler.
        stop = language.is_stop_word(word) and not (acronym and word != "ok")
        hyphened = "-" in (between[at], between[at + 1]) and len(found) > 1
        stop &= not hyphened or all(language.is_stop_word(other) for other, _, _ in found)
        shape = (stop, written[0].isupper(), acronym, word.isdigit(), stem != word)
        rows.append((*_hash(" " * language.spaced + stem), start, end, 0, gaps[at], gaps[at + 1], *shape))
    return np.array(rows, WORD).tobytes()


def _gap(written: str, *, inner: bool) -> int:
    if not written:
        return SPACE
    if inner and not written.strip(JOINERS):
        return JOINT
    return SENTENCE if any(mark in written for mark in STOPS) else PUNCTUATION


def _hash(stem: str) -> tuple[int, int]:
    key = 0
    for letter in stem:
        key = (key * BASE + ord(letter)) % MODULUS
    return key, pow(BASE, len(stem), MODULUS)
