"""One2Set's settings. The field defaults are its paper's; `default` names each departure from them."""

from typing import Annotated

from msgspec import Meta

from models_bench.fit_settings import Count, Share, Size, Weight
from models_bench.keyphrase.neural.settings import SMALL_TRANSFORMER, TransformerSettings


class Settings(TransformerSettings, frozen=True, kw_only=True):
    input_words: Size = 512
    """A longer input is cut. Commas and full stops count."""
    slots: Annotated[int, Meta(ge=2, le=200, multiple_of=2)] = 20
    """Half write present phrases, and half absent ones."""
    slot_words: Annotated[int, Meta(ge=2, le=32)] = 6
    """The end mark is one of them. A longer phrase is not learned."""
    assignment_words: Count = 2
    """The words that a slot writes before it is given a target: the paper's K."""
    present_null_weight: Weight = 0.2
    absent_null_weight: Weight = 0.1

    dropout: Share = 0.1
    epochs: Count = 20
    batch_size: Count = 12
    learning_rate: Weight = 1e-4


PRESETS = {
    "default": Settings(**SMALL_TRANSFORMER, input_words=200, most_steps=2400),
    "paper": Settings(),
}
