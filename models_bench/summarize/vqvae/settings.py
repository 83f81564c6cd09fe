"""The VQ-VAE's settings. The field defaults are the paper's; `default` names each departure from them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
CountOrZero = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Rate = Annotated[float, Meta(ge=0, le=100)]


class Settings(Struct, frozen=True, kw_only=True):
    encoder: Annotated[str, Meta(min_length=1)] = "google-bert/bert-base-uncased"
    encoder_layers: Count | None = None
    """Keep only this many of its layers, from the bottom."""
    pooling: Literal["cls", "mean"] = "cls"
    train_encoder: bool = True
    max_tokens: Annotated[int, Meta(ge=3)] = 512

    filters: Annotated[int, Meta(ge=1, le=1024)] = 100
    codes: Annotated[int, Meta(ge=4, le=16384)] = 1024
    codebook_start: Literal["normal", "data"] = "normal"
    restart_after: Count | None = None
    """Move a code onto the data once this many batches in a row have not used it."""
    decay: Share = 0.99
    commitment: Rate = 0.25

    decoder_layers: Annotated[int, Meta(ge=1, le=48)] = 6
    heads: Count = 8
    feed_forward: Annotated[int, Meta(ge=1, le=16384)] = 2048
    dropout: Share = 0.2
    vocabulary: Literal["whole", "seen"] = "whole"
    """The tokens that the decoder can write: all of the encoder's, or those in the training text."""

    training_words: Count | None = None
    """Train on a seeded sample of utterances with about this many words."""
    tuning_words: Count | None = None
    """Tune on a seeded sample of validation clips with about this many words."""
    epochs: Count = 30
    steps: CountOrZero | None = None
    """Take exactly this many steps, whatever `epochs` says."""
    batch_size: Count = 20
    accumulation: Count = 10
    length_buckets: bool = False
    bfloat16: bool = False
    """Applies only where the processor has it."""
    learning_rate: Rate = 4e-2
    warmup: Count = 1500
    encoder_learning_rate: Rate = 7e-4
    encoder_warmup: Count = 3000
    checkpoint_every: Count = 200


PRESETS = {
    "default": Settings(
        encoder_layers=4,
        pooling="mean",
        train_encoder=False,
        max_tokens=96,
        codebook_start="data",
        restart_after=50,
        decay=0.9,
        decoder_layers=2,
        feed_forward=1024,
        dropout=0.0,
        vocabulary="seen",
        training_words=60_000,
        tuning_words=60_000,
        epochs=2,
        batch_size=32,
        accumulation=1,
        length_buckets=True,
        bfloat16=True,
        learning_rate=4e-3,
        warmup=40,
        checkpoint_every=50,
    ),
    "paper": Settings(),
}
