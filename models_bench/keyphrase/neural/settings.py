"""The settings that the generators, One2Set and SEG-NET have in common."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from models_bench.fit_settings import Count, FitSettings, Name, Share, Size


class TrainingSettings(FitSettings, frozen=True, kw_only=True):
    input: Literal["text", "keyphrases", "sentences"] = "text"
    """What is read of a chapter: its text, its paragraphs' phrases, or those with their host sentences."""
    paragraph_model: Name = "tfidf"
    """Gives the paragraphs' phrases once training is over: a baseline's name or a run's folder."""


class TransformerSettings(TrainingSettings, frozen=True, kw_only=True):
    """For a Transformer that is trained from scratch. The defaults are One2Set's and SEG-NET's papers'."""

    vocabulary: Count = 50_000
    """The commonest training words. Any other can only be copied."""
    layers: Annotated[int, Meta(ge=1, le=48)] = 6
    """In the encoder, and as many in the decoder."""
    width: Size = 512
    heads: Size = 8
    feed_forward: Size = 2048
    dropout: Share
    encoder_reach: Size | None = None
    """The encoder's attention tells distances apart up to this many words."""

    def __post_init__(self) -> None:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")


SMALL_TRANSFORMER: dict[str, Any] = {
    "vocabulary": 4000,
    "layers": 2,
    "width": 128,
    "heads": 4,
    "feed_forward": 256,
    "encoder_reach": 4,
    "dropout": 0.1,
    "batch_size": 12,
    "length_buckets": True,
    "bfloat16": True,
    "learning_rate": 2e-3,
    "warmup": 0.05,
}
"""What both default presets take in place of the papers' sizes."""
