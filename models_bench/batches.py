"""The order in which a model meets its examples."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Protocol

from models_bench.devices import own_share

BATCHES_IN_A_BUCKET = 16


class Batching(Protocol):
    """The settings that decide the order."""

    @property
    def epochs(self) -> int: ...
    @property
    def steps(self) -> int | None: ...
    @property
    def batch_size(self) -> int: ...
    @property
    def accumulation(self) -> int: ...
    @property
    def length_buckets(self) -> bool: ...


class Batches:
    """The examples of each step, worked out from its number alone."""

    def __init__(self, lengths: Sequence[int], settings: Batching, seed: int) -> None:
        self._lengths, self._settings, self._seed = lengths, settings, seed
        self._in_an_epoch = -(-len(lengths) // settings.batch_size)
        self._epoch = lru_cache(maxsize=1)(self._shuffle)

    @property
    def steps(self) -> int:
        if self._settings.steps is not None:
            return self._settings.steps
        return -(-self._settings.epochs * self._in_an_epoch // self._settings.accumulation)

    def of_step(self, step: int) -> list[list[int]]:
        numbers = range((step - 1) * self._settings.accumulation, step * self._settings.accumulation)
        places = (divmod(number, self._in_an_epoch) for number in numbers)
        return [own_share(self._epoch(epoch)[batch]) for epoch, batch in places]

    def _shuffle(self, epoch: int) -> list[list[int]]:
        generator, size = Random(f"{self._seed}/epoch {epoch}"), self._settings.batch_size
        order = generator.sample(range(len(self._lengths)), len(self._lengths))
        if self._settings.length_buckets:
            buckets = _cut(order, size * BATCHES_IN_A_BUCKET)
            order = [at for bucket in buckets for at in sorted(bucket, key=self._lengths.__getitem__)]
        batches = _cut(order, size)
        generator.shuffle(batches)
        return batches


def shortest_first(lengths: Sequence[int], size: int) -> list[list[int]]:
    """Batches for prediction, where order is free and so padding can be least."""
    return _cut(sorted(range(len(lengths)), key=lengths.__getitem__), size)


def _cut(order: list[int], size: int) -> list[list[int]]:
    return [order[start : start + size] for start in range(0, len(order), size)]
