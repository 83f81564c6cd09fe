"""Word and character errors of a recognised transcript, by jiwer. Case and punctuation do not count."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

import jiwer
from msgspec import Struct

from corpus.text.forms import asr_like
from corpus.text.language import Language

PASSAGE_WORDS = 40


class Aligned(Struct, frozen=True):
    """Words at one place in both transcripts. One side is empty for a deletion or an insertion."""

    said: str
    heard: str


class Passage(Struct):
    """A few utterances of the reference, aligned with what was heard there."""

    first: int
    last: int
    pairs: list[Aligned] = []
    words: int = 0
    substituted: int = 0
    deleted: int = 0
    inserted: int = 0
    characters: int = 0
    character_errors: int = 0

    @property
    def word_errors(self) -> int:
        return self.substituted + self.deleted + self.inserted


def spoken_words(text: str, spoken: Language) -> list[str]:
    text = asr_like(text, spoken)
    return text.split() if spoken.spaced else spoken.words(text)


def align(reference: Sequence[str], heard: Sequence[str], spoken: Language) -> list[Passage]:
    """Words are aligned over the whole recording, so the cuts of neither side matter.

    Characters are counted a passage at a time, which keeps hours of speech quick.
    """
    passages, starts, said = _passages(reference, spoken)
    if not said:
        return []
    found = [word for text in heard for word in spoken_words(text, spoken)]
    for chunk in jiwer.process_words(" ".join(said), " ".join(found)).alignments[0]:
        ours, theirs = (
            said[chunk.ref_start_idx : chunk.ref_end_idx],
            found[chunk.hyp_start_idx : chunk.hyp_end_idx],
        )
        for step in range(max(len(ours), len(theirs))):
            passage = passages[bisect_right(starts, chunk.ref_start_idx + step * bool(ours)) - 1]
            _add(passage, ours[step] if ours else "", theirs[step] if theirs else "", spoken)
    for passage in passages:
        ours_joined = spoken.join(pair.said for pair in passage.pairs)
        letters = jiwer.process_characters(ours_joined, spoken.join(pair.heard for pair in passage.pairs))
        passage.characters = len(ours_joined)
        passage.character_errors = letters.substitutions + letters.deletions + letters.insertions
    return passages


def word_error_rate(passages: Sequence[Passage]) -> float | None:
    return _rate((each.word_errors, each.words) for each in passages)


def character_error_rate(passages: Sequence[Passage]) -> float | None:
    return _rate((each.character_errors, each.characters) for each in passages)


def _rate(counts: Iterable[tuple[int, int]]) -> float | None:
    errors, total = map(sum, zip((0, 0), *counts, strict=True))
    return errors / total if total else None


def _passages(reference: Sequence[str], spoken: Language) -> tuple[list[Passage], list[int], list[str]]:
    """With where each starts among the reference's words, and those words."""
    passages: list[Passage] = []
    starts: list[int] = []
    said: list[str] = []
    for position, text in enumerate(reference):
        if words := spoken_words(text, spoken):
            if not passages or passages[-1].words >= PASSAGE_WORDS:
                passages.append(Passage(position, position))
                starts.append(len(said))
            passages[-1].last = position
            passages[-1].words += len(words)
            said += words
    return passages, starts, said


def _add(passage: Passage, said: str, heard: str, spoken: Language) -> None:
    """Neighbours that are both right, or both wrong, become one pair."""
    passage.substituted += bool(said and heard and said != heard)
    passage.deleted += not heard
    passage.inserted += not said
    last = passage.pairs[-1] if passage.pairs else None
    if last and (last.said == last.heard) == (said == heard):
        passage.pairs[-1] = Aligned(spoken.join([last.said, said]), spoken.join([last.heard, heard]))
    else:
        passage.pairs.append(Aligned(said, heard))
