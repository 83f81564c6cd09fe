"""SEG-NET's settings. The field defaults are its paper's; `default` names each departure from them."""

from typing import Annotated

from msgspec import Meta

from models_bench.fit_settings import Count, Share, Size, Weight
from models_bench.keyphrase.neural.settings import SMALL_TRANSFORMER, TransformerSettings


class Settings(TransformerSettings, frozen=True, kw_only=True):
    input_words: Size = 200
    """The most that the selected sentences total. Commas and full stops count."""
    sentence_words: Size = 50
    """A longer sentence, as speech without punctuation gives, is read in parts."""
    selector_sentences: Count | None = None
    """At each step the selector learns from this many of a passage's sentences, drawn at random."""
    salient_weight: Weight = 0.7
    phrase_word_weight: Weight = 2.0
    output_words: Annotated[int, Meta(ge=2, le=512)] = 40
    """For the absent phrases, with the marks between them."""
    decoder_reach: Size = 16

    dropout: Share = 0.2
    epochs: Count = 15
    batch_size: Count = 80
    learning_rate: Weight = 1e-4


PRESETS = {
    "default": Settings(**SMALL_TRANSFORMER, selector_sentences=4, most_steps=1800),
    "paper": Settings(),
}
