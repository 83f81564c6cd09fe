"""The segmenter's settings. It is in no paper, so `paper` is the same model with larger limits."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]


class Settings(Struct, frozen=True, kw_only=True):
    encoder: Annotated[str, Meta(min_length=1)] | None = None
    """None takes an English or a multilingual MiniLM, by the language of the training text."""
    training_words: Count = 600_000
    """Train on a seeded sample of recordings with about this many words. Tuning takes a third as many."""
    folds: Annotated[int, Meta(ge=2, le=20)] = 5
    trees: Count = 300


PRESETS = {"default": Settings(), "paper": Settings(training_words=5_000_000, trees=600)}
