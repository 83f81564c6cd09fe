"""Equation 5: a Transformer decoder that writes the utterance again. Only training needs it.

Shapes: B utterances, N their tokens end to end, H the encoder's width, V the decoder's vocabulary.
"""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from models_bench.summarize.vqvae.embedder import Embedder, Tokens
from models_bench.summarize.vqvae.settings import Settings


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
        return functional.cross_entropy(self.logits(hidden).float(), self.rows[wanted], reduction="sum")

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        scale = math.sqrt(self.words.shape[1])
        return functional.embedding(self.rows[tokens], self.words) * scale + self.positions[positions]

    def logits(self, hidden: Tensor) -> Tensor:
        return functional.linear(self.norm(hidden), self.words, self.output_bias)  # (N, V)


def _attend(attention: nn.MultiheadAttention, hidden: Tensor, lengths: Counter[int]) -> Tensor:
    """Causal self-attention. Utterances of one length lie together, so each length is one plain batch."""
    projected = functional.linear(hidden, attention.in_proj_weight, attention.in_proj_bias)  # (N, 3H)
    parts = torch.split(projected, [length * count for length, count in lengths.items()])
    dropout, attended = attention.dropout if attention.training else 0.0, []
    for part, (length, count) in zip(parts, lengths.items(), strict=True):
        query, key, value = part.view(count, length, 3, attention.num_heads, -1).permute(2, 0, 3, 1, 4)
        heads = functional.scaled_dot_product_attention(query, key, value, dropout_p=dropout, is_causal=True)
        attended.append(heads.transpose(1, 2).reshape(count * length, -1))
    return functional.linear(torch.cat(attended), attention.out_proj.weight, attention.out_proj.bias)


def _recall(attention: nn.MultiheadAttention, vectors: Tensor) -> Tensor:
    """Cross-attention. The memory is one vector repeated, so whatever a token asks, it gets that value."""
    values = slice(2 * attention.embed_dim, None)
    value = functional.linear(vectors, attention.in_proj_weight[values], attention.in_proj_bias[values])
    return functional.linear(value, attention.out_proj.weight, attention.out_proj.bias)  # (B, H)


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)[:, :width]
