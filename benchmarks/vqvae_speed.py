"""Times the VQ-VAE at the paper's sizes beside its plain form, in training and in extraction.

Both start from the same weights and take the same batches. Loading is in neither time.
"""

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from benchmarks import vqvae_plain
from benchmarks.keyphrase_speed import Took, timed
from models_bench.hardware import best_device, describe, has_bfloat16
from models_bench.pretrained import load_encoder
from models_bench.registry import resolve_settings
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip
from models_bench.summarize.vqvae.coder import Coder
from models_bench.summarize.vqvae.examples import training_text, tuning_clips
from models_bench.summarize.vqvae.selection import PAPER_PROMINENT, CodeCounts, rank
from models_bench.summarize.vqvae.settings import Settings
from models_bench.summarize.vqvae.trainer import Trainer
from workspace.progress import QUIET
from workspace.text_table import table

# The paper's rates move nothing in a few steps, and equal curves would then show nothing.
# Its standard normal codebook collapses, and equal extracts would then show nothing either.
CHANGES = {"warmup": 40, "learning_rate": 0.02, "encoder_warmup": 40, "codebook_start": "data"}


def train_for(trainer: Trainer, steps: int) -> tuple[list[float], Took]:
    trainer.learning.train()
    losses = []
    with timed() as took:
        for step in range(1, steps + 1):
            losses.append(trainer.backward(step).loss)
            trainer.optimizer.step()
            trainer.optimizer.zero_grad()
    return losses, took


def start(kind: type[Trainer], texts: list[list[str]], settings: Settings, seed: int) -> Trainer:
    torch.manual_seed(seed)
    return kind(load_encoder(settings.encoder, layers=settings.encoder_layers), texts, settings, seed)


def extract_both_ways(coder: Coder, clips: list[Clip]) -> list[str]:
    coder.embedder.eval()
    plain, slow = extracts_by(partial(vqvae_plain.count_codes, coder), clips)
    coder.freeze_encoder()
    ours, fast = extracts_by(coder.count_codes, clips)
    same = fmean(len(one & other) / len(one) for one, other in zip(plain, ours, strict=True))
    return [*rates("extraction", sum(len(clip.candidates) for clip in clips), slow, fast), f"{same:.0%}"]


def extracts_by(count_codes: Callable[[Clip], CodeCounts], clips: list[Clip]) -> tuple[list[set[int]], Took]:
    with timed() as took:
        extracts = [set(rank(clip, count_codes(clip), PAPER_PROMINENT)[:EXTRACT_LENGTH]) for clip in clips]
    return extracts, took


def rates(work: str, count: int, slow: Took, fast: Took) -> list[str]:
    figures = (count / slow.cpu, count / fast.cpu, slow.cpu / fast.cpu)
    return [work, *(f"{figure:.1f}" for figure in figures)]


def measure(release: Path, changes: dict[str, Any], steps: int, clip_count: int, seed: int) -> str:
    settings = resolve_settings("vqvae", "paper", CHANGES | {"bfloat16": True} | changes)
    assert isinstance(settings, Settings)
    texts = training_text(release, settings, seed).texts
    clips = [clip for clip in tuning_clips(release, settings, seed)[0] if clip.candidates][:clip_count]

    ours = start(Trainer, texts, settings, seed)
    ours.prepare(QUIET)
    codebook = {name: value.clone() for name, value in ours.quantizer.state_dict().items()}
    our_losses, our_training = train_for(ours, steps)
    extraction = extract_both_ways(ours.coder, clips)
    device = describe(ours.coder.device, bfloat16=ours.coder.bfloat16)
    del ours
    plain = start(vqvae_plain.PlainTrainer, texts, settings, seed)
    plain.quantizer.load_state_dict(codebook)
    plain_losses, plain_training = train_for(plain, steps)

    trained = sum(len(batch) for step in range(1, steps + 1) for batch in plain.batches.of_step(step))
    rows = [[*rates("training", trained, plain_training, our_training), ""], extraction]
    header = ["utterances a CPU second", "plain", "Earmark", "times as fast", "same picks"]
    curves = [
        [step, f"{theirs:.3f}", f"{mine:.3f}", f"{mine / theirs - 1:+.1%}"]
        for step, (theirs, mine) in enumerate(zip(plain_losses, our_losses, strict=True), start=1)
    ]
    return (
        f"{settings.encoder} on {device}, {'with' if has_bfloat16(best_device()) else 'without'} bfloat16 "
        f"in hardware, load {os.getloadavg()[1]:.1f}\n\n"
        f"{table(header, rows)}\n\n"
        f"{table(['loss at step', 'plain', 'Earmark', 'difference'], curves)}"
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.vqvae_speed",
        description="Time the VQ-VAE beside its plain form.",
        epilog="example: python -m benchmarks.vqvae_speed releases/ami --steps 3",
    )
    parser.add_argument("release", type=Path, help="a release's folder")
    parser.add_argument("--steps", type=int, default=3, help="of training (default: %(default)s)")
    parser.add_argument("--clips", type=int, default=5, help="to extract from (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="(default: %(default)s)")
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="change a setting")
    options = parser.parse_args(arguments)
    changes = dict(change.split("=", 1) for change in options.set)
    print(measure(options.release, changes, options.steps, options.clips, options.seed))


if __name__ == "__main__":
    main()
