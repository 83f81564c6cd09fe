"""The parts of a pre-norm Transformer that copies, which One2Set and SEG-NET are built from.

In shapes, B is the batch, S the source's length, N the sequences written side by side, T their length,
D the width, H the heads and V the vocabulary.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models_bench.keyphrase.neural.settings import TransformerSettings
from models_bench.keyphrase.neural.vocabulary import PADDING, UNKNOWN

LEAST_PROBABILITY = 1e-9


class Embedding(nn.Embedding):
    """Stored small and scaled up, so that it learns as fast as the layers. A `faint` one starts near zero."""

    def __init__(self, size: int, width: int, *, faint: bool = False) -> None:
        super().__init__(size, width)
        nn.init.normal_(self.weight, std=width**-0.5 * (0.1 if faint else 1))

    def forward(self, numbers: Tensor) -> Tensor:
        scale: float = self.embedding_dim**0.5
        return super().forward(numbers) * scale


class WordEmbedding(nn.Module):
    """The sum of a word's vector and its position's."""

    def __init__(self, vocabulary: int, positions: int, width: int) -> None:
        super().__init__()
        self.words = Embedding(vocabulary, width)
        self.positions = Embedding(positions, width, faint=True)

    def forward(self, numbers: Tensor) -> Tensor:
        known = numbers.masked_fill(numbers >= self.words.num_embeddings, UNKNOWN)
        positions = torch.arange(numbers.shape[-1], device=numbers.device)
        vectors: Tensor = self.words(known) + self.positions(positions)
        return vectors


def attend(scores: Tensor, allowed: Tensor) -> Tensor:
    return scores.masked_fill(~allowed, -torch.inf).softmax(-1)


def with_coverage(scores: Tensor) -> Tensor:
    """After the first step, divides each exponentiated score (…×T×S) by its sum over the earlier steps."""
    earlier = scores.float().logcumsumexp(-2)[..., :-1, :]
    return scores - functional.pad(earlier, (0, 0, 1, 0))


class Attention(nn.Module):
    """With `reach`, a key also says how far it is from the query (Shaw et al. 2018)."""

    def __init__(
        self, settings: TransformerSettings, *, reach: int | None = None, coverage: bool = False
    ) -> None:
        super().__init__()
        width, self.heads = settings.width, settings.heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))
        self.distances = nn.Parameter(torch.randn(2 * reach + 1, width // self.heads)) if reach else None
        self.coverage = coverage

    def forward(self, asking: Tensor, asked: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
        """Takes B×Q×D and B×K×D, and gives B×Q×D with the weights, B×H×Q×K."""
        queries, keys, values = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(asking), self.key(asked), self.value(asked))
        )
        queries = queries * queries.shape[-1] ** -0.5
        scores = queries @ keys.mT
        if self.distances is not None:
            reach, places = len(self.distances) // 2, torch.arange(asked.shape[1], device=asked.device)
            apart = (places - places[:, None]).clamp(-reach, reach) + reach
            scores = scores + (queries @ self.distances.T).gather(-1, apart.expand_as(scores))
        weights = attend(with_coverage(scores) if self.coverage else scores, allowed)
        return self.out((weights @ values).transpose(1, 2).flatten(2)), weights


def feed_forward(settings: TransformerSettings) -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(settings.width),
        nn.Linear(settings.width, settings.feed_forward),
        nn.ReLU(),
        nn.Linear(settings.feed_forward, settings.width),
    )


class EncoderLayer(nn.Module):
    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.width)
        self.attention = Attention(settings, reach=settings.encoder_reach)
        self.feed_forward = feed_forward(settings)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, states: Tensor, allowed: Tensor) -> Tensor:
        normal = self.norm(states)
        attended: Tensor = states + self.dropout(self.attention(normal, normal, allowed)[0])
        change: Tensor = self.dropout(self.feed_forward(attended))
        return attended + change


class Encoder(nn.Module):
    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.layers = nn.ModuleList(EncoderLayer(settings) for _ in range(settings.layers))
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, embedded: Tensor, source: Tensor) -> list[Tensor]:
        """Each layer's output, B×S×D. `source` holds the words' numbers, B×S."""
        states, outputs = self.dropout(embedded), []
        for layer in self.layers:
            states = layer(states, (source != PADDING)[:, None, None])
            outputs.append(self.norm(states))
        return outputs


class DecoderLayer(nn.Module):
    def __init__(self, settings: TransformerSettings, reach: int | None, coverage: bool) -> None:
        super().__init__()
        self.own_norm, self.source_norm = nn.LayerNorm(settings.width), nn.LayerNorm(settings.width)
        self.own_attention = Attention(settings, reach=reach)
        self.source_attention = Attention(settings, coverage=coverage)
        self.feed_forward = feed_forward(settings)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, states: Tensor, memory: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
        # Each of the N sequences is a row of its own here, so none sees another.
        alone = self.own_norm(states).flatten(0, 1)  # BN×T×D
        earlier = torch.ones(alone.shape[1], alone.shape[1], dtype=torch.bool, device=alone.device).tril()
        states = states + self.dropout(self.own_attention(alone, alone, earlier)[0].view_as(states))
        read, weights = self.source_attention(self.source_norm(states).flatten(1, 2), memory, allowed)
        states = states + self.dropout(read.view_as(states))
        return states + self.dropout(self.feed_forward(states)), weights


class Decoder(nn.Module):
    def __init__(
        self, settings: TransformerSettings, *, reach: int | None = None, coverage: bool = False
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.layers = nn.ModuleList(DecoderLayer(settings, reach, coverage) for _ in range(settings.layers))
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, embedded: Tensor, memories: list[Tensor], source: Tensor) -> tuple[Tensor, Tensor]:
        """Each layer reads its own memory. Gives B×N×T×D, and the last layer's attention, B×H×N×T×S."""
        states = self.dropout(embedded)
        for layer, memory in zip(self.layers, memories, strict=True):
            states, weights = layer(states, memory, (source != PADDING)[:, None, None])
        return self.norm(states), weights.unflatten(2, states.shape[1:3])


class CopyingOutput(nn.Module):
    """Mixes writing a word of the vocabulary with copying one from the source (See et al. 2017)."""

    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.words = nn.Linear(width, vocabulary)
        self.gate = nn.Linear(width, 1)

    def forward(self, states: Tensor, attention: Tensor, source: Tensor) -> Tensor:
        """Takes …×D, with the attention and the source's numbers as …×S. Gives probabilities, …×(V+S)."""
        writing = self.gate(states).float().sigmoid()
        written = functional.pad(writing * self.words(states).float().softmax(-1), (0, source.shape[-1]))
        return written.scatter_add_(-1, source.expand_as(attention), (1 - writing) * attention)


def surprise(probabilities: Tensor, targets: Tensor) -> Tensor:
    """The negative log of each target's probability."""
    return -(probabilities.gather(-1, targets[..., None])[..., 0] + LEAST_PROBABILITY).log()
