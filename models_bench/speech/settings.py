"""The settings for fine-tuning wav2vec 2.0."""

from typing import Annotated

from msgspec import Meta

from corpus.recognition import RECOGNISERS
from models_bench.fit_settings import FitSettings, Name


class Settings(FitSettings, frozen=True, kw_only=True):
    base_model: Name = RECOGNISERS["wav2vec2"].hub_name
    """A model that was trained with CTC on letters."""
    longest_seconds: Annotated[float, Meta(ge=1, le=60)] = 20.0
    """Longer utterances are left out, since memory grows with the square of their length."""


PRESETS = {
    "default": Settings(
        epochs=2,
        most_steps=300,
        batch_size=2,
        bfloat16=True,
        learning_rate=3e-5,
        warmup=0.1,
        checkpoint_every=60,
    ),
    # Section 5.2 gives the optimizer and its rate. It states no epochs or batch size.
    "paper": Settings(epochs=3, batch_size=8, learning_rate=5e-5, warmup=0.1, longest_seconds=50.0),
}
