"""What FluCovRank knows of the language: how fluent a run of words is, and which words are alike."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pocketsphinx import Config, LogMath, NGramModel, get_model_path, set_loglevel

from models_bench.frozen_encoder import FrozenEncoder

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
UNKNOWN_TRIGRAM = 1e-5


class Resources:
    def __init__(self, encoder: str = ENCODER) -> None:
        self._encoder = FrozenEncoder(encoder)
        self._vectors: dict[str, NDArray[np.float32]] = {}
        set_loglevel("FATAL")
        self._logs = LogMath()
        self._trigrams = NGramModel(Config(), self._logs, get_model_path("en-us/en-us.lm.bin"))
        self._probability = lru_cache(maxsize=2**16)(self._look_up)

    def vectors(self, words: Iterable[str]) -> NDArray[np.float32]:
        """A unit vector for each."""
        asked = list(words)
        if new := sorted(set(asked) - self._vectors.keys()):
            self._vectors.update(zip(new, self._encoder.embed(new), strict=True))
        return np.array([self._vectors[word] for word in asked]).reshape(len(asked), self._encoder.width)

    def fluency(self, words: Sequence[str]) -> float:
        """The sum of each word's probability, given the two before it."""
        framed = ("<s>", *words, "</s>")
        return sum(self._probability(framed[max(0, at - 2) : at + 1]) for at in range(1, len(framed)))

    def _look_up(self, trigram: tuple[str, ...]) -> float:
        # Sphinx takes the word first, and then its history from the nearest back.
        return float(self._logs.exp(self._trigrams.prob(trigram[::-1]))) or UNKNOWN_TRIGRAM
