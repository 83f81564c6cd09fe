"""Padding, and prediction a batch at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

from models_bench.batches import shortest_first
from workspace.progress import Progress

Input = TypeVar("Input")
Output = TypeVar("Output")

BATCH_SIZE = 32


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


def padded(rows: Sequence[Sequence[int]], value: int, device: torch.device, *, left: bool = False) -> Tensor:
    longest = max(map(len, rows))
    gaps = ([value] * (longest - len(row)) for row in rows)
    filled = [[*gap, *row] if left else [*row, *gap] for row, gap in zip(rows, gaps, strict=True)]
    return torch.tensor(filled, device=device)


def in_batches(
    work: Callable[[list[Input]], list[Output]],
    inputs: Sequence[Input],
    lengths: Sequence[int],
    progress: Progress,
    *,
    doing: str = "Writing keyphrases",
    size: int = BATCH_SIZE,
) -> list[Output]:
    """Gives `work` inputs of like length together, and its outputs back in the inputs' order."""
    outputs: dict[int, Output] = {}
    for batch in shortest_first(lengths, size):
        with torch.inference_mode():
            outputs.update(zip(batch, work([inputs[at] for at in batch]), strict=True))
        progress.advance(doing, len(outputs), len(inputs))
    return [outputs[at] for at in range(len(inputs))]


def log_truncation(cut: int, total: int, limit: str, progress: Progress, *, what: str = "segments") -> None:
    if cut:
        progress.log(f"{cut:,} of {total:,} {what} were cut to {limit}.")
