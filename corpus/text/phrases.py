"""Finds phrases in a transcript, whatever their letter case, punctuation or inflection."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from corpus.text.language import Language


def phrase_key(phrase: str, language: Language) -> str:
    """Equal for two phrases that differ only in case, punctuation or inflection."""
    gap = " " if language.spaced else ""
    return gap.join(_stems(phrase, language)) or unicodedata.normalize("NFKC", phrase).strip()


class PhraseFinder:
    """Searches a list of texts, such as a recording's utterances. A phrase may run from one into the next."""

    def __init__(self, texts: Sequence[str], language: Language) -> None:
        self._texts, self._language = texts, language

    def find(self, phrase: str, first: int = 0, last: int | None = None) -> range | None:
        """The texts that hold its first occurrence between `first` and `last`, which is included."""
        last = len(self._texts) - 1 if last is None else last
        stems = _stems(phrase, self._language)
        if not stems:
            # Emoji and other symbols are not words, so they are matched as written.
            written = phrase.strip()
            holders = (n for n in range(first, last + 1) if written and written in self._texts[n])
            return next((range(n, n + 1) for n in holders), None)
        joined, starts = self._stemmed
        if self._language.spaced:
            needle = f" {' '.join(stems)} "
            at = joined.find(needle, starts[first], starts[last + 1] + 1)
            span = (at, at + len(needle) - 1) if at >= 0 else None
        else:
            span = self._find_unspaced("".join(stems), starts[first], starts[last + 1])
        return range(bisect_right(starts, span[0]) - 1, bisect_right(starts, span[1] - 1)) if span else None

    def _find_unspaced(self, letters: str, start: int, end: int) -> tuple[int, int] | None:
        """A phrase alone may be cut into other words than in its sentence, so only its edges must agree."""
        joined, _ = self._stemmed
        at = joined.find(f" {letters[0]}", start, end)
        while at >= 0:
            matched, after = "", at
            while matched != letters and letters.startswith(matched) and after < end:
                gap = joined.index(" ", after + 1)
                matched, after = matched + joined[after + 1 : gap], gap
            if matched == letters:
                return at, after
            at = joined.find(f" {letters[0]}", at + 1, end)
        return None

    @cached_property
    def _stemmed(self) -> tuple[str, list[int]]:
        """Every stem with a space before it, and where each text's stems start."""
        parts = [" ".join(["", *_stems(text, self._language)]) for text in self._texts]
        return "".join(parts) + " ", [0, *accumulate(map(len, parts))]


def _stems(text: str, language: Language) -> list[str]:
    return [_stem(word, language) for word in language.words(text)]


@lru_cache(maxsize=2**16)
def _stem(word: str, language: Language) -> str:
    return language.stem(word) or word
