"""A passage as One2Set reads it, and its phrases as the slots' targets."""

from itertools import chain, islice

from models_bench.keyphrase.neural.vocabulary import END, NULL, PADDING, Source, worded_sentences
from models_bench.keyphrase.one2set.model import Example
from models_bench.keyphrase.one2set.settings import Settings
from models_bench.keyphrase.passages import Passage


def opening(passage: Passage, settings: Settings) -> tuple[list[str], bool]:
    """The words that fit, and whether there were more."""
    words = list(islice(chain.from_iterable(worded_sentences(passage)), settings.input_words + 1))
    return words[: settings.input_words], len(words) > settings.input_words


def example(source: Source, phrases: list[str], settings: Settings) -> tuple[Example, bool]:
    """Also tells whether a phrase was left out, as too long or for want of a slot."""
    present: list[list[int]] = []
    absent: list[list[int]] = []
    for phrase in phrases:
        half, words = present if source.occurrences(phrase) else absent, source.numbered(phrase)
        if 0 < len(words) < settings.slot_words and len(half) < settings.slots // 2:
            half.append([*words, END])
    rows = (row for half in (present, absent) for row in half + [[NULL]] * (settings.slots // 2 - len(half)))
    targets = [row + [PADDING] * (settings.slot_words - len(row)) for row in rows]
    return Example(source.numbers, targets), len(present) + len(absent) < len(phrases)
