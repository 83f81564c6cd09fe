"""StreamHover's VQ-VAE (Cho et al. 2021, section 4): embed an utterance, quantize it, write it out again.

Shapes: B utterances, T tokens, H the encoder's width, D filters, K codes, V the decoder's vocabulary.
"""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from models_bench.pretrained import Pretrained
from models_bench.summarize.vqvae.settings import Settings

Tokens = list[int]

KERNEL = 3
COUNT_SMOOTHING = 1e-5
TOKENS_IN_A_PASS = 512


def padded(utterances: Sequence[Tokens], padding: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The tokens (B, T), and a mask (B, T) that is true where they are real."""
    rows = [torch.tensor(tokens) for tokens in utterances]
    tokens = pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
    return tokens.masked_fill(tokens < 0, padding), tokens >= 0


class Embedder(nn.Module):
    """Equation 1: one vector for an utterance, from a pretrained encoder."""

    def __init__(self, pretrained: Pretrained, settings: Settings) -> None:
        super().__init__()
        self.tokenizer, self.encoder = pretrained.tokenizer, pretrained.network
        self.width: int = self.encoder.config.hidden_size
        self.max_tokens: int = min(settings.max_tokens, self.tokenizer.model_max_length)
        self.pooling = settings.pooling

    def tokenize(self, texts: list[str]) -> list[Tokens]:
        # Someone who says "[SEP]" has not ended their utterance.
        encoded = self.tokenizer(
            texts, truncation=True, max_length=self.max_tokens, split_special_tokens=True
        )
        return list(encoded["input_ids"])

    def forward(self, utterances: Sequence[Tokens]) -> Tensor:
        tokens, real = padded(utterances, self.tokenizer.pad_token_id, self.encoder.device)
        hidden: Tensor = self.encoder(input_ids=tokens, attention_mask=real).last_hidden_state.float()
        if self.pooling == "cls":
            return hidden[:, 0]  # (B, H)
        return (hidden * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)

    def freeze(self, *, bfloat16: bool) -> None:
        self.requires_grad_(False).eval().to(torch.bfloat16 if bfloat16 else torch.float32)

    @torch.no_grad()
    def embed_all(self, utterances: Sequence[Tokens], on_done: Callable[[int], None] | None = None) -> Tensor:
        """The same vectors as `forward`, in passes of like lengths so that little is padding."""
        vectors = torch.empty(len(utterances), self.width, device=self.encoder.device)
        longest_first = sorted(range(len(utterances)), key=lambda at: -len(utterances[at]))
        done = 0
        while done < len(utterances):
            size = max(1, TOKENS_IN_A_PASS // len(utterances[longest_first[done]]))
            batch = longest_first[done : done + size]
            vectors[batch] = self([utterances[at] for at in batch])
            done += len(batch)
            if on_done:
                on_done(done)
        return vectors


class Quantizer(nn.Module):
    """Equations 2 to 4: a code for each of the vector's H positions, and a vector back from those codes."""

    codebook: Tensor  # (K, D)
    usage: Tensor  # (K,) moving average of how many features take each code
    totals: Tensor  # (K, D) moving average of those features' sum
    idle: Tensor  # (K,) batches since each code was last taken

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.widen = nn.Conv1d(1, settings.filters, KERNEL, padding=1)
        self.narrow = nn.Conv1d(settings.filters, 1, KERNEL, padding=1)
        # The two start tied and then learn apart, as in the authors' system.
        self.narrow.weight = nn.Parameter(self.widen.weight.detach().transpose(0, 1).clone().contiguous())
        self.register_buffer("codebook", torch.randn(settings.codes, settings.filters))
        self.register_buffer("usage", torch.ones(settings.codes))
        self.register_buffer("totals", self.codebook.clone())
        self.register_buffer("idle", torch.zeros(settings.codes, dtype=torch.long))

    def features(self, vectors: Tensor) -> Tensor:
        features: Tensor = self.widen(vectors[:, None]).transpose(1, 2)
        return features  # (B, H, D)

    @torch.no_grad()
    def codes(self, vectors: Tensor) -> Tensor:
        """The code nearest to each feature, as (B, H).

        A feature is Wx + b for a window x of three numbers. Its squared distance to code e is
        |e - b|² - 2 x·Wᵀ(e - b), plus a term that is the same for every code, so D drops out.
        """
        assert self.widen.bias is not None
        offsets = self.codebook - self.widen.bias  # (K, D)
        slopes = -2 * (offsets @ self.widen.weight[:, 0]).T  # (3, K)
        intercepts = offsets.square().sum(dim=1)  # (K,)
        windows = functional.pad(vectors, (1, 1)).unfold(1, KERNEL, 1)  # (B, H, 3)
        # One utterance's table of distances fits a CPU's cache. A GPU is better kept busy.
        parts = windows.split(1 if windows.is_cpu else 64)  # type: ignore[no-untyped-call]
        return torch.cat([functional.linear(part, slopes.T, intercepts).min(dim=2).indices for part in parts])

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The rebuilt vectors (B, H), the commitment loss before its weight, and the codes (B, H)."""
        features, codes = self.features(vectors), self.codes(vectors)
        quantized = self.codebook[codes]  # (B, H, D)
        if self.training:
            self._follow(features.detach().flatten(0, 1), codes.flatten())
        commitment = functional.mse_loss(features, quantized)
        straight_through = features + (quantized - features).detach()
        return self.narrow(straight_through.transpose(1, 2))[:, 0], commitment, codes

    @torch.no_grad()
    def start_from(self, vectors: Tensor) -> None:
        """Puts every code on a feature of the data. Of standard normal codes, few are ever used."""
        usual = self.settings.batch_size * vectors.shape[1] / self.settings.codes
        self._place(torch.arange(self.settings.codes), self.features(vectors).flatten(0, 1), usual)

    def _follow(self, features: Tensor, codes: Tensor) -> None:
        """Moves each code towards the mean of its features. This stands in for equation 6's codebook term."""
        settings = self.settings
        taken = torch.bincount(codes, minlength=settings.codes)
        self.usage.lerp_(taken.float(), 1 - settings.decay)
        self.totals.mul_(settings.decay).index_add_(0, codes, features, alpha=1 - settings.decay)
        everything = self.usage.sum()
        smoothed = (
            (self.usage + COUNT_SMOOTHING) / (everything + settings.codes * COUNT_SMOOTHING) * everything
        )
        self.codebook.copy_(self.totals / smoothed[:, None])
        self.idle.add_(1).mul_(taken == 0)
        if settings.restart_after is not None:
            dead = (self.idle >= settings.restart_after).nonzero()[:, 0]
            self._place(dead, features, len(features) / settings.codes)

    def _place(self, codes: Tensor, features: Tensor, usage: float) -> None:
        self.codebook[codes] = features[torch.randint(len(features), (len(codes),))]
        self.totals[codes] = self.codebook[codes] * usage
        self.usage[codes] = usage
        self.idle[codes] = 0


class Generator(nn.Module):
    """Equation 5: a Transformer decoder that writes the utterance again. Only training needs it."""

    rows: Tensor  # for each of the encoder's tokens, its row of `words`
    positions: Tensor  # (T, H)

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
        tokens, real = padded(utterances, 0, vectors.device)
        given, wanted, real = self.rows[tokens[:, :-1]], self.rows[tokens[:, 1:]], real[:, 1:]  # (B, T)
        length, width = given.shape[1], vectors.shape[1]
        hidden = functional.embedding(given, self.words) * math.sqrt(width) + self.positions[:length]
        hidden = self.dropout(hidden)  # (B, T, H)
        memory = vectors[:, None].expand(-1, length, -1)
        # Padding comes last, so this mask also hides it from every real token.
        causal = nn.Transformer.generate_square_subsequent_mask(length, device=vectors.device)
        for layer in self.layers:
            hidden = layer(hidden, memory, tgt_mask=causal, tgt_is_causal=True)
        logits = functional.linear(self.norm(hidden[real]), self.words, self.output_bias)
        return functional.cross_entropy(logits.float(), wanted[real], reduction="sum")


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)[:, :width]
