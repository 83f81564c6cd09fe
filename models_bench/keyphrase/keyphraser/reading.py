"""What a passage says by itself: its words, every run of them that could be a phrase, and an excerpt."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corpus.text.language import language
from models_bench.keyphrase.passages import Passage
from models_bench.keyphrase.word_table import SPACE, Keys, Tally, WordTable, phrase_hash, word_table

LONGEST = 6
MOST_STOP_WORDS = 2
# An excerpt is made of whole utterances, or of pieces of this many words of a longer one.
EXCERPT_PIECE = 48


class Phrase(Struct):
    text: str
    key: int
    words: Keys


class Reading(Struct):
    recording: str
    table: WordTable
    title: str
    title_words: Keys
    title_phrases: Tally
    firsts: NDArray[np.int32]
    lengths: NDArray[np.int32]
    keys: Keys
    """With `firsts` and `lengths`, the spans that could be phrases, in the order of the text."""
    phrases: Tally
    stems: Tally
    labelled: list[Phrase]

    @property
    def words(self) -> NDArray[Any]:
        return self.table.words

    @property
    def labelled_keys(self) -> Keys:
        return np.array([phrase.key for phrase in self.labelled], np.uint64)


def read(passage: Passage) -> Reading:
    tongue = language(passage.language)
    table, title = word_table(passage.utterances, tongue), word_table([passage.title], tongue).words
    firsts, lengths, keys = spans(table.words)
    labelled: dict[int, Phrase] = {}
    for text in passage.keyphrases:
        if len(words := word_table([text], tongue).words):
            labelled.setdefault(phrase_hash(words), Phrase(text, phrase_hash(words), words["key"]))
    return Reading(
        recording=passage.recording,
        table=table,
        title=passage.title,
        title_words=title["key"][~title["stop"]],
        title_phrases=Tally.of([spans(title)[2]]),
        firsts=firsts,
        lengths=lengths,
        keys=keys,
        phrases=Tally.of([keys]),
        stems=Tally.of([table.words["key"]]),
        labelled=list(labelled.values()),
    )


def spans(words: NDArray[Any]) -> tuple[NDArray[np.int32], NDArray[np.int32], Keys]:
    """Runs of words with no punctuation inside and no stop word at either end: firsts, lengths and hashes."""
    keys = np.zeros((len(words), LONGEST), np.uint64)
    allowed = np.zeros(keys.shape, bool)
    key, unbroken, stops = np.zeros(len(words), np.uint64), ~words["stop"], np.zeros(len(words), int)
    for more in range(min(LONGEST, len(words))):
        last, room = words[more:], len(words) - more
        key, stops = key[:room] * last["shift"] + last["key"], stops[:room] + last["stop"]
        unbroken = unbroken[:room] & ((last["before"] <= SPACE) | (more == 0))
        keys[:room, more], allowed[:room, more] = key, unbroken & ~last["stop"] & (stops <= MOST_STOP_WORDS)
    firsts, more_words = np.nonzero(allowed)
    return firsts.astype(np.int32), more_words.astype(np.int32) + 1, keys[allowed]


def rarity(held_by: NDArray[Any], passages: int) -> NDArray[np.float64]:
    """Inverse document frequency, which is never 0."""
    return np.asarray(np.log((passages + 2) / (held_by + 1)))


def excerpt(reading: Reading, weights: NDArray[Any], most_words: int) -> NDArray[np.intp]:
    """The positions of the words in the utterances that best cover the passage. `weights` is by stem."""
    words = reading.words
    positions = np.arange(len(words))
    if len(words) <= most_words:
        return positions
    within = positions - np.searchsorted(words["utterance"], words["utterance"])
    piece = np.cumsum(within % min(EXCERPT_PIECE, most_words) == 0) - 1
    sizes = np.bincount(piece)
    stem = np.searchsorted(reading.stems.keys, words["key"])
    holder, held = np.divmod(np.unique((piece * len(words) + stem)[~words["stop"]]), len(words))
    weights, taken = weights.astype(float), np.zeros(len(sizes), bool)
    while (fits := ~taken & (sizes <= most_words - sizes[taken].sum())).any():
        gain = np.bincount(holder, weights[held], len(sizes)) / (sizes + 5)
        best = np.argmax(np.where(fits, gain, -1))
        if gain[best] <= 0:
            break
        taken[best] = True
        weights[held[holder == best]] *= 0.3
    return np.flatnonzero(taken[piece])


class Surroundings(Struct):
    """What a passage's recording says."""

    passages: int
    words: int
    phrases: Tally
    holders: Tally
    """How many of its passages hold each phrase."""
    stems: Tally

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Surroundings":
        return cls(
            passages=len(readings),
            words=sum(len(reading.words) for reading in readings),
            phrases=Tally.of(reading.keys for reading in readings),
            holders=Tally.of(reading.phrases.keys for reading in readings),
            stems=Tally.of(reading.words["key"] for reading in readings),
        )
