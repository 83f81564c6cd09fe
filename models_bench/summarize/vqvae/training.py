"""Trains the VQ-VAE without labels, then tunes its number of prominent codes on the validation split."""

from pathlib import Path
from typing import Any

import msgspec
import torch

from annotation.releases.format import release_hash
from models_bench.hardware import describe
from models_bench.pretrained import language_warning, load_encoder
from models_bench.provenance import run_record
from models_bench.run_folder import MODEL, WEIGHTS, RunPlan, RunRecord, replacing
from models_bench.summarize.clips import Clip
from models_bench.summarize.vqvae.codebook import CODEBOOK, EXPLORED_CLIPS, Codebook, explore_clip
from models_bench.summarize.vqvae.examples import training_text, tuning_clips
from models_bench.summarize.vqvae.selection import (
    PAPER_CHOICES,
    PAPER_PROMINENT,
    CodeCounts,
    best_prominent,
    prominent_choices,
    sweep_prominent,
)
from models_bench.summarize.vqvae.settings import Settings
from models_bench.summarize.vqvae.trainer import Trainer
from models_bench.training_loop import Stopwatch, save_tensors, take_steps, weights_of
from workspace.progress import Progress


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    stopwatch = Stopwatch()
    settings = msgspec.convert(plan.settings, Settings)
    text = training_text(release, settings, plan.seed)
    labelled, tuned_on = tuning_clips(release, settings, plan.seed)
    notes = []
    if warning := language_warning(
        settings.encoder, {clip.language for clip in text.clips + text.added_clips}
    ):
        notes.append(warning)
    if not labelled and not settings.prominent and settings.codes > PAPER_CHOICES[0]:
        notes.append(f"No validation clip is labelled, so P stays at {_untuned(settings)}.")
    for note in notes:
        progress.log(note)

    progress.log(f"Loading {settings.encoder}.")
    torch.manual_seed(plan.seed)
    pretrained = load_encoder(settings.encoder, layers=settings.encoder_layers)
    trainer = Trainer(pretrained, text.texts, settings, plan.seed)
    trainer.prepare(progress)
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
    coder = trainer.coder
    save_tensors(folder, WEIGHTS, weights_of(coder.learned_parts()))
    coder.freeze_encoder()

    clips = labelled or text.clips[:EXPLORED_CLIPS]
    counts = coder.count_in_each(clips, "Tuning" if labelled else "Finding prominent codes", progress)
    tuning = _tune(labelled, counts, settings)
    prominent = tuning["prominent_codes"]
    fingerprints = {recording.id: recording.fingerprint for recording in text.recordings + tuned_on}
    codebook = Codebook(
        torch.bincount(coder.quantizer.codes(trainer.sample()).flatten(), minlength=settings.codes).tolist(),
        prominent,
        [
            explore_clip(clip, fingerprints[clip.recording], taken, prominent)
            for clip, taken in zip(clips[:EXPLORED_CLIPS], counts, strict=False)
            if clip.candidates
        ],
    )
    (folder / MODEL).mkdir(exist_ok=True)
    with replacing(folder, CODEBOOK) as path:
        path.write_bytes(msgspec.json.encode(codebook))
    if warning := codebook.collapse_warning:
        notes.append(warning)
        progress.log(warning)

    findings: dict[str, Any] = {"training_utterances": len(trainer.utterances), "live_codes": codebook.live}
    if settings.unlabelled:
        added = sum(len(clip.candidates) for clip in text.added_clips)
        findings["unlabelled"] = {
            "utterances": added,
            "release_hash": release_hash(Path(settings.unlabelled)),
        }
    record = run_record(
        plan,
        release,
        base_model=pretrained.name,
        base_model_revision=pretrained.revision,
        device=describe(coder.device, bfloat16=coder.bfloat16),
        steps=trainer.batches.steps,
        seconds=stopwatch.seconds,
        trained_on=[recording.id for recording in text.recordings],
        tuned_on=[recording.id for recording in tuned_on],
        findings=findings | tuning,
        notes=notes,
    )
    record.trained_on += text.added_recordings
    return record


def _untuned(settings: Settings) -> int:
    return prominent_choices(settings.codes, [settings.prominent or PAPER_PROMINENT])[0]


def _tune(clips: list[Clip], counts: list[CodeCounts], settings: Settings) -> dict[str, Any]:
    if not clips:
        return {"prominent_codes": _untuned(settings), "tuning_clips": 0}
    choices = prominent_choices(settings.codes, [settings.prominent] if settings.prominent else [])
    sweep = {prominent: f1.value or 0.0 for prominent, f1 in sweep_prominent(clips, counts, choices).items()}
    best = best_prominent(sweep)
    return {
        "prominent_codes": best,
        "tuning_clips": len(clips),
        "tuning_f1": sweep[best],
        "f1_by_prominent_codes": sweep,
    }
