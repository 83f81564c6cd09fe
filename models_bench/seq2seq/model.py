"""A pretrained language model that reads one text and writes another.

GPT-2's kind writes after the input and a cue. BART's and T5's kind write in the decoder.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import GenerationConfig
from transformers.activations import NewGELUActivation
from transformers.modeling_outputs import BaseModelOutput

from models_bench.batched import BATCH_SIZE, device_of, in_batches, log_truncation, padded
from models_bench.hardware import best_device, has_bfloat16
from models_bench.pretrained import Pretrained
from models_bench.seq2seq.beams import shared_reading
from models_bench.seq2seq.prompts import CUE, Prompts
from models_bench.seq2seq.settings import Writing
from workspace.progress import Progress

NO_TARGET = -100


class Seq2Seq(nn.Module):
    """In shapes, B is the batch, S the source's length and T the target's."""

    def __init__(self, pretrained: Pretrained, settings: Writing, cue: str = CUE) -> None:
        super().__init__()
        self.prompts = Prompts(pretrained, settings, cue)
        self.name, self.revision, self._bfloat16 = pretrained.name, pretrained.revision, settings.bfloat16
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

    def ready(self) -> Self:
        """Makes it fit for writing, and no longer for training."""
        device = best_device()
        self.to(device, torch.bfloat16 if self._bfloat16 and has_bfloat16(device) else torch.float32)
        return self.eval()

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
        return {"tokens": functional.cross_entropy(logits.float(), targets[scored])}

    def write_texts(
        self, texts: Sequence[str], progress: Progress, *, what: str = "inputs", **decoding: Any
    ) -> list[str]:
        """An answer for each text, or `num_return_sequences` in a row. `what` names the texts in the log.

        Decoding is greedy, unless `decoding` holds options of Transformers' `GenerationConfig`.
        """
        sources = self.prompts.sources(texts)
        limit = f"{self.prompts.input_tokens:,} tokens"
        log_truncation(sum(source.cut for source in sources), len(sources), limit, progress, what=what)
        ids = [source.ids for source in sources]
        each = decoding.get("num_return_sequences", 1)

        def write(batch: list[list[int]]) -> list[list[list[int]]]:
            rows = self._generate(batch, decoding) if decoding else self.write(batch)
            return [rows[first : first + each] for first in range(0, len(rows), each)]

        # Sampled a text at a time, so that its answers depend on no other text.
        size = 1 if decoding.get("do_sample") else max(1, BATCH_SIZE // decoding.get("num_beams", 1))
        written = in_batches(write, ids, list(map(len, ids)), progress, doing="Writing", size=size)
        return [self.prompts.text(tokens) for answers in written for tokens in answers]

    def _generate(self, sources: list[list[int]], decoding: dict[str, Any]) -> list[list[int]]:
        inputs = self._padded_sources(sources)
        options = {
            "max_new_tokens": self.prompts.output_tokens,
            "eos_token_id": self.prompts.end,
            "pad_token_id": self.prompts.end,
            "decoder_start_token_id": self.network.config.decoder_start_token_id
            if self._has_encoder
            else None,
            "forced_bos_token_id": self.network.generation_config.forced_bos_token_id,
        }
        # In place of the base model's own, which may ask for other lengths or for a beam search.
        self.network.generation_config = GenerationConfig(**(options | decoding))
        beams = decoding.get("num_beams", 1)
        with torch.random.fork_rng(), shared_reading(self.network, sources, beams) as shared:
            torch.manual_seed(Random(str(sources)).getrandbits(63))
            written = self.network.generate(**inputs, **shared)
        return list(written[:, 1 if self._has_encoder else inputs["input_ids"].shape[1] :].tolist())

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
