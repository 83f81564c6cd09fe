"""How likely each word and each pair of words is to be in a talk's description, learned from training talks.

It chooses what the model reads of a long talk, and which of its drafts' sentences are kept.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corpus.text.language import language
from models_bench.teaser.talks import Described, Talk
from models_bench.trees import Trees
from workspace.progress import Progress

TALKS_FOR_TREES = 300
TREES = 200


def grams_of(words: Sequence[str]) -> list[str]:
    """The words, and then each pair of neighbours."""
    return [*words, *map(" ".join, pairwise(words))]


class Wording:
    """Where and how often one talk says each gram."""

    def __init__(self, talk: Talk) -> None:
        self.language = language(talk.language)
        self.sentences = [self.language.words(sentence) for sentence in talk.utterances]
        self.title, self.group = (set(grams_of(self.language.words(it))) for it in (talk.title, talk.group))
        self.counts: Counter[str] = Counter()
        self.first: dict[str, int] = {}
        self.last: dict[str, int] = {}
        for at, words in enumerate(self.sentences):
            grams = grams_of(words)
            self.counts.update(grams)
            self.last.update(dict.fromkeys(grams, at))
            for gram in grams:
                self.first.setdefault(gram, at)
        self.held = self.counts.keys() | self.title | self.group
        self.length = sum(map(len, self.sentences))

    @property
    def words(self) -> list[str]:
        return sorted(gram for gram in self.held if " " not in gram)


class Tallies(Struct):
    talks: int
    description_words: float
    """In a typical description."""
    grams: dict[str, tuple[int, int, int]]
    """How many talks have the gram in their input, in their description, and in both."""
    trees: str = ""


class Salience:
    def __init__(self, tallies: Tallies) -> None:
        self.tallies = tallies
        self._trees = Trees(tallies.trees) if tallies.trees else None

    @classmethod
    def learn(cls, examples: Sequence[Described], seed: int, progress: Progress) -> "Salience":
        described = [language(talk.language).words(description) for talk, description in examples]
        wanted = [set(grams_of(words)) for words in described]
        in_description = Counter(gram for grams in wanted for gram in grams)
        in_input: Counter[str] = Counter()
        in_both: Counter[str] = Counter()
        for done, ((talk, _), grams) in enumerate(zip(examples, wanted, strict=True)):
            progress.advance("Counting words", done, len(examples))
            held = Wording(talk).held
            # The pairs that no description has are millions, and say nothing.
            in_input.update(gram for gram in held if " " not in gram or gram in in_description)
            in_both.update(held & grams)
        tallies = Tallies(
            len(examples),
            float(np.median([len(words) for words in described])),
            {
                gram: (in_input[gram], in_description[gram], in_both[gram])
                for gram in in_input | in_description
            },
        )
        counted, tables, truths = cls(tallies), [], []
        for (talk, _), grams in zip(examples[:TALKS_FOR_TREES], wanted, strict=False):
            wording = Wording(talk)
            held_grams = sorted(wording.held)
            tables.append(counted._table(wording, held_grams, grams))
            truths.append(np.array([gram in grams for gram in held_grams], dtype=np.bool_))
        tallies.trees = Trees.fit(
            tables,
            truths,
            trees=TREES,
            seed=seed,
            on_tree=lambda tree, _: progress.advance("Learning what descriptions mention", tree, TREES),
        ).text
        return cls(tallies)

    def chances(
        self, wording: Wording, grams: Iterable[str], own: Collection[str] | None = None
    ) -> dict[str, float]:
        """`own` holds the grams of a training talk's description, which are then taken out of the tallies."""
        assert self._trees is not None
        chances, held = {}, []
        for gram in grams:
            if gram in wording.held:
                held.append(gram)
            else:
                inputs, descriptions, both = self.tallies.grams.get(gram, (0, 0, 0))
                chances[gram] = (descriptions - both) / (self.tallies.talks - inputs + 2)
        log_odds = self._trees.log_odds(self._table(wording, held, own))
        return chances | dict(zip(held, (1 / (1 + np.exp(-log_odds))).tolist(), strict=True))

    def _table(
        self, wording: Wording, grams: Sequence[str], own: Collection[str] | None
    ) -> NDArray[np.float32]:
        stem, sentences = wording.language.stem, max(1, len(wording.sentences))
        title_stems = {stem(gram) for gram in wording.title if " " not in gram}

        def tally(gram: str) -> tuple[int, int, int, float]:
            inputs, descriptions, both = self.tallies.grams.get(gram, (0, 0, 0))
            if own is not None:
                inputs, descriptions, both = inputs - 1, descriptions - (gram in own), both - (gram in own)
            if " " not in gram:
                return inputs, descriptions, both, (both + 0.25) / (inputs + 5)
            inputs = inputs if descriptions else 0
            return inputs, descriptions, both, (both + 0.03) / (inputs + 5)

        of_word: dict[str, tuple[float, ...]] = {}
        for word in {word for gram in grams for word in gram.split()}:
            inputs, _, _, rate = tally(word)
            rarity, count = math.log((self.tallies.talks + 1) / (inputs + 1)), wording.counts[word]
            of_word[word] = (rate, rarity, count, count * rarity, stem(word) in title_stems)
        rows = []
        for gram in grams:
            inputs, descriptions, both, rate = tally(gram)
            words, count, first = gram.split(), wording.counts[gram], wording.first.get(gram, -1)
            rows.append(
                (
                    *(math.log(rate / (1 - rate)), len(words), inputs, descriptions, both),
                    *(count, count / (wording.length + 1), wording.length),
                    *(first, first / sentences, wording.last.get(gram, -1) / sentences),
                    *(gram in wording.title, gram in wording.group, bool(wording.title)),
                    *of_word[words[0]],
                    *of_word[words[-1]],
                )
            )
        return np.array(rows, dtype=np.float32).reshape(len(rows), 24)
