"""A passage's sentences, the few that SEG-NET reads closely, and what it should make of them."""

import sys
from collections.abc import Sequence

from msgspec import Struct

from corpus.text.language import language
from corpus.text.phrases import PhraseFinder
from models_bench.keyphrase.neural.vocabulary import (
    END,
    FULL_STOP,
    SEPARATOR,
    Source,
    Vocabulary,
    every_occurrence,
    worded_sentences,
)
from models_bench.keyphrase.passages import Passage
from models_bench.keyphrase.segnet.settings import Settings

OUTSIDE, BEGINS, INSIDE = range(3)

Sentence = list[str]


class Selection(Struct):
    source: Source
    sentence_numbers: list[int]
    """For each word, which of the selected sentences it is in."""


class Example(Struct):
    sentences: list[Sentence]
    salient: list[bool]
    selection: Selection
    tags: list[int]
    absent: list[int]
    """The absent phrases' words, with a separator between phrases and an end mark."""


def sentences_in_parts(passage: Passage, settings: Settings) -> list[Sentence]:
    most = min(settings.sentence_words, settings.input_words)
    # Speech says the same few words over and over, and one copy of each keeps a corpus small.
    sentences = ([*map(sys.intern, words)] for words in worded_sentences(passage))
    parts = [words[at : at + most] for words in sentences for at in range(0, len(words), most)]
    return parts or [[FULL_STOP]]


def select(
    passage: Passage, sentences: list[Sentence], scores: Sequence[float], vocabulary: Vocabulary, budget: int
) -> Selection:
    """The best sentences that fit in `budget` words, in the order in which they were said."""
    chosen = []
    for at in sorted(range(len(sentences)), key=lambda at: -scores[at]):
        if len(sentences[at]) <= budget:
            chosen.append(at)
            budget -= len(sentences[at])
    kept = [sentences[at] for at in sorted(chosen)]
    numbers = [number for number, sentence in enumerate(kept) for _ in sentence]
    return Selection(Source([word for words in kept for word in words], passage, vocabulary), numbers)


def salience(passage: Passage, sentences: list[Sentence]) -> list[bool]:
    """A sentence is salient if it holds a present phrase, or shares a content word with an absent one."""
    spoken = language(passage.language)
    finder = PhraseFinder([" ".join(words) for words in sentences], spoken)
    salient = [False] * len(sentences)
    for phrase in passage.keyphrases:
        signs = (
            [phrase]
            if finder.find(phrase)
            else [w for w in spoken.words(phrase) if not spoken.is_stop_word(w)]
        )
        for sign in signs:
            for span in every_occurrence(finder, sign, len(sentences)):
                salient[span.start : span.stop] = [True] * len(span)
    return salient


def example(
    passage: Passage, sentences: list[Sentence], vocabulary: Vocabulary, settings: Settings
) -> tuple[Example, bool]:
    """Selects by the labels, so that no half waits for the other. Also tells whether `absent` was cut."""
    salient = salience(passage, sentences)
    selection = select(passage, sentences, salient, vocabulary, settings.input_words)
    source = selection.source
    tags, absent = [OUTSIDE] * len(source.words), []
    for phrase in passage.keyphrases:
        spans = source.occurrences(phrase)
        for span in spans:
            # Tags cannot nest, so the more important phrase keeps its words.
            if all(tags[place] == OUTSIDE for place in span):
                tags[span.start : span.stop] = [BEGINS] + [INSIDE] * (len(span) - 1)
        if not spans and (words := source.numbered(phrase)):
            absent += [*words, SEPARATOR]
    absent = [*absent[:-1], END]
    made = Example(sentences, salient, selection, tags, absent[: settings.output_words])
    return made, len(absent) > settings.output_words
