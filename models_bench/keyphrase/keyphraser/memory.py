"""What the labelled passages teach by counting and by likeness: which phrases were chosen, and for what."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse

from models_bench.keyphrase.keyphraser.examples import Example
from models_bench.keyphrase.keyphraser.reading import Phrase, Reading, rarity
from models_bench.keyphrase.word_table import SPACE, Keys, Tally, places

Floats = NDArray[np.floating[Any]]

# How much shared words, like excerpts and like titles count towards two passages' likeness.
LIKENESS = np.array([1.0, 0.25, 0.1])
RIDGE = 1.0
NEAREST = 15
TITLE_WEIGHT = 3
NOTED = ("phrase", "chosen", "chosen and present", "word", "inside", "opens", "closes", "precedes", "follows")


class Known(Struct):
    """A phrase that was a keyphrase in training."""

    text: str
    key: int
    words: list[int]


class Memory(Struct):
    """Nothing here may come from the recording that it is asked about."""

    tallies: dict[str, Tally]
    """In how many passages each phrase or word did what `_noted` names."""
    known: list[Known]
    """In the order of `tallies["chosen"].keys`."""
    known_meanings: Floats
    choices: sparse.csr_array
    """(known, passages): 1 where the passage was given the phrase."""
    terms: sparse.csr_array
    """(stems, passages): TF-IDF."""
    meanings: Floats
    """(2, passages, width): of excerpts and of titles."""
    inverse: Floats
    """(passages, passages): of their likenesses, for kernel ridge regression."""

    @property
    def passages(self) -> int:
        return len(self.inverse)

    def recall(self, example: Example) -> dict[str, Floats]:
        """Ways of scoring every known phrase for a passage, which need not hold it."""
        stems, weights = _terms(example.reading, self.tallies["word"], self.passages)
        own = (example.meaning, example.title_meaning)
        likenesses = np.array([weights @ self.terms[stems], *map(np.matmul, self.meanings, own)])
        ridge = self.inverse @ (LIKENESS @ likenesses).astype(np.float32)
        # What the weights leave of 1 goes to the average passage, which is the regression's intercept.
        votes = {"ridge": ridge + (1 - ridge.sum()) / max(1, self.passages)}
        for name, likeness in zip(("words", "excerpt", "title"), likenesses, strict=True):
            nearest = np.argsort(-likeness, kind="stable")[:NEAREST]
            vote = np.zeros(self.passages)
            vote[nearest] = np.maximum(likeness[nearest], 0) ** 2
            votes[f"nearest by {name}"] = vote / (vote.sum() + 1e-9)
        return {name: self.choices @ vote for name, vote in votes.items()}


def remember(examples: Sequence[Example], meanings: Mapping[str, Floats], width: int) -> Memory:
    """`meanings` holds a vector for the text of each labelled phrase."""
    readings = [example.reading for example in examples]
    noted = [_noted(reading) for reading in readings]
    tallies = {name: Tally.of(keys[name] for keys in noted) for name in NOTED}
    for name in ("phrase", "chosen"):
        held = defaultdict(list)
        for reading, keys in zip(readings, noted, strict=True):
            held[reading.recording].append(keys[name])
        tallies[f"{name} by recording"] = Tally.of(Tally.of(parts).keys for parts in held.values())

    known = _commonest_spellings([phrase for reading in readings for phrase in reading.labelled])
    chosen = [places(keys["chosen"], tallies["chosen"].keys) for keys in noted]
    choices = _columns([(at, np.ones(len(at))) for at in chosen], len(known))
    weighted = [_terms(reading, tallies["word"], len(readings)) for reading in readings]
    terms = _columns(weighted, len(tallies["word"].keys))
    own = [[example.meaning for example in examples], [example.title_meaning for example in examples]]
    vectors = np.array(own, np.float32).reshape(2, len(examples), width)
    likeness = LIKENESS[0] * (terms.T @ terms).toarray() + RIDGE * np.eye(len(examples))
    for weight, part in zip(LIKENESS[1:], vectors, strict=True):
        likeness += weight * (part @ part.T)
    known_meanings = np.array([meanings[phrase.text] for phrase in known], np.float16).reshape(-1, width)
    inverse = np.linalg.inv(likeness).astype(np.float32)
    return Memory(tallies, known, known_meanings, choices, terms, vectors, inverse)


def _noted(reading: Reading) -> dict[str, Keys]:
    """The phrases that a passage holds and was given, then its words, and their places about a keyphrase."""
    stems, labelled = reading.words["key"], reading.labelled_keys
    chosen = np.isin(reading.keys, labelled)
    firsts = reading.firsts[chosen]
    lasts = firsts + reading.lengths[chosen] - 1
    inside = np.concatenate([stems[:0], *(phrase.words for phrase in reading.labelled)])
    repeated = (
        labelled,
        reading.keys[chosen],
        reading.stems.keys,
        inside[reading.stems[inside] > 0],
        stems[firsts],
        stems[lasts],
        stems[firsts[reading.words["before"][firsts] <= SPACE] - 1],
        stems[lasts[reading.words["after"][lasts] <= SPACE] + 1],
    )
    return dict(zip(NOTED, (reading.phrases.keys, *map(np.unique, repeated)), strict=True))


def _commonest_spellings(phrases: Sequence[Phrase]) -> list[Known]:
    uses = Counter(phrase.text for phrase in phrases)
    best = {phrase.key: phrase for phrase in sorted(phrases, key=lambda phrase: uses[phrase.text])}
    return [Known(best[key].text, key, best[key].words.tolist()) for key in sorted(best)]


def _terms(reading: Reading, holders: Tally, passages: int) -> tuple[NDArray[np.intp], Floats]:
    """A passage's TF-IDF vector of unit length, as places among the stems of `holders` and weights."""
    said = Tally.of([reading.words["key"][~reading.words["stop"]], *[reading.title_words] * TITLE_WEIGHT])
    weights = (1 + np.log(said.counts)) * rarity(holders[said.keys], passages)
    at = places(said.keys, holders.keys)
    return at[at >= 0], (weights / (np.linalg.norm(weights) + 1e-9))[at >= 0]


def _columns(columns: Sequence[tuple[NDArray[np.intp], Floats]], height: int) -> sparse.csr_array:
    rows = np.concatenate([np.empty(0, int), *(at for at, _ in columns)])
    values = np.concatenate([np.empty(0), *(weights for _, weights in columns)], dtype=np.float32)
    starts = np.cumsum([0, *(len(at) for at, _ in columns)])
    return sparse.csc_array((values, rows, starts), shape=(height, len(columns))).tocsr()
