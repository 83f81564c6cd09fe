"""The Quantized Transformer (Angelidis et al. 2021): an autoencoder of utterances, through a few codes each.

In shapes, B is the batch, T the tokens, H the heads, D the width and K the codes.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from models_bench.batched import device_of, padded
from models_bench.summarize.quantized.settings import Settings

MARKS = ("<padding>", "<unknown>", "<start>", "<end>")
PADDING, UNKNOWN, START, END = range(len(MARKS))
SMOOTHING = 1e-5


class Codebook(nn.Module):
    """Codes follow moving averages of the vectors that draw them, and get no gradient."""

    codes: Tensor
    usage: Tensor

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._samples, self._decay = settings.samples, settings.decay
        self.register_buffer("codes", torch.randn(settings.codes, settings.width))
        self.register_buffer("usage", torch.ones(settings.codes))

    def distances(self, vectors: Tensor) -> Tensor:
        """Squared, from each vector to each code."""
        return torch.cdist(vectors.float(), self.codes).square()

    @torch.no_grad()
    def forward(self, vectors: Tensor) -> Tensor:
        """Takes and gives N×D: the mean of the codes that each vector draws."""
        with torch.autocast(vectors.device.type, enabled=False):
            drawn = torch.multinomial((-self.distances(vectors)).softmax(1), self._samples, replacement=True)
            shares = self.usage.new_zeros(len(vectors), len(self.codes))  # N×K
            shares.scatter_add_(1, drawn, torch.full_like(drawn, 1 / self._samples, dtype=shares.dtype))
            quantized = shares @ self.codes
            kept = self._decay * self.usage + SMOOTHING
            self.usage = kept + (1 - self._decay) * shares.sum(0)
            totals = kept[:, None] * self.codes + (1 - self._decay) * shares.T @ vectors.float()
            self.codes = totals / self.usage[:, None]
        return quantized


class QuantizedTransformer(nn.Module):
    """As in its authors' code, it has no positional encoding and no dropout."""

    def __init__(self, vocabulary: int, settings: Settings) -> None:
        super().__init__()
        self._settings, width = settings, settings.width
        sizes = (width, settings.attention_heads, settings.feed_forward, 0.0)
        self.embedding = nn.Embedding(vocabulary, width)
        self.encoder = nn.ModuleList(
            nn.TransformerEncoderLayer(*sizes, batch_first=True) for _ in range(settings.encoder_layers)
        )
        self.lift = nn.Sequential(nn.Linear(width // settings.heads, width), nn.LayerNorm(width))
        self.codebook = Codebook(settings)
        self.decoder = nn.ModuleList(
            nn.TransformerDecoderLayer(*sizes, batch_first=True) for _ in range(settings.decoder_layers)
        )
        self.out = nn.Linear(width, vocabulary)
        self.quantized_share = 0.0
        """The chance that a vector is replaced by its codes in training."""

    def vectors(self, utterances: Sequence[list[int]]) -> Tensor:
        """B×H×D."""
        tokens = padded([[START, *each] for each in utterances], PADDING, device_of(self))
        states = self.embedding(tokens)
        for layer in self.encoder:
            states = layer(states, src_key_padding_mask=tokens == PADDING)
        lifted: Tensor = self.lift(states[:, 0].unflatten(1, (self._settings.heads, -1)))
        return lifted

    def losses(self, utterances: list[list[int]]) -> dict[str, Tensor]:
        memory = self.vectors(utterances)
        commitment = memory.new_zeros((), dtype=torch.float32)
        if self.quantized_share:
            quantized = self.codebook(memory.flatten(0, 1)).view_as(memory)
            commitment = self._settings.commitment * functional.mse_loss(memory, quantized)
            replaced = torch.rand_like(memory[..., :1]) < self.quantized_share
            memory = memory + replaced * (quantized - memory).detach()

        tokens = padded([[START, *each, END] for each in utterances], PADDING, device_of(self))
        states, wanted = self.embedding(tokens[:, :-1]), tokens[:, 1:]  # B×T×D, B×T
        later = nn.Transformer.generate_square_subsequent_mask(wanted.shape[1], device=tokens.device)
        for layer in self.decoder:
            states = layer(states, memory, tgt_mask=later, tgt_is_causal=True)
        real = wanted != PADDING
        reconstruction = functional.cross_entropy(
            self.out(states[real]).float(), wanted[real], label_smoothing=self._settings.label_smoothing
        )
        return {"reconstruction": reconstruction, "commitment": commitment}
