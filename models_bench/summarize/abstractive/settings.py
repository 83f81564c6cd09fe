"""BART's and T5's settings as summarizers. The field defaults are those of StreamHover's appendix B."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from models_bench.fit_settings import Count, CountOrZero, Share, Size, Weight
from models_bench.seq2seq.settings import Seq2SeqSettings


class Settings(Seq2SeqSettings, frozen=True, kw_only=True):
    prefix: str = ""
    """Comes before the transcript, to name the task."""
    least_tokens: CountOrZero = 15
    output_tokens: Size = 150
    beams: Annotated[int, Meta(ge=1, le=32)] = 5
    length_penalty: float = 1.0
    no_repeats: CountOrZero = 3
    """No run of this many tokens is written twice."""

    steps: CountOrZero | None = 0
    """The paper tunes nothing. Above 0, the model is fine-tuned on the train split's abstracts."""
    epochs: Count = 3
    batch_size: Count = 4
    length_buckets: bool = True
    train_embeddings: bool = False
    learning_rate: Weight
    warmup: Share | None = 0.05

    def __post_init__(self) -> None:
        if self.least_tokens > self.output_tokens:
            raise ValueError("least_tokens must be no more than output_tokens")


def _presets(paper: Settings, default_model: str) -> dict[str, Settings]:
    return {"default": replace(paper, base_model=default_model, bfloat16=True), "paper": paper}


PRESETS = {
    "bart": _presets(
        Settings(base_model="facebook/bart-large", input_tokens=1024, learning_rate=3e-5),
        "facebook/bart-large-cnn",
    ),
    "t5": _presets(
        Settings(base_model="google-t5/t5-large", input_tokens=512, prefix="summarize:", learning_rate=5e-4),
        "google-t5/t5-small",
    ),
}
