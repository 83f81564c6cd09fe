"""The loop that every neural model trains in: seeded steps, a loss curve and checkpoints to resume from."""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.optim import Optimizer

from models_bench.devices import place
from models_bench.run_folder import (
    CURVE,
    RECORD,
    UNFINISHED,
    WEIGHTS,
    CurvePoint,
    curve_lines,
    read_curve,
    replacing,
)
from workspace.errors import Refused
from workspace.progress import Progress

CHECKPOINT = f"{UNFINISHED}/checkpoint.safetensors"


class Stopwatch:
    """A run's time so far. A checkpoint carries it over a restart."""

    def __init__(self) -> None:
        self.earlier_seconds = 0.0
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        return self.earlier_seconds + time.monotonic() - self._started


def take_steps(
    model: nn.Module,
    optimizer: Optimizer,
    backward: Callable[[int], CurvePoint],
    *,
    steps: int,
    seed: int,
    checkpoint_every: int,
    folder: Path,
    stopwatch: Stopwatch,
    progress: Progress,
) -> None:
    """Trains `model` up to step `steps`, from the folder's checkpoint if there is one.

    `backward(step)` sets the gradients and learning rates for that step, from 1. It must depend only on the
    step and the model, so that a resumed run equals an unbroken one. On several devices it gets its
    share of the examples from `Batches`, and the gradients that it sets are then averaged.
    """
    done = 0
    if (folder / CHECKPOINT).exists():
        done = _restore(folder / CHECKPOINT, model, optimizer, stopwatch)
        progress.log(f"Resuming after step {done} of {steps}.")
    with replacing(folder, CURVE) as path:
        path.write_bytes(curve_lines(read_curve(folder)[:done]))

    number, among = place()
    if among > 1:
        from models_bench.averaging import average_step, take_from_first

        take_from_first([*model.parameters(), *model.buffers()])

    model.train()
    with (folder / CURVE).open("ab", buffering=0) as curve:
        for step in range(done + 1, steps + 1):
            # Each step has a seed of its own, so a checkpoint needs no generator's state.
            torch.manual_seed(Random(f"{seed}/{step}").getrandbits(63) + number)
            point = backward(step)
            if among > 1:
                point = average_step(model, point)
            if not math.isfinite(point.loss):
                raise Refused(f"Training diverged at step {step}; start a run with a lower learning rate.")
            optimizer.step()
            optimizer.zero_grad()
            curve.write(curve_lines([point]))
            if number == 0 and (step % checkpoint_every == 0 or step == steps):
                save_tensors(folder, CHECKPOINT, _checkpoint(model, optimizer, step, stopwatch))
            progress.advance("Training", step, steps)
    model.eval()


def save_tensors(folder: Path, name: str, tensors: dict[str, Tensor]) -> None:
    with replacing(folder, name) as path:
        path.write_bytes(save({key: tensor.contiguous() for key, tensor in tensors.items()}))


def load_tensors(path: Path) -> dict[str, Tensor]:
    try:
        # Copied out of the mapped file, which the next checkpoint replaces.
        return {key: tensor.clone() for key, tensor in load_file(path).items()}
    except (SafetensorError, FileNotFoundError):
        raise Refused(f"{path} is missing or damaged; train again into a new folder.") from None


def weights_of(model: nn.Module) -> dict[str, Tensor]:
    """Its state, with a tied weight under its first name only, since safetensors stores no aliases."""
    names = dict(model.named_parameters(remove_duplicate=False))
    aliases = names.keys() - dict(model.named_parameters()).keys()
    return {name: tensor for name, tensor in model.state_dict().items() if name not in aliases}


def load_weights(model: nn.Module, folder: Path) -> None:
    """Reads back a finished run's weights, which were saved from `weights_of`."""
    _set_weights(
        model, load_tensors(folder / WEIGHTS), f"{folder / WEIGHTS} does not belong with its {RECORD}"
    )


def _set_weights(model: nn.Module, weights: dict[str, Tensor], mismatch: str) -> None:
    shapes = {name: tensor.shape for name, tensor in weights_of(model).items()}
    if shapes != {name: tensor.shape for name, tensor in weights.items()}:
        raise Refused(f"{mismatch}; copy the run again, or train into a new folder.")
    model.load_state_dict(weights, strict=False)


def _checkpoint(model: nn.Module, optimizer: Optimizer, step: int, stopwatch: Stopwatch) -> dict[str, Tensor]:
    tensors = {"step": torch.tensor(step), "seconds": torch.tensor(stopwatch.seconds)}
    tensors |= {f"model/{name}": weight for name, weight in weights_of(model).items()}
    for number, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{name}": moment for name, moment in moments.items()}
    return tensors


def _restore(path: Path, model: nn.Module, optimizer: Optimizer, stopwatch: Stopwatch) -> int:
    tensors = load_tensors(path)
    weights = {}
    moments: defaultdict[int, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        match key.split("/"):
            case ["model", name]:
                weights[name] = tensor
            case ["optimizer", number, name]:
                moments[int(number)][name] = tensor
    _set_weights(model, weights, f"{path} was saved by another model")
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    stopwatch.earlier_seconds = tensors["seconds"].item()
    return int(tensors["step"])
