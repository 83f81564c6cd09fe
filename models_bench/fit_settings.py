"""The settings of `fitting.py`, and the bounded types that settings are made of. Nothing here needs torch."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
CountOrZero = Annotated[int, Meta(ge=0)]
Size = Annotated[int, Meta(ge=1, le=16384)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Weight = Annotated[float, Meta(gt=0, le=100)]
Name = Annotated[str, Meta(min_length=1)]


class FitSettings(Struct, frozen=True, kw_only=True):
    epochs: Count
    most_steps: Count | None = None
    """Stop here even if `epochs` are left, which bounds the time on any corpus."""
    steps: CountOrZero | None = None
    """Take exactly this many steps, whatever `epochs` and `most_steps` say."""
    batch_size: Count
    accumulation: Count = 1
    length_buckets: bool = False
    bfloat16: bool = False
    """Applies only where the processor has it."""
    optimizer: Literal["adam", "adafactor"] = "adam"
    weight_decay: Share = 0.0
    learning_rate: Weight
    warmup: Share | None = None
    """The rate rises for this share of the steps and then falls to zero. Without it, the rate is constant."""
    checkpoint_every: Count = 200
