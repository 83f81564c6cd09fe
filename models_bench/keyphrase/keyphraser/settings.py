"""The keyphraser's settings. It is in no paper, so `paper` is the same model with larger limits."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]


class Settings(Struct, frozen=True, kw_only=True):
    encoder: Annotated[str, Meta(min_length=1)] | None = None
    """None takes an English or a multilingual MiniLM, by the language of the training text."""
    excerpt_words: Annotated[int, Meta(ge=16, le=4096)] = 192
    """The encoder reads this much of a segment. Words are counted over all of it."""
    training_segments: Annotated[int, Meta(ge=1, le=10_000)] = 2000
    training_words: Count = 4_000_000
    """Train on a seeded sample of recordings that ends at either limit."""
    folds: Annotated[int, Meta(ge=2, le=20)] = 5

    width: Annotated[int, Meta(ge=4, le=1024, multiple_of=2)] = 128
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.3
    epochs: Count = 6
    """Passes over the sample, as far as `least_steps` and `most_steps` allow."""
    least_steps: Count = 60
    most_steps: Count = 450
    batch_size: Count = 16
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 3e-3
    checkpoint_every: Count = 100

    trees: Count = 300


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        excerpt_words=512,
        training_segments=5000,
        training_words=20_000_000,
        width=256,
        most_steps=2000,
        trees=600,
    ),
}
