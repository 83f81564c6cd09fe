"""The ranker's settings. It is in no paper, so `paper` is the same model at its largest."""

from typing import Annotated

from msgspec import Meta, Struct

from models_bench.fit_settings import Count, CountOrZero, Name


class Settings(Struct, frozen=True, kw_only=True):
    encoder: Name | None = None
    """None takes an English or a multilingual MiniLM, by the language of the training text."""
    in_context: bool = False
    """Read each utterance through the encoder's layers, and not only as the mean of its tokens' vectors."""
    training_words: Count = 800_000
    """Train on a seeded sample of clips with about this many words, which bounds the time on any corpus."""
    folds: Annotated[int, Meta(ge=2, le=20)] = 5
    trees: Count = 300
    networks: Annotated[CountOrZero, Meta(le=50)] = 4
    epochs: Count = 6


PRESETS = {
    "default": Settings(),
    "paper": Settings(in_context=True, training_words=8_000_000, trees=600, networks=10),
}
