"""Trains the VQ-VAE without labels, then tunes its number of prominent codes on the validation split."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor, nn

from models_bench.batches import Batches
from models_bench.hardware import best_device, describe, has_bfloat16
from models_bench.pretrained import Pretrained, language_warning, load_encoder
from models_bench.provenance import run_record
from models_bench.run_folder import UNFINISHED, WEIGHTS, CurvePoint, RunPlan, RunRecord
from models_bench.summarize.clips import Clip
from models_bench.summarize.vqvae.examples import training_text, tuning_clips
from models_bench.summarize.vqvae.model import Embedder, Generator, Quantizer
from models_bench.summarize.vqvae.selection import PAPER_PROMINENT, best_prominent, sweep_prominent
from models_bench.summarize.vqvae.settings import Settings
from models_bench.summarize.vqvae.summarizer import count_codes, kept_parts
from models_bench.training_loop import Stopwatch, load_tensors, save_tensors, take_steps
from workspace.errors import Refused
from workspace.progress import Progress

ENCODINGS = f"{UNFINISHED}/encodings.safetensors"
# Enough utterances to start the codebook from, and to count its live codes on.
SAMPLE = 512


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    stopwatch = Stopwatch()
    settings = msgspec.convert(plan.settings, Settings)
    text = training_text(release, settings, plan.seed)
    clips, tuned_on = tuning_clips(release, settings, plan.seed)
    notes = []
    if warning := language_warning(settings.encoder, text.languages):
        notes.append(warning)
    if not clips:
        notes.append(f"No validation clip is labelled, so P stays at the paper's {PAPER_PROMINENT}.")
    for note in notes:
        progress.log(note)

    progress.log(f"Loading {settings.encoder}.")
    torch.manual_seed(plan.seed)
    pretrained = load_encoder(settings.encoder, layers=settings.encoder_layers)
    trainer = Trainer(pretrained, text.utterances, settings, plan.seed)
    trainer.prepare(folder, progress)
    take_steps(
        trainer.learning,
        trainer.optimizer,
        trainer.backward,
        steps=trainer.batches.steps,
        seed=plan.seed,
        checkpoint_every=settings.checkpoint_every,
        folder=folder,
        stopwatch=stopwatch,
        progress=progress,
    )
    save_tensors(folder, WEIGHTS, kept_parts(trainer.embedder, trainer.quantizer, settings).state_dict())

    trainer.embedder.freeze(bfloat16=trainer.bfloat16)
    findings = {
        "training_utterances": len(text.utterances),
        "live_codes": len(trainer.quantizer.codes(trainer.sample()).unique()),  # type: ignore[no-untyped-call]
    } | _tune(trainer.embedder, trainer.quantizer, clips, progress)
    return run_record(
        plan,
        release,
        base_model=pretrained.name,
        base_model_revision=pretrained.revision,
        device=describe(trainer.device, bfloat16=trainer.bfloat16),
        steps=trainer.batches.steps,
        seconds=stopwatch.seconds,
        trained_on=[recording.id for recording in text.recordings],
        tuned_on=[recording.id for recording in tuned_on],
        findings=findings,
        notes=notes,
    )


def learning_rate(step: int, base: float, warmup: int) -> float:
    """Rises for `warmup` steps, then falls with the root of the step."""
    return float(base * min(step**-0.5, step * warmup**-1.5))


class Trainer:
    def __init__(self, pretrained: Pretrained, texts: list[str], settings: Settings, seed: int) -> None:
        self.settings = settings
        self.device = best_device()
        self.bfloat16 = settings.bfloat16 and has_bfloat16(self.device)
        self.embedder = Embedder(pretrained, settings)
        if self.embedder.width % settings.heads:
            raise Refused(f"heads must divide the encoder's width, {self.embedder.width}.", field="settings")
        self.utterances = self.embedder.tokenize(texts)
        self.batches = Batches([len(tokens) for tokens in self.utterances], settings, seed)
        self.encodings: Tensor | None = None

        self.quantizer = Quantizer(settings)
        self.generator = Generator(self.embedder, self._vocabulary(), settings)
        for part in (self.embedder, self.quantizer, self.generator):
            part.to(self.device)
        self.learning = kept_parts(self.embedder, self.quantizer, settings)
        self.learning["generator"] = self.generator

        # Adam keeps no state across parameters, so two groups are the paper's two optimizers.
        fresh = nn.ModuleList([self.quantizer, self.generator])
        groups = [{"params": fresh.parameters(), "schedule": (settings.learning_rate, settings.warmup)}]
        if settings.train_encoder:
            schedule = (settings.encoder_learning_rate, settings.encoder_warmup)
            groups.append({"params": self.embedder.parameters(), "schedule": schedule})
        self.optimizer = torch.optim.Adam(groups, betas=(0.9, 0.999), eps=1e-9, fused=True)

    def _vocabulary(self) -> Tensor:
        if self.settings.vocabulary == "seen":
            return torch.tensor(sorted({token for tokens in self.utterances for token in tokens}))
        return torch.arange(self.embedder.encoder.get_input_embeddings().num_embeddings)

    def prepare(self, folder: Path, progress: Progress) -> None:
        """Runs a frozen encoder once, keeping its vectors for a restart, and starts the codebook."""
        if not self.settings.train_encoder:
            self.embedder.freeze(bfloat16=self.bfloat16)
            if not (folder / ENCODINGS).exists():
                total = len(self.utterances)
                vectors = self.embedder.embed_all(
                    self.utterances, lambda done: progress.advance("Encoding", done, total)
                )
                save_tensors(folder, ENCODINGS, {"vectors": vectors})
            self.encodings = load_tensors(folder / ENCODINGS)["vectors"].to(self.device)
        if self.settings.codebook_start == "data":
            self.quantizer.start_from(self.sample())

    def sample(self) -> Tensor:
        if self.encodings is None:
            return self.embedder.embed_all(self.utterances[:SAMPLE])
        return self.encodings[:SAMPLE]

    def backward(self, step: int) -> CurvePoint:
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate(step, *group["schedule"])
        batches = self.batches.of_step(step)
        targets = sum(len(self.utterances[at]) - 1 for batch in batches for at in batch)
        reconstruction, commitment, taken = 0.0, 0.0, set()
        for batch in batches:
            cross_entropy, distance, codes = self._losses(batch)
            # As in the authors' system, cross-entropy is a mean over the step and commitment a sum over it.
            losses = (cross_entropy / targets, self.settings.commitment * distance)
            torch.autograd.backward(losses[0] + losses[1])
            reconstruction += losses[0].item()
            commitment += losses[1].item()
            taken.update(codes.flatten().tolist())
        measures = {"reconstruction": reconstruction, "commitment": commitment, "live_codes": len(taken)}
        return CurvePoint(step, reconstruction + commitment, measures)

    def _losses(self, batch: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        utterances = [self.utterances[at] for at in batch]
        # The quantizer stays in float32, since bfloat16 cannot tell neighbouring codes apart.
        low_precision = torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)
        with low_precision:
            vectors = self.embedder(utterances) if self.encodings is None else self.encodings[batch]
        rebuilt, distance, codes = self.quantizer(vectors)
        with low_precision:
            return self.generator(rebuilt, utterances), distance, codes


def _tune(embedder: Embedder, quantizer: Quantizer, clips: list[Clip], progress: Progress) -> dict[str, Any]:
    if not clips:
        return {"prominent_codes": PAPER_PROMINENT, "tuning_clips": 0}
    counts = []
    for clip in clips:
        counts.append(count_codes(embedder, quantizer, clip))
        progress.advance("Tuning", len(counts), len(clips))
    sweep = sweep_prominent(clips, counts)
    best = best_prominent(sweep)
    return {
        "prominent_codes": best,
        "tuning_clips": len(clips),
        "tuning_f1": sweep[best],
        "f1_by_prominent_codes": sweep,
    }
