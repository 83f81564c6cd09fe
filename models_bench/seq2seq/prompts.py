"""The tokens that a language model reads and writes."""

from collections.abc import Sequence

from msgspec import Struct

from models_bench.pretrained import Pretrained
from models_bench.seq2seq.settings import Writing
from workspace.errors import Refused

CUE = "\nTL;DR:"
"""Tells a model of GPT-2's kind that its input is over."""


class Tokens(Struct):
    ids: list[int]
    cut: bool


class Prompts:
    """Turns texts into tokens, and written tokens back into text."""

    def __init__(self, pretrained: Pretrained, settings: Writing, cue: str = CUE) -> None:
        self._tokenizer, config = pretrained.tokenizer, pretrained.network.config
        self.end: int = self._tokenizer.eos_token_id
        self.output_tokens = settings.output_tokens
        # The marks that this tokenizer puts round any text, such as BART's <s> and </s>.
        marks = self._tokenizer("")["input_ids"]
        self._before = [mark for mark in marks if mark != self.end]
        self._after = [self.end] if config.is_encoder_decoder else self._encode([cue])[0]

        window = getattr(config, "max_position_embeddings", None)
        room = window - (0 if config.is_encoder_decoder else self.output_tokens) if window else None
        self.input_tokens = settings.input_tokens if room is None else min(room, settings.input_tokens)
        self._text_tokens = self.input_tokens - len(self._before) - len(self._after)
        if self._text_tokens < 1 or (window and self.output_tokens > window):
            raise Refused(
                f"These settings leave {pretrained.name} no room for an input and its answer; "
                "raise input_tokens or lower output_tokens.",
                field="settings",
            )

    def sources(self, texts: Sequence[str]) -> list[Tokens]:
        most = self._text_tokens
        # A word is a token at least, so the words after these need no tokenizing.
        openings = [" ".join(text.split(maxsplit=most + 1)[: most + 1]) for text in texts]
        return [
            Tokens([*self._before, *ids[:most], *self._after], cut=len(ids) > most)
            for ids in self._encode(openings)
        ]

    def targets(self, texts: Sequence[str]) -> list[Tokens]:
        # The space makes the first word the same tokens that it is in running text.
        return [
            Tokens([*ids, self.end][: self.output_tokens], cut=len(ids) >= self.output_tokens)
            for ids in self._encode([f" {text}" for text in texts])
        ]

    def text(self, written: list[int]) -> str:
        return str(self._tokenizer.decode(written, skip_special_tokens=True)).strip()

    def _encode(self, texts: list[str]) -> list[list[int]]:
        """A speaker's "</s>" stays text."""
        if not texts:
            return []
        encoded = self._tokenizer(texts, add_special_tokens=False, split_special_tokens=True)
        return list(encoded["input_ids"])
