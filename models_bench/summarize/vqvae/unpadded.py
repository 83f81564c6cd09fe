"""Runs Transformer layers on utterances laid end to end, so that no work goes into padding.

Shapes: B utterances, N their tokens, H the width. Utterances of one length lie together.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def attend(
    projected: Sequence[Tensor], lengths: Counter[int], heads: int, dropout: float, *, causal: bool = False
) -> Tensor:
    """Self-attention from queries, keys and values, each (N, H). Each length is one plain batch."""
    sizes, attended = [length * count for length, count in lengths.items()], []
    for count, *parts in zip(
        lengths.values(), *(torch.split(each, sizes) for each in projected), strict=True
    ):
        query, key, value = (
            part.unflatten(1, (heads, -1)).unflatten(0, (count, -1)).transpose(1, 2) for part in parts
        )
        mixed = functional.scaled_dot_product_attention(
            query, key, value, dropout_p=dropout, is_causal=causal
        )
        attended.append(mixed.transpose(1, 2).flatten(2).flatten(0, 1))
    return torch.cat(attended)


def is_bert(encoder: Any) -> bool:
    return bool(encoder.config.model_type == "bert" and not encoder.config.is_decoder)


def bert_states(bert: Any, utterances: Sequence[Sequence[int]], *, only_first: bool) -> Tensor:
    """The top layer's (N, H), or with `only_first` just each utterance's first row, (B, H)."""
    sizes = list(map(len, utterances))
    places = [(token, position) for tokens in utterances for position, token in enumerate(tokens)]
    tokens, positions = torch.tensor(places, device=bert.device).T[:, None]  # (1, N) each
    hidden: Tensor = bert.embeddings(
        input_ids=tokens, position_ids=positions, token_type_ids=torch.zeros_like(tokens)
    )[0]
    if torch.is_autocast_enabled(hidden.device.type):
        # Once, and not before each product.
        hidden = hidden.to(torch.get_autocast_dtype(hidden.device.type))
    for layer in bert.encoder.layer:
        own = layer.attention.self
        projected = [part(hidden) for part in (own.query, own.key, own.value)]
        attended = attend(projected, Counter(sizes), own.num_attention_heads, own.dropout.p * own.training)
        if only_first and layer is bert.encoder.layer[-1]:
            firsts = [0, *accumulate(sizes[:-1])]
            attended, hidden = attended[firsts], hidden[firsts]
        hidden = layer.attention.output(attended, hidden)
        hidden = layer.output(layer.intermediate(hidden), hidden)
    return hidden
