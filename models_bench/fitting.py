"""One training run of a network that lowers a loss, from its examples to its record."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from models_bench.batches import Batches
from models_bench.fit_settings import FitSettings
from models_bench.hardware import best_device, describe, has_bfloat16
from models_bench.provenance import run_record
from models_bench.run_folder import WEIGHTS, CurvePoint, RunPlan, RunRecord
from models_bench.training_loop import Stopwatch, save_tensors, take_steps, weights_of
from workspace.progress import Progress

Example = TypeVar("Example")

LARGEST_GRADIENT = 1.0


def step_count(examples: int, settings: FitSettings) -> int:
    steps = Batches(range(examples), settings, seed=0).steps
    return min(steps, settings.most_steps or steps) if settings.steps is None else steps


def learning_rate(step: int, steps: int, settings: FitSettings) -> float:
    if settings.warmup is None:
        return settings.learning_rate
    rising = max(1, round(settings.warmup * steps))
    return settings.learning_rate * min(step / rising, (steps + 1 - step) / (steps + 1 - rising))


def _optimizer(weights: list[nn.Parameter], settings: FitSettings) -> torch.optim.Optimizer:
    if settings.optimizer == "adafactor":
        return torch.optim.Adafactor(weights, weight_decay=settings.weight_decay)
    return torch.optim.AdamW(weights, weight_decay=settings.weight_decay, fused=True)


class Fitting:
    """Call `reach`, then `fit`, then `record`."""

    def __init__(
        self, plan: RunPlan, settings: FitSettings, release: Path, folder: Path, progress: Progress
    ) -> None:
        self._stopwatch = Stopwatch()
        self._plan, self._settings, self._release = plan, settings, release
        self._folder, self._progress = folder, progress
        self._device = best_device()
        self._bfloat16 = settings.bfloat16 and has_bfloat16(self._device)
        self._notes: list[str] = []
        self.findings: dict[str, Any] = {}
        self.steps = 0
        torch.manual_seed(plan.seed)

    def reach(self, examples: Sequence[Example]) -> list[Example]:
        """Sets the steps, and samples as many examples as they reach: a short run is short on any corpus."""
        self.steps = step_count(len(examples), self._settings)
        reached = max(1, self.steps) * self._settings.batch_size * self._settings.accumulation
        return Random(self._plan.seed).sample(examples, min(reached, len(examples)))

    def note(self, sentence: str) -> None:
        self._notes.append(sentence)
        self._progress.log(sentence)

    def fit(
        self,
        model: nn.Module,
        losses: Callable[[list[Example]], dict[str, Tensor]],
        examples: Sequence[Example],
        lengths: Sequence[int],
        *,
        parts: Sequence[nn.Module] = (),
        before_step: Callable[[int], None] = lambda step: None,
        slowing: Callable[[int], float] = lambda step: 1.0,
    ) -> None:
        """Lowers the sum of a batch's named `losses`, and saves the weights.

        The gradient of each of `parts` is clipped by itself, so that they train as if apart.
        `slowing` gives a factor on each step's learning rate.
        """
        model.to(self._device)
        batches = Batches(lengths, self._settings, self._plan.seed)
        optimizer = _optimizer([each for each in model.parameters() if each.requires_grad], self._settings)

        def backward(step: int) -> CurvePoint:
            before_step(step)
            optimizer.param_groups[0]["lr"] = slowing(step) * learning_rate(step, self.steps, self._settings)
            measures: dict[str, float] = {}
            for batch in batches.of_step(step):
                with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bfloat16):
                    named = losses([examples[at] for at in batch])
                shares = torch.stack(list(named.values())) / self._settings.accumulation
                torch.autograd.backward(shares.sum())
                for name, share in zip(named, shares.tolist(), strict=True):
                    measures[name] = measures.get(name, 0) + share
            for part in parts or [model]:
                nn.utils.clip_grad_norm_(part.parameters(), LARGEST_GRADIENT)
            return CurvePoint(step, sum(measures.values()), measures if len(measures) > 1 else {})

        take_steps(
            model,
            optimizer,
            backward,
            steps=self.steps,
            seed=self._plan.seed,
            checkpoint_every=self._settings.checkpoint_every,
            folder=self._folder,
            stopwatch=self._stopwatch,
            progress=self._progress,
        )
        save_tensors(self._folder, WEIGHTS, weights_of(model))

    def record(
        self,
        *,
        trained_on: Iterable[str],
        base_model: str | None = None,
        revision: str | None = None,
        packages: Iterable[str] = (),
    ) -> RunRecord:
        return run_record(
            self._plan,
            self._release,
            trained_on=trained_on,
            tuned_on=(),
            device=describe(self._device, bfloat16=self._bfloat16),
            steps=self.steps,
            seconds=self._stopwatch.seconds,
            findings=self.findings,
            notes=self._notes,
            base_model=base_model,
            base_model_revision=revision,
            packages=packages,
        )
