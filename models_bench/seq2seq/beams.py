"""Lets an input's beams share one copy of its keys and values, in a model with an encoder.

Transformers gives each beam a copy, and shuffles all of them at every step. For a long input that is most of
the work. In shapes, B is the inputs, K the beams of each and S an input's length.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache, EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from models_bench.batched import device_of

CROSS_ATTENTION = {"bart": "encoder_attn", "pegasus": "encoder_attn", "t5": "EncDecAttention"}
"""Its module's name, in each type of model that can share."""


class _SharedCache(EncoderDecoderCache):
    def reorder_cache(self, beam_idx: torch.LongTensor) -> None:
        """A beam goes on only from beams of its own input, so what it has read stays in place."""
        self.self_attention_cache.reorder_cache(beam_idx)


@contextmanager
def shared_reading(network: Any, sources: list[list[int]], beams: int) -> Iterator[dict[str, Any]]:
    """Gives more arguments for `generate`, to be used inside it. The answers are the same."""
    name = CROSS_ATTENTION.get(network.config.model_type)
    if name is None or beams == 1:
        yield {}
        return

    # In cross-attention no token sees another, so an input's beams can pass for K tokens of one answer.
    def fold(_: nn.Module, args: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        for key in ("key_value_states", "attention_mask", "mask"):
            if kwargs.get(key) is not None:
                kwargs[key] = kwargs[key][::beams]
        return (args[0].view(len(sources), beams, -1), *args[1:]), kwargs

    def unfold(_: nn.Module, args: Any, output: Any) -> Any:
        return output[0].view(len(sources) * beams, 1, -1), *output[1:]

    # One at a time, nothing is padded and the attention weights fit the processor's cache.
    encoder, device = network.get_encoder(), device_of(network)
    read = [encoder(input_ids=torch.tensor([each], device=device)).last_hidden_state[0] for each in sources]
    memory: Any = pad_sequence(read, batch_first=True)  # B×S×width
    with ExitStack() as hooks:
        for path, module in network.named_modules():
            if path.endswith(f".{name}"):
                hooks.enter_context(module.register_forward_pre_hook(fold, with_kwargs=True))
                hooks.enter_context(module.register_forward_hook(unfold))
        yield {
            "encoder_outputs": BaseModelOutput(memory),
            "cache": _SharedCache(DynamicCache(), DynamicCache()),
        }
