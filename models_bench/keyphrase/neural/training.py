"""One training run of a generator, One2Set or SEG-NET, from its passages to its record."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from models_bench.batches import Batches
from models_bench.hardware import best_device, describe, has_bfloat16
from models_bench.keyphrase.neural.inputs import condensed, keep_paragraph_run, paragraph_run
from models_bench.keyphrase.neural.settings import TrainingSettings
from models_bench.keyphrase.passages import Passage, labelled_passages
from models_bench.provenance import run_record
from models_bench.run_folder import WEIGHTS, CurvePoint, RunPlan, RunRecord
from models_bench.training_loop import Stopwatch, save_tensors, take_steps, weights_of
from workspace.errors import Refused
from workspace.progress import Progress

Example = TypeVar("Example")

LARGEST_GRADIENT = 1.0


def step_count(examples: int, settings: TrainingSettings) -> int:
    steps = Batches(range(examples), settings, seed=0).steps
    return min(steps, settings.most_steps or steps) if settings.steps is None else steps


def learning_rate(step: int, steps: int, settings: TrainingSettings) -> float:
    if settings.warmup is None:
        return settings.learning_rate
    rising = max(1, round(settings.warmup * steps))
    return settings.learning_rate * min(step / rising, (steps + 1 - step) / (steps + 1 - rising))


class Training:
    def __init__(
        self, plan: RunPlan, settings: TrainingSettings, release: Path, folder: Path, progress: Progress
    ) -> None:
        self._stopwatch = Stopwatch()
        self._plan, self._settings, self._release = plan, settings, release
        self._folder, self._progress = folder, progress
        self._device = best_device()
        self._bfloat16 = settings.bfloat16 and has_bfloat16(self._device)
        self._findings: dict[str, Any] = {}
        self._notes: list[str] = []

        labelled = self._labelled()
        self._trained_on = [passage.recording for passage in labelled]
        self._steps = step_count(len(labelled), settings)
        # Only as many as the steps can reach are prepared, so a short run is short on any corpus.
        reached = max(1, self._steps) * settings.batch_size * settings.accumulation
        self.passages = Random(plan.seed).sample(labelled, min(reached, len(labelled)))
        self._findings["training_passages"] = len(self.passages)
        self._paragraph_run: RunRecord | None = None
        if settings.input != "text":
            self._condense()
        torch.manual_seed(plan.seed)

    def _labelled(self) -> list[Passage]:
        level = self._plan.level
        assert level is not None
        if self._settings.input != "text" and level != "chapters":
            raise Refused(
                f"input={self._settings.input} is for chapters; train at that level.", field="level"
            )
        labelled = [each for each in labelled_passages(self._release, level, "train") if each.keyphrases]
        if not labelled:
            raise Refused(
                f"The release's train split has no {level} with keyphrases; label some and release again."
            )
        return labelled

    def _condense(self) -> None:
        self._paragraph_run = paragraph_run(self._settings, self._folder)
        bare = sum(not any(inner.keyphrases for inner in chapter.paragraphs) for chapter in self.passages)
        if bare == len(self.passages):
            raise Refused(
                f"input={self._settings.input} needs paragraphs with keyphrases in the training chapters; "
                "label some and release again, or use input=text.",
                field="settings",
            )
        self.count("chapters_read_as_text", bare, "have no paragraph phrase, so their text was read")
        self.passages = [condensed(chapter, self._settings) for chapter in self.passages]

    def note(self, sentence: str) -> None:
        self._notes.append(sentence)
        self._progress.log(sentence)

    def count(self, finding: str, passages: int, predicate: str) -> None:
        """Records how many training passages something befell, with a note if there are any."""
        self._findings[finding] = passages
        if passages:
            self.note(f"{passages:,} of {len(self.passages):,} training {self._plan.level} {predicate}.")

    def fit(
        self,
        model: nn.Module,
        losses: Callable[[list[Example]], dict[str, Tensor]],
        examples: Sequence[Example],
        lengths: Sequence[int],
        *,
        parts: Sequence[nn.Module] = (),
    ) -> None:
        """Lowers the sum of a batch's named `losses`, and saves the weights.

        The gradient of each of `parts` is clipped by itself, so that they train as if apart.
        """
        if self._paragraph_run:
            keep_paragraph_run(self._settings, self._folder)
        model.to(self._device)
        batches = Batches(lengths, self._settings, self._plan.seed)
        optimizer = torch.optim.Adam([each for each in model.parameters() if each.requires_grad], fused=True)

        def backward(step: int) -> CurvePoint:
            optimizer.param_groups[0]["lr"] = learning_rate(step, self._steps, self._settings)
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
            steps=self._steps,
            seed=self._plan.seed,
            checkpoint_every=self._settings.checkpoint_every,
            folder=self._folder,
            stopwatch=self._stopwatch,
            progress=self._progress,
        )
        save_tensors(self._folder, WEIGHTS, weights_of(model))

    def record(
        self, base_model: str | None = None, revision: str | None = None, packages: Iterable[str] = ()
    ) -> RunRecord:
        run = run_record(
            self._plan,
            self._release,
            trained_on=self._trained_on,
            tuned_on=(),
            device=describe(self._device, bfloat16=self._bfloat16),
            steps=self._steps,
            seconds=self._stopwatch.seconds,
            findings=self._findings,
            notes=self._notes,
            base_model=base_model,
            base_model_revision=revision,
            packages=packages,
        )
        if self._paragraph_run:
            run.trained_on = list(dict.fromkeys(run.trained_on + self._paragraph_run.trained_on))
            run.tuned_on = self._paragraph_run.tuned_on
        return run
