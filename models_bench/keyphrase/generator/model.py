"""A pretrained language model that reads a passage and writes its phrases: "first phrase; second phrase".

GPT-2's kind writes them after the passage and a cue. BART's and T5's kind write them in the decoder.
"""

from collections.abc import Sequence
from typing import Any

import torch
from msgspec import Struct
from torch import Tensor, nn
from torch.nn import functional
from transformers.activations import NewGELUActivation
from transformers.modeling_outputs import BaseModelOutput

from models_bench.hardware import best_device, has_bfloat16
from models_bench.keyphrase.generator.settings import Settings
from models_bench.keyphrase.neural.prediction import device_of, padded
from models_bench.pretrained import Pretrained
from workspace.errors import Refused

CUE = "\nKeyphrases:"
SEPARATOR = ";"
NO_TARGET = -100


class Tokens(Struct):
    ids: list[int]
    cut: bool


class Prompts:
    """Turns passages and phrases into tokens, and written tokens back into phrases."""

    def __init__(self, pretrained: Pretrained, settings: Settings) -> None:
        self._tokenizer, config = pretrained.tokenizer, pretrained.network.config
        self.end: int = self._tokenizer.eos_token_id
        self.output_tokens = settings.output_tokens
        # The marks that this tokenizer puts round any text, such as BART's <s> and </s>.
        marks = self._tokenizer("")["input_ids"]
        self._before = [mark for mark in marks if mark != self.end]
        self._after = [self.end] if config.is_encoder_decoder else self._encode([CUE])[0]

        window = getattr(config, "max_position_embeddings", None)
        room = window - (0 if config.is_encoder_decoder else self.output_tokens) if window else None
        self.input_tokens = settings.input_tokens if room is None else min(room, settings.input_tokens)
        self._text_tokens = self.input_tokens - len(self._before) - len(self._after)
        if self._text_tokens < 1 or (window and self.output_tokens > window):
            raise Refused(
                f"These settings leave {pretrained.name} no room for a passage and its phrases; "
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

    def targets(self, phrase_lists: Sequence[Sequence[str]]) -> list[Tokens]:
        # The space makes the first phrase the same tokens that it is in running text.
        texts = [
            SEPARATOR.join(f" {each.replace(SEPARATOR, ',')}" for each in given) for given in phrase_lists
        ]
        return [
            Tokens([*ids, self.end][: self.output_tokens], cut=len(ids) >= self.output_tokens)
            for ids in self._encode(texts)
        ]

    def phrases(self, written: list[int]) -> list[str]:
        text: str = self._tokenizer.decode(written, skip_special_tokens=True)
        phrases = [phrase.strip() for phrase in text.split(SEPARATOR)]
        # Where the tokens ran out, the last phrase is only the start of one.
        return phrases if self.end in written else phrases[:-1]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        """A speaker's "</s>" stays text."""
        if not texts:
            return []
        encoded = self._tokenizer(texts, add_special_tokens=False, split_special_tokens=True)
        return list(encoded["input_ids"])


class Generator(nn.Module):
    """In shapes, B is the batch, S the source's length and T the target's."""

    def __init__(self, pretrained: Pretrained, settings: Settings) -> None:
        super().__init__()
        self.prompts = Prompts(pretrained, settings)
        self.network = pretrained.network
        self._has_encoder: bool = self.network.config.is_encoder_decoder
        if settings.bfloat16 and best_device().type == "cpu" and has_bfloat16(best_device()):
            # PyTorch's fused attention is slower there than plain matrix products, most of all in decoding.
            self.network.set_attn_implementation("eager")
        for name, module in list(self.network.named_modules()):
            if isinstance(module, nn.Embedding):
                module.requires_grad_(settings.train_embeddings)
            elif isinstance(module, NewGELUActivation):
                # The same function, in one pass over memory and not eight.
                self.network.set_submodule(name, nn.GELU(approximate="tanh"))

    def losses(self, batch: list[tuple[list[int], list[int]]]) -> dict[str, Tensor]:
        """The mean cross-entropy of the targets' tokens. `batch` holds sources with their targets."""
        if self._has_encoder:
            start = self.network.config.decoder_start_token_id
            inputs = self._padded_sources([source for source, _ in batch])
            inputs["decoder_input_ids"] = self._padded([[start, *target[:-1]] for _, target in batch])
            wanted = [target for _, target in batch]
        else:
            # Padding comes last, where no word attends to it, so it needs no mask.
            inputs = {"input_ids": self._padded([source + target[:-1] for source, target in batch])}
            wanted = [[NO_TARGET] * (len(source) - 1) + target for source, target in batch]
        targets = padded(wanted, NO_TARGET, device_of(self))
        scored = targets != NO_TARGET
        logits = self._forward(inputs | {"use_cache": False}, scored).logits
        return {"phrases": functional.cross_entropy(logits.float(), targets[scored])}

    def write(self, sources: list[list[int]]) -> list[list[int]]:
        """Greedy decoding. A row leaves the batch when it ends, so one long answer holds up no other."""
        device = device_of(self)
        inputs = self._padded_sources(sources)
        mask = inputs["attention_mask"]  # B×S
        if self._has_encoder:
            memory = self.network.get_encoder()(**inputs).last_hidden_state  # B×S×width
            tokens = torch.full((len(sources), 1), self.network.config.decoder_start_token_id, device=device)
        else:
            tokens = inputs["input_ids"]

        written: list[list[int]] = [[] for _ in sources]
        rows, cache = torch.arange(len(sources), device=device), None
        for _ in range(self.prompts.output_tokens):
            if self._has_encoder:
                inputs = {"decoder_input_ids": tokens, "encoder_outputs": BaseModelOutput(memory)}
            else:
                positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
                inputs = {"input_ids": tokens, "position_ids": positions}
            inputs |= {"attention_mask": mask, "cache": cache, "use_cache": True}
            output = self._forward(inputs, (slice(None), -1))
            chosen, cache = output.logits.float().argmax(-1), output.cache
            for row, token in zip(rows.tolist(), chosen.tolist(), strict=True):
                written[row].append(token)

            going = (chosen != self.prompts.end).nonzero()[:, 0]
            if not len(going):
                break
            if len(going) < len(rows):
                rows, chosen, mask = rows[going], chosen[going], mask[going]
                cache.batch_select_indices(going)
                if self._has_encoder:
                    memory = memory[going]
            tokens = chosen[:, None]
            if not self._has_encoder:
                mask = functional.pad(mask, (0, 1), value=1)
        return written

    def _forward(self, inputs: dict[str, Any], places: Any) -> Any:
        """Works out logits only at `places`: the output layer is the widest, and most places need none."""
        head = self.network.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, states: (states[0][places],)):
            return self.network(**inputs)

    def _padded_sources(self, sources: list[list[int]]) -> dict[str, Any]:
        # A lone decoder goes on from each row's last token, so its padding comes first.
        left = not self._has_encoder
        mask = padded([[1] * len(source) for source in sources], 0, device_of(self), left=left)
        return {"input_ids": self._padded(sources, left=left), "attention_mask": mask}

    def _padded(self, rows: list[list[int]], *, left: bool = False) -> Tensor:
        return padded(rows, self.prompts.end, device_of(self), left=left)
