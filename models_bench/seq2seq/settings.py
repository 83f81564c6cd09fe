"""What every fine-tuned language model has among its settings. Nothing here needs torch."""

from typing import Protocol

from models_bench.fit_settings import FitSettings, Name, Share, Size


class Seq2SeqSettings(FitSettings, frozen=True, kw_only=True):
    base_model: Name
    """A hub name or a folder, with safetensors weights."""
    input_tokens: Size
    """A longer input is cut. So is one that the base model has no room for."""
    output_tokens: Size
    dropout: Share | None = None
    """Replaces the base model's own rates."""
    train_embeddings: bool = True


class Writing(Protocol):
    """The settings that the model itself reads."""

    @property
    def base_model(self) -> str: ...
    @property
    def input_tokens(self) -> int: ...
    @property
    def output_tokens(self) -> int: ...
    @property
    def train_embeddings(self) -> bool: ...
    @property
    def bfloat16(self) -> bool: ...
