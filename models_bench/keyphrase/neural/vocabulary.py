"""Whole words and their numbers, for a model that is trained from scratch and copies from its input."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from corpus.text.language import language
from corpus.text.phrases import PhraseFinder
from models_bench.keyphrase.neural.inputs import sentences_of
from models_bench.keyphrase.passages import Passage
from models_bench.metrics.keyphrases import distinct
from models_bench.run_folder import MODEL, replacing
from workspace.errors import Refused

FILE = f"{MODEL}/vocabulary.json"

COMMA, FULL_STOP = ",", "."
MARKS = ("<padding>", "<unknown>", "<start>", "<end>", "<separator>", "<null>", COMMA, FULL_STOP)
PADDING, UNKNOWN, START, END, SEPARATOR, NULL = range(6)

CLAUSE_BREAK = re.compile(r"[,;:=]\s|[()、，]")

Scored = tuple[float, list[int]]
"""A phrase's mean word probability, and its words' numbers."""


def worded_sentences(passage: Passage) -> Iterator[list[str]]:
    """Each sentence's words, with a mark after each clause, since a phrase seldom crosses one."""
    for sentence in sentences_of(passage):
        clauses = filter(None, map(language(passage.language).words, CLAUSE_BREAK.split(sentence)))
        if words := [word for clause in clauses for word in (*clause, COMMA)]:
            yield [*words[:-1], FULL_STOP]


def every_occurrence(finder: PhraseFinder, phrase: str, texts: int) -> Iterator[range]:
    after = 0
    while after < texts and (span := finder.find(phrase, after)):
        yield span
        after = span.stop


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.numbers = {word: number for number, word in enumerate(words)}

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def commonest(
        cls, size: int, texts: Iterable[Iterable[str]], passages: Iterable[Passage]
    ) -> "Vocabulary":
        """`texts` holds the words that are read of each passage. Those of its phrases count too."""
        counts: Counter[str] = Counter()
        for words, passage in zip(texts, passages, strict=True):
            counts.update(word for word in words if word not in MARKS)
            counts.update(language(passage.language).words(" , ".join(passage.keyphrases)))
        return cls([*MARKS, *(word for word, _ in counts.most_common(size))])

    @classmethod
    def read(cls, folder: Path) -> "Vocabulary":
        try:
            return cls(msgspec.json.decode((folder / FILE).read_bytes(), type=list[str]))
        except (FileNotFoundError, msgspec.DecodeError):
            raise Refused(f"{folder / FILE} is missing or damaged; copy the run again.") from None

    def write(self, folder: Path) -> None:
        (folder / MODEL).mkdir(exist_ok=True)
        with replacing(folder, FILE) as path:
            path.write_bytes(msgspec.json.encode(self.words))


class Source:
    """The words that a model reads of one passage.

    A word outside the vocabulary is numbered by where it first stands, counting on from the vocabulary's end.
    The model reads it as unknown, but can copy it.
    """

    def __init__(self, words: list[str], passage: Passage, vocabulary: Vocabulary) -> None:
        self.words = words or [FULL_STOP]  # Attention needs something to fall on.
        self._vocabulary = vocabulary
        self._language = language(passage.language)
        self._finder = PhraseFinder(self.words, self._language)
        self._copyable: dict[str, int] = {}
        for place, word in enumerate(self.words):
            self._copyable.setdefault(word, vocabulary.numbers.get(word, len(vocabulary) + place))
        self.numbers = [self._copyable[word] for word in self.words]

    def occurrences(self, phrase: str) -> list[range]:
        """The places where it is said, in any inflection."""
        if not self._language.words(phrase):
            return []
        return list(every_occurrence(self._finder, phrase, len(self.words)))

    def numbered(self, phrase: str) -> list[int]:
        """A present phrase is numbered as it is said, so that each of its words can be copied."""
        if spans := self.occurrences(phrase):
            return [self.numbers[place] for place in spans[0] if self.words[place] not in MARKS]
        known = self._vocabulary.numbers
        return [self._copyable.get(word, known.get(word, UNKNOWN)) for word in self._language.words(phrase)]

    def ranked(self, phrases: Iterable[Scored]) -> list[str]:
        """As text, likeliest first. One that holds a mark, such as the null or the unknown, is dropped."""
        ordered = (numbers for _, numbers in sorted(phrases, key=lambda scored: -scored[0]))
        whole = (numbers for numbers in ordered if numbers and min(numbers) >= len(MARKS))
        return list(distinct(map(self._text, whole), self._language).values())

    def _text(self, numbers: Sequence[int]) -> str:
        size = len(self._vocabulary)
        return self._language.join(
            self._vocabulary.words[number] if number < size else self.words[number - size]
            for number in numbers
        )
