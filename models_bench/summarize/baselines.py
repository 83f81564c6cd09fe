"""Summarizers that need no training and no look at the words."""

from random import Random

from models_bench.summarize.clips import Clip


def random(clip: Clip) -> list[int]:
    # Seeded by the clip alone, so its picks do not depend on which other clips are scored.
    generator = Random(f"{clip.recording}/{clip.number}")
    return clip.best_first(generator.random() for _ in clip.candidates)


def lead(clip: Clip) -> list[int]:
    return [utterance.index for utterance in clip.candidates]


def longest(clip: Clip) -> list[int]:
    return clip.best_first(utterance.word_count for utterance in clip.candidates)


def oracle(clip: Clip) -> list[int]:
    return sorted(clip.extract)
