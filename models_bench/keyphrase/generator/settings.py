"""The generators' settings. The paper names only the models, so the rest of `paper` is usual practice."""

from msgspec.structs import replace

from models_bench.fit_settings import Name, Share, Size
from models_bench.keyphrase.neural.settings import TrainingSettings


class Settings(TrainingSettings, frozen=True, kw_only=True):
    base_model: Name
    """A hub name or a folder, with safetensors weights."""
    input_tokens: Size
    """A longer input is cut. So is one that the base model has no room for."""
    output_tokens: Size = 64
    dropout: Share | None = None
    """Replaces the base model's own rates."""
    train_embeddings: bool = True


def _presets(
    small: str, paper: str, *, window: int, rates: tuple[float, float], steps: int
) -> dict[str, Settings]:
    full = Settings(
        base_model=paper, input_tokens=window, epochs=10, batch_size=8, learning_rate=rates[1], warmup=0.05
    )
    default = replace(
        full,
        base_model=small,
        input_tokens=256,
        dropout=0.0,
        train_embeddings=False,
        epochs=3,
        most_steps=steps,
        length_buckets=True,
        bfloat16=True,
        learning_rate=rates[0],
    )
    return {"default": default, "paper": full}


PRESETS = {
    "gpt2": _presets(
        "distilbert/distilgpt2", "openai-community/gpt2", window=1024, rates=(2e-4, 5e-5), steps=500
    ),
    "bart": _presets("facebook/bart-base", "facebook/bart-base", window=1024, rates=(1e-4, 3e-5), steps=400),
    "t5": _presets("google-t5/t5-small", "google-t5/t5-base", window=512, rates=(1e-3, 3e-4), steps=600),
}
