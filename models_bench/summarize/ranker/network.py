"""A small recurrent network that reads a clip's candidates in order, both ways."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from models_bench.summarize.ranker.generosity import generosities
from models_bench.summarize.ranker.signals import Floats

WIDTH = 48
MEANING = 24
BATCH = 8
LEAST_STEPS = 30
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1


class Network(nn.Module):
    """In shapes, B is the batch and U the number of candidates."""

    def __init__(self, columns: int, width: int) -> None:
        super().__init__()
        self.meaning = nn.Sequential(nn.Dropout(0.3), nn.Linear(width, MEANING))
        self.join = nn.Sequential(nn.Linear(columns + MEANING, WIDTH), nn.GELU(), nn.Dropout(0.3))
        self.context = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.out = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * WIDTH, 1))

    def forward(self, tables: Tensor, meanings: Tensor) -> Tensor:
        """Takes B×U×columns and B×U×width, and gives B×U log-odds."""
        alone = self.join(torch.cat([tables, self.meaning(meanings * 8)], dim=2))
        scores: Tensor = self.out(torch.cat([alone, self.context(alone)[0]], dim=2))
        return scores[..., 0]

    @torch.no_grad()
    def log_odds(self, table: Floats, meanings: Floats) -> Floats:
        return np.asarray(self(torch.from_numpy(table)[None], torch.from_numpy(meanings)[None])[0].numpy())


def train_network(
    tables: Sequence[Floats],
    meanings: Sequence[Floats],
    picks: Sequence[NDArray[np.bool_]],
    *,
    epochs: int,
    seed: int,
) -> Network:
    """Each list has an entry for each clip."""
    torch.manual_seed(seed)
    network = Network(tables[0].shape[1], meanings[0].shape[1])
    parts = [
        [torch.from_numpy(clip.astype(np.float32)) for clip in part] for part in (tables, meanings, picks)
    ]
    offsets = torch.tensor(generosities(picks))[:, None]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    steps = max(LEAST_STEPS, epochs * -(-len(tables) // BATCH))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, total_steps=steps, pct_start=0.15
    )
    for windows in islice(_batches(list(map(len, tables)), Random(seed)), steps):
        table, meaning, picked = (torch.stack([part[at][rows] for at, rows in windows]) for part in parts)
        log_odds = network(table, meaning) + offsets[[at for at, _ in windows]]
        torch.autograd.backward(binary_cross_entropy_with_logits(log_odds, picked))
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return network.eval()


def _batches(sizes: Sequence[int], generator: Random) -> Iterator[list[tuple[int, slice]]]:
    """Clips of like size, each cut at random to the batch's shortest, so that nothing is padded."""
    while True:
        order = sorted(range(len(sizes)), key=lambda at: generator.gauss(sizes[at], 4))
        firsts = range(0, len(order), BATCH)
        for first in generator.sample(firsts, len(firsts)):
            batch = order[first : first + BATCH]
            size = min(sizes[at] for at in batch)
            starts = [generator.randint(0, sizes[at] - size) for at in batch]
            yield [(at, slice(start, start + size)) for at, start in zip(batch, starts, strict=True)]
