"""The teaser model's settings."""

from typing import Annotated, Literal

from msgspec import Meta

from corpus.text.forms import Form
from models_bench.fit_settings import CountOrZero, Size
from models_bench.seq2seq.settings import Seq2SeqSettings


class Settings(Seq2SeqSettings, frozen=True, kw_only=True):
    form: Form = "clean"
    """Of the transcript. Targets are always clean."""
    title_and_group: bool = True
    """Whether it reads them, where a recording has them."""
    transcript_alone: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """The share of training talks whose title and group are hidden, so that it can do without them."""
    reads: Literal["opening", "digest"] = "opening"
    """A digest is a talk's likeliest topics and the sentences that tell most."""
    drafts: Annotated[int, Meta(ge=1, le=64)] = 1
    """One is decoded greedily. More are sampled, and the teaser is built from their best sentences."""
    temperature: Annotated[float, Meta(gt=0, le=10)] = 0.7
    top_tokens: Size = 20
    """A sampled token is one of this many likeliest."""
    steering: Annotated[float, Meta(ge=0, le=100)] = 0.0
    """How far drafts are drawn to the talk's likeliest wording. Only models of T5's kind are steered."""
    quotations: CountOrZero = 0
    """The talk's sentences that compete with the drafts' for a place in the teaser. So does its title."""
    least_tokens: CountOrZero = 0
    blocked_repeats: CountOrZero = 0
    """No run of this many tokens comes twice in a draft."""
    repetition_penalty: Annotated[float, Meta(ge=1, le=10)] = 1.0

    @property
    def restraints(self) -> dict[str, float]:
        """On a draft, as Transformers names them."""
        return {
            "min_new_tokens": min(self.least_tokens, self.output_tokens),
            "no_repeat_ngram_size": self.blocked_repeats,
            "repetition_penalty": self.repetition_penalty,
        }


PRESETS = {
    "default": Settings(
        base_model="google/flan-t5-small",
        transcript_alone=0.3,
        reads="digest",
        input_tokens=192,
        output_tokens=88,
        drafts=16,
        temperature=0.6,
        top_tokens=40,
        steering=7,
        quotations=8,
        least_tokens=40,
        blocked_repeats=4,
        repetition_penalty=1.1,
        dropout=0.0,
        train_embeddings=False,
        epochs=3,
        most_steps=360,
        batch_size=4,
        length_buckets=True,
        bfloat16=True,
        learning_rate=5e-4,
        warmup=0.05,
        checkpoint_every=90,
    ),
    # Section 5.1, and the reference code where that is silent. It warms up for 100 steps, of some 4,400.
    "paper": Settings(
        base_model="google/pegasus-xsum",
        title_and_group=False,
        input_tokens=512,
        output_tokens=256,
        epochs=5,
        batch_size=4,
        optimizer="adafactor",
        learning_rate=5e-5,
        weight_decay=0.01,
        warmup=0.023,
    ),
}
