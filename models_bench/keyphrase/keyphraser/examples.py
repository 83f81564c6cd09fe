"""A passage with all that can be known of it without a label: its place in the recording and its vectors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from torch import Tensor

from models_bench.frozen_encoder import FrozenEncoder
from models_bench.keyphrase.keyphraser.reading import Reading, Surroundings, excerpt, rarity
from models_bench.keyphrase.passages import Passage
from models_bench.keyphrase.word_table import Tally


class Example(Struct):
    reading: Reading
    surroundings: Surroundings
    place: int
    """Among its recording's passages, from 0."""
    neighbours: list[Reading]
    excerpt: NDArray[np.intp]
    """The positions of the words that the encoder read."""
    vectors: Tensor
    """(excerpt, 2 · the encoder's width)"""
    meaning: NDArray[np.float32]
    title_meaning: NDArray[np.float32]


class Encoding(Struct):
    """Turns a recording's readings into examples."""

    encoder: FrozenEncoder
    stem_holders: Tally
    """How many training passages hold each stem."""
    passages: int
    excerpt_words: int

    def examples(self, readings: Sequence[Reading], wanted: Sequence[int]) -> Iterator[Example]:
        surroundings = Surroundings.of(readings)
        title_meaning = self.encoder.embed([readings[0].title])[0]
        for place in wanted:
            reading = readings[place]
            rare = rarity(self.stem_holders[reading.stems.keys], self.passages)
            positions = excerpt(reading, rare * np.log1p(reading.stems.counts), self.excerpt_words)
            vectors, meaning = self._encode(reading, positions)
            neighbours = [readings[at] for at in (place - 1, place + 1) if 0 <= at < len(readings)]
            yield Example(
                reading, surroundings, place, neighbours, positions, vectors, meaning, title_meaning
            )

    def _encode(self, reading: Reading, positions: NDArray[np.intp]) -> tuple[Tensor, NDArray[np.float32]]:
        starts, ends = reading.words["start"], reading.words["end"]
        # Each word brings the punctuation that follows it.
        reach = np.append(starts[1:], len(reading.table.text))
        parts = [reading.table.text[starts[at] : reach[at]] for at in positions]
        offsets = np.cumsum([0, *map(len, parts)])[:-1]
        return self.encoder.read("".join(parts), offsets, offsets + (ends - starts)[positions])


def by_recording(passages: Sequence[Passage]) -> list[list[int]]:
    """The passages' places in the list, for each recording."""
    held = defaultdict(list)
    for at, passage in enumerate(passages):
        held[passage.recording].append(at)
    return list(held.values())
