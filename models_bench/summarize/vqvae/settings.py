"""The VQ-VAE's settings. The field defaults are the paper's; `default` names each departure from them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
CountOrZero = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Rate = Annotated[float, Meta(ge=0, le=100)]
Name = Annotated[str, Meta(min_length=1)]

# The authors' system passes over a clip's two commonest codes.
SKIPPED = 2
Filters = Annotated[int, Meta(ge=1, le=1024)]
Codes = Annotated[int, Meta(ge=4, le=16384)]
Prominent = Annotated[int, Meta(gt=SKIPPED, le=16384)]


class Settings(Struct, frozen=True, kw_only=True):
    encoder: Name = "google-bert/bert-base-uncased"
    encoder_layers: CountOrZero | None = None
    """Keep only this many of its layers, from the bottom. With none, only its word vectors are read."""
    pooling: Literal["cls", "mean", "topics"] = "cls"
    topics_bias: Annotated[float, Meta(ge=-10, le=10)] = -1.5
    """The lower it is, the fewer topics a word starts in."""
    train_encoder: bool = True
    max_tokens: Annotated[int, Meta(ge=3)] = 512

    filters: Filters = 100
    codes: Codes = 1024
    codebook_start: Literal["normal", "data"] = "normal"
    restart_after: Count | None = None
    """Move a code onto the data once this many batches in a row have not used it."""
    decay: Share = 0.99
    commitment: Rate = 0.25
    prominent: Prominent | None = None
    """The paper's P. Unless it is given, it is tuned on the validation split."""

    context: Rate = 0.0
    """The weight of the loss for telling clips apart."""
    context_clips: Annotated[int, Meta(ge=2, le=256)] = 32
    context_utterances: Annotated[int, Meta(ge=1, le=32)] = 4
    """On each side of each of those clips."""
    context_sharpness: Rate = 20.0
    """Multiplies the cosines."""

    decoder_layers: Annotated[int, Meta(ge=1, le=48)] = 6
    heads: Count = 8
    feed_forward: Annotated[int, Meta(ge=1, le=16384)] = 2048
    dropout: Share = 0.2
    vocabulary: Literal["whole", "seen"] = "whole"
    """The tokens that the decoder can write: all of the encoder's, or those in the training text."""

    training_words: Count | None = None
    """Train on a seeded sample of clips with about this many words."""
    unlabelled: Name | None = None
    """The folder of another release, whose train split adds to the text."""
    unlabelled_words: Count | None = None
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
    topics_learning_rate: Rate = 3e-2
    encoder_learning_rate: Rate = 7e-4
    encoder_warmup: Count = 3000
    checkpoint_every: Count = 200

    def __post_init__(self) -> None:
        if self.encoder_layers == 0 and self.pooling == "cls":
            raise ValueError("pooling=cls needs encoder_layers of 1 or more")

    @property
    def fixed_vectors(self) -> bool:
        """Whether training leaves each utterance's vector as it was."""
        return not self.train_encoder and self.pooling != "topics"


PRESETS = {
    "default": Settings(
        encoder="sentence-transformers/all-MiniLM-L6-v2",
        encoder_layers=0,
        pooling="topics",
        train_encoder=False,
        max_tokens=96,
        filters=16,
        codes=8,
        codebook_start="data",
        restart_after=50,
        decay=0.9,
        context=30.0,
        decoder_layers=1,
        feed_forward=512,
        dropout=0.0,
        vocabulary="seen",
        training_words=1_000_000,
        unlabelled_words=1_000_000,
        tuning_words=200_000,
        steps=300,
        batch_size=8,
        accumulation=1,
        bfloat16=True,
        learning_rate=4e-3,
        warmup=40,
        checkpoint_every=100,
    ),
    "paper": Settings(),
}
