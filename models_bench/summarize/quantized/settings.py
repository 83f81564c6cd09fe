"""The Quantized Transformer's settings. The field defaults are those of its authors' code."""

from typing import Annotated

from msgspec import Meta

from models_bench.fit_settings import Count, FitSettings, Share, Size, Weight

Layers = Annotated[int, Meta(ge=1, le=48)]


class Settings(FitSettings, frozen=True, kw_only=True):
    vocabulary: Annotated[int, Meta(ge=100, le=250_000)] = 32_000
    max_tokens: Size = 40
    width: Size = 320
    encoder_layers: Layers = 3
    decoder_layers: Layers = 3
    attention_heads: Size = 4
    feed_forward: Size = 512
    heads: Size = 8
    """An utterance becomes this many vectors, and each takes a code."""
    codes: Size = 1024
    samples: Size = 10
    """In training, a vector becomes the mean of this many codes, drawn by nearness."""
    decay: Share = 0.99
    commitment: Weight = 1.0
    label_smoothing: Share = 0.1
    unquantized: Share = 0.2
    """The share of the steps before k-means seeds the codebook."""
    fade_in: Share = 0.1
    """The share of the steps over which quantization then takes over."""
    training_words: Count | None = None

    epochs: Count = 20
    batch_size: Count = 64
    learning_rate: Weight = 1e-3

    def __post_init__(self) -> None:
        if self.width % self.heads or self.width % self.attention_heads:
            raise ValueError("width must be a multiple of heads and of attention_heads")


PRESETS = {
    "default": Settings(
        vocabulary=2000,
        width=96,
        encoder_layers=2,
        decoder_layers=1,
        feed_forward=192,
        codes=256,
        decay=0.9,
        training_words=60_000,
        epochs=8,
        length_buckets=True,
        learning_rate=3e-3,
    ),
    "paper": Settings(),
}
