"""Equations 2 to 4: a code for each of a vector's positions, and a vector back from those codes.

Shapes: B utterances, H the encoder's width, D filters, K codes.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models_bench.summarize.vqvae.settings import Settings

KERNEL = 3
COUNT_SMOOTHING = 1e-5
# How many numbers a CPU's cache holds. A GPU is better kept busy.
NUMBERS_AT_ONCE = {"cpu": 2**18, "cuda": 2**26}
DRAWS_A_CODE = 16


def _least(table: Tensor) -> Tensor:
    """Each row's place of it. On a CPU, only NumPy's search uses vector instructions."""
    return torch.from_numpy(table.numpy().argmin(axis=1)) if table.is_cpu else table.argmin(dim=1)


class Quantizer(nn.Module):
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
        windows = functional.pad(vectors, (1, 1)).unfold(1, KERNEL, 1).flatten(0, 1)  # (B·H, 3)
        parts = torch.split(windows, max(1, NUMBERS_AT_ONCE[windows.device.type] // len(offsets)))
        nearest = [_least(torch.addmm(intercepts, part, slopes)) for part in parts]
        return torch.cat(nearest).view_as(vectors)

    def forward(self, vectors: Tensor, codes: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors (B, H) rebuilt from their codes, and the commitment loss before its weight."""
        features = self.features(vectors)
        quantized = self.codebook[codes]  # (B, H, D)
        if self.training:
            self._follow(features.detach().flatten(0, 1), codes.flatten())
        commitment = functional.mse_loss(features, quantized)
        straight_through = features + (quantized - features).detach()
        return self.narrow(straight_through.transpose(1, 2))[:, 0], commitment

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
        if settings.restart_after is not None and self.idle.max() >= settings.restart_after:
            dead = (self.idle >= settings.restart_after).nonzero()[:, 0]
            self._place(dead, features, len(features) / settings.codes)

    def _place(self, codes: Tensor, features: Tensor, usage: float) -> None:
        # Most features of a sparse vector are equal, and of equal codes only the first is ever taken.
        distinct = torch.unique(features[torch.randint(len(features), (DRAWS_A_CODE * len(codes),))], dim=0)
        self.codebook[codes] = distinct[
            torch.randperm(max(len(distinct), len(codes)))[: len(codes)] % len(distinct)
        ]
        self.totals[codes] = self.codebook[codes] * usage
        self.usage[codes] = usage
        self.idle[codes] = 0
