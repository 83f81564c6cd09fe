"""The settings of `hierarchy`. Nothing here needs torch."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from models_bench.fit_settings import Count, CountOrZero, Name, Size

Distance = Annotated[float, Meta(ge=0, le=4)]

ENGLISH_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


class Settings(Struct, frozen=True, kw_only=True):
    summarizer: str = "google/flan-t5-base"
    """A hub name or a folder. With none, every item is its source's own words."""
    instructed: bool = True
    """Whether the summarizer is told what to do, or was tuned to summarize whatever it is given."""
    paraphrases: bool = False
    """Whether a summary may have words of its own, and join those of several sentences in one clause."""
    embedder: str = ""
    """With none, a MiniLM that suits the language."""
    coreference: Name = "rule"
    """Or `module:function`, for a `coreference.Resolver`."""

    least_mentions: Count = 2
    most_span_words: Count = 100
    chunk_words: Size = 60
    plain_words: CountOrZero = 12
    """A text of no more words is kept as it is."""

    linkage: Literal["average", "complete", "single"] = "average"
    distance: Distance = 0.8
    """Items that are further apart are not clustered."""
    distance_a_minute: Distance = 0.03
    """Added to the cosine distance for each minute between two items, to keep a cluster in one place."""
    least_words: Count = 6
    """A cluster of fewer words is left out of the level."""
    cluster_words: Size = 80
    topic_words: CountOrZero = 80
    """A Short item stands for about so many words of Long, or more. With 0, it is clustered as Medium is."""

    input_tokens: Size = 384
    output_tokens: Size = 40
    bfloat16: bool = True
    """Applies only where the processor has it."""

    @property
    def train_embeddings(self) -> bool:
        return False

    @property
    def base_model(self) -> str:
        return self.summarizer


PRESETS = {
    "default": Settings(),
    # Section 4.2. The paper gives no embedder, linkage or distance, and its AllenNLP is no longer maintained.
    "paper": Settings(
        summarizer="tuner007/pegasus_paraphrase",
        instructed=False,
        paraphrases=True,
        embedder="sentence-transformers/all-mpnet-base-v2",
        least_mentions=3,
        plain_words=0,
        distance=0.6,
        distance_a_minute=0,
        topic_words=0,
        cluster_words=60,
        output_tokens=60,
    ),
}
