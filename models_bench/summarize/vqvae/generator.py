"""Equation 5: a Transformer decoder that writes the utterance again. Only training needs it.

Shapes: B utterances, N their tokens end to end, H the encoder's width, V the decoder's vocabulary.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from models_bench.summarize.vqvae.embedder import Embedder, Tokens
from models_bench.summarize.vqvae.quantizer import NUMBERS_AT_ONCE
from models_bench.summarize.vqvae.settings import Settings
from models_bench.summarize.vqvae.unpadded import attend


class Generator(nn.Module):
    """It has the weights of torch's decoder layers and gives their result, but works on no padding."""

    rows: Tensor  # for each of the encoder's tokens, its row of `words`
    positions: Tensor  # (most tokens, H)

    def __init__(self, embedder: Embedder, vocabulary: Tensor, settings: Settings) -> None:
        super().__init__()
        pretrained = embedder.encoder.get_input_embeddings().weight.detach()
        self.words = nn.Parameter(pretrained[vocabulary].clone())  # (V, H), also the output layer
        self.output_bias = nn.Parameter(torch.zeros(len(vocabulary)))
        self.dropout = nn.Dropout(settings.dropout)
        self.layers = nn.ModuleList(
            nn.TransformerDecoderLayer(
                embedder.width,
                settings.heads,
                settings.feed_forward,
                settings.dropout,
                activation="gelu",
                batch_first=True,
                norm_first=True,
            )
            for _ in range(settings.decoder_layers)
        )
        self.norm = nn.LayerNorm(embedder.width)
        rows = torch.zeros(len(pretrained), dtype=torch.long)
        rows[vocabulary] = torch.arange(len(vocabulary))
        self.register_buffer("rows", rows, persistent=False)
        self.register_buffer("positions", sinusoids(embedder.max_tokens, embedder.width), persistent=False)

    def forward(self, vectors: Tensor, utterances: Sequence[Tokens]) -> Tensor:
        """The cross-entropy of each token after the first, summed."""
        order = sorted(range(len(utterances)), key=lambda at: len(utterances[at]))
        steps = [
            (at, position, *utterances[at][position : position + 2])
            for at in order
            for position in range(len(utterances[at]) - 1)
        ]
        owners, positions, given, wanted = torch.tensor(steps, device=vectors.device).T  # (N,) each
        lengths = Counter(len(utterances[at]) - 1 for at in order)
        hidden = self.dropout(self.embed(given, positions))  # (N, H)
        for layer in self.layers:
            assert isinstance(layer, nn.TransformerDecoderLayer)
            hidden = hidden + layer.dropout1(_attend(layer.self_attn, layer.norm1(hidden), lengths))
            hidden = hidden + layer.dropout2(_recall(layer.multihead_attn, vectors).index_select(0, owners))
            widened = layer.dropout(functional.gelu(layer.linear1(layer.norm3(hidden))))
            hidden = hidden + layer.dropout3(layer.linear2(widened))
        loss: Tensor = _CrossEntropy.apply(self.logits(hidden), self.rows[wanted])  # type: ignore[no-untyped-call]
        return loss

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        scale = math.sqrt(self.words.shape[1])
        return functional.embedding(self.rows[tokens], self.words) * scale + self.positions[positions]

    def logits(self, hidden: Tensor) -> Tensor:
        return functional.linear(self.norm(hidden), self.words, self.output_bias)  # (N, V)


class _CrossEntropy(torch.autograd.Function):
    """The sum over rows. It overwrites the logits with their gradient, a few rows at a time.

    Torch's own makes five more tables of N × V in float32, and filling those takes a fifth of a step.
    """

    @staticmethod
    def forward(context: Any, logits: Tensor, wanted: Tensor) -> Tensor:
        size = max(1, NUMBERS_AT_ONCE[logits.device.type] // logits.shape[1])
        total = torch.zeros((), device=logits.device)
        for rows, right in zip(torch.split(logits, size), torch.split(wanted[:, None], size), strict=True):
            log_chances = rows.float().log_softmax(dim=1)
            own = log_chances.gather(1, right)
            total -= own.sum()
            rows.copy_(log_chances.exp_().scatter_(1, right, own.expm1()))
        context.save_for_backward(logits)
        return total

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.saved_tensors[0].mul_(gradients[0]), None


def _attend(attention: nn.MultiheadAttention, hidden: Tensor, lengths: Counter[int]) -> Tensor:
    projected = functional.linear(hidden, attention.in_proj_weight, attention.in_proj_bias)  # (N, 3H)
    dropout = attention.dropout * attention.training
    attended = attend(projected.chunk(3, dim=1), lengths, attention.num_heads, dropout, causal=True)
    return functional.linear(attended, attention.out_proj.weight, attention.out_proj.bias)


def _recall(attention: nn.MultiheadAttention, vectors: Tensor) -> Tensor:
    """Cross-attention. The memory is one vector repeated, so whatever a token asks, it gets that value."""
    values = slice(2 * attention.embed_dim, None)
    value = functional.linear(vectors, attention.in_proj_weight[values], attention.in_proj_bias[values])
    return functional.linear(value, attention.out_proj.weight, attention.out_proj.bias)  # (B, H)


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)[:, :width]
