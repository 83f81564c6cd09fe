"""Times a keyphrase generator beside a plain `transformers` loop, and scores both on the validation split.

Both take the same base model, tokens, steps, batch sizes, dropout, frozen embeddings, fused optimizer and
learning rates, and both times include loading and saving. The plain loop draws batches at random, pads each
to its longest row, works in float32 and decodes with `generate`.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import torch
from msgspec import Struct
from transformers import GenerationConfig

from models_bench.batched import BATCH_SIZE, padded
from models_bench.batches import Batches
from models_bench.fitting import LARGEST_GRADIENT, learning_rate
from models_bench.hardware import best_device
from models_bench.keyphrase.generator.extractor import load
from models_bench.keyphrase.generator.phrases import CUE, joined, phrases_of
from models_bench.keyphrase.generator.settings import PRESETS, Settings
from models_bench.keyphrase.neural.training import Training
from models_bench.keyphrase.passages import Passage, unlabelled
from models_bench.keyphrase.scoring import KeyphraseScorer
from models_bench.pretrained import load_generator
from models_bench.run_folder import LEVELS
from models_bench.seq2seq.model import NO_TARGET
from models_bench.seq2seq.prompts import Prompts
from models_bench.train import train
from workspace.progress import QUIET
from workspace.text_table import table


class Took(Struct):
    wall: float = 0
    cpu: float = 0


@contextmanager
def timed() -> Iterator[Took]:
    took, wall, cpu = Took(), time.perf_counter(), time.process_time()
    yield took
    took.wall, took.cpu = time.perf_counter() - wall, time.process_time() - cpu


def train_plainly(passages: list[Passage], settings: Settings, seed: int, folder: Path) -> None:
    pretrained, device = load_generator(settings.base_model, dropout=settings.dropout), best_device()
    network, prompts = pretrained.network.to(device).train(), Prompts(pretrained, settings, CUE)
    for module in network.modules():
        if isinstance(module, torch.nn.Embedding):
            module.requires_grad_(settings.train_embeddings)
    sources = [tokens.ids for tokens in prompts.sources([passage.text for passage in passages])]
    targets = [tokens.ids for tokens in prompts.targets([joined(passage.keyphrases) for passage in passages])]
    if not network.config.is_encoder_decoder:
        pairs = list(zip(sources, targets, strict=True))
        sources = [source + target for source, target in pairs]
        targets = [[NO_TARGET] * len(source) + target for source, target in pairs]

    batches = Batches(range(len(passages)), msgspec.structs.replace(settings, length_buckets=False), seed)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    for step in range(1, batches.steps + 1):
        [batch] = batches.of_step(step)
        optimizer.param_groups[0]["lr"] = learning_rate(step, batches.steps, settings)
        labels = padded([targets[at] for at in batch], NO_TARGET, device)
        network(**_inputs([sources[at] for at in batch], prompts, left=False), labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
        optimizer.step()
        optimizer.zero_grad()
    network.save_pretrained(folder)
    pretrained.tokenizer.save_pretrained(folder)


def predict_plainly(passages: list[Passage], settings: Settings, folder: Path) -> list[list[str]]:
    pretrained = load_generator(str(folder))
    network, prompts = pretrained.network.to(best_device()).eval(), Prompts(pretrained, settings, CUE)
    alone = not network.config.is_encoder_decoder
    # In place of the base model's own, which for BART asks for a beam search.
    network.generation_config = GenerationConfig(
        max_new_tokens=settings.output_tokens,
        eos_token_id=prompts.end,
        pad_token_id=prompts.end,
        decoder_start_token_id=None if alone else network.config.decoder_start_token_id,
    )
    sources = [tokens.ids for tokens in prompts.sources([passage.text for passage in passages])]
    phrases: list[list[str]] = []
    for first in range(0, len(sources), BATCH_SIZE):
        inputs = _inputs(sources[first : first + BATCH_SIZE], prompts, left=alone)
        written = network.generate(**inputs)[:, inputs["input_ids"].shape[1] if alone else 1 :]
        phrases += (phrases_of(tokens, prompts) for tokens in written.tolist())
    return phrases


def _inputs(rows: list[list[int]], prompts: Prompts, *, left: bool) -> dict[str, Any]:
    return {
        "input_ids": padded(rows, prompts.end, best_device(), left=left),
        "attention_mask": padded([[1] * len(row) for row in rows], 0, best_device(), left=left),
    }


def measure(options: argparse.Namespace, folder: Path) -> str:
    changes = {"steps": options.steps} | ({"base_model": options.base_model} if options.base_model else {})
    settings = msgspec.structs.replace(PRESETS[options.model]["default"], **changes)
    scorer = KeyphraseScorer(options.release, options.level, "validation")
    asked = list(map(unlabelled, scorer.scored))
    load_generator(settings.base_model)  # So that neither side pays for the download or the imports.

    with timed() as our_training:
        run = train(
            options.model,
            options.release,
            folder / "run",
            level=options.level,
            seed=options.seed,
            settings=changes,
        )
    with timed() as our_prediction:
        ours = load(folder / "run")(asked, QUIET)
    with timed() as plain_training:
        passages = Training(run, settings, options.release, folder, QUIET).passages
        train_plainly(passages, settings, options.seed, folder / "plain")
    with timed() as plain_prediction:
        plain = predict_plainly(asked, settings, folder / "plain")

    rows = [
        [f"{work}, {clock} seconds", f"{theirs:.1f}", f"{mine:.1f}", f"{theirs / mine:.1f}"]
        for work, slow, fast in (
            ("training", plain_training, our_training),
            ("prediction", plain_prediction, our_prediction),
        )
        for clock, theirs, mine in (("CPU", slow.cpu, fast.cpu), ("wall", slow.wall, fast.wall))
    ]
    their_figures, our_figures = (scorer.measure("", answers).figures for answers in (plain, ours))
    scores = []
    for name in ("F1@3", "F1@M"):
        both = (their_figures[name], our_figures[name])
        gap = (both[1] - both[0]).estimate
        shares = (*(figure.estimate.value for figure in both), gap.value, gap.low, gap.high)
        scores.append([name, *("none" if share is None else f"{100 * share:.1f}" for share in shares)])
    return (
        f"{settings.base_model}, {run.steps} steps, {len(asked)} validation {options.level}, {run.device}, "
        f"load {os.getloadavg()[1]:.1f}\n\n{table(['', 'plain', 'Earmark', 'times as fast'], rows)}\n\n"
        f"{table(['', 'plain', 'Earmark', 'difference', '95% from', 'to'], scores)}"
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.keyphrase_speed",
        description="Time a keyphrase generator beside a plain transformers loop.",
        epilog="example: python -m benchmarks.keyphrase_speed t5 releases/inspec --steps 60",
    )
    parser.add_argument("model", choices=PRESETS)
    parser.add_argument("release", type=Path, help="a release's folder")
    parser.add_argument("--level", choices=LEVELS, default="paragraphs")
    parser.add_argument("--steps", type=int, default=60, help="of training (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="(default: %(default)s)")
    parser.add_argument("--base-model", metavar="NAME", help="in place of the default preset's")
    with tempfile.TemporaryDirectory() as folder:
        print(measure(parser.parse_args(arguments), Path(folder)))


if __name__ == "__main__":
    main()
