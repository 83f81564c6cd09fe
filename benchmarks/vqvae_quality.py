"""Scores the VQ-VAE over several seeds, beside its untrained form, baselines and a length control."""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from corpus.transcript import Split
from models_bench.metrics.extracts import match
from models_bench.metrics.means import Figure, column_means
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip
from models_bench.summarize.scoring import SummaryScorer
from models_bench.train import train
from workspace.progress import QUIET
from workspace.text_table import table

LIKE_SHARE, LIKE_WORDS = 0.2, 2


def like_length_f1(clip: Clip, extract: list[int]) -> float:
    """The F1 to expect if each pick were drawn at random from the clip's candidates of about its length.

    A pick is among its own likes, so one that has no others keeps its credit.
    """
    hits = 0.0
    for pick in clip.picked(extract):
        reach = max(LIKE_WORDS, LIKE_SHARE * pick.word_count)
        likes = [each for each in clip.candidates if abs(each.word_count - pick.word_count) <= reach]
        hits += fmean(each.index in clip.extract for each in likes)
    return 2 * hits / (len(extract) + len(clip.extract))


def length_correlation(clip: Clip, ranking: list[int]) -> float:
    """Spearman's, which is 1 for the longest first. It counts as 0 where all are of one length."""
    words = {each.index: each.word_count for each in clip.utterances}
    lengths = [words[index] for index in ranking]
    return -float(spearmanr(range(len(lengths)), lengths).statistic) if len(set(lengths)) > 1 else 0.0


def by_clip(scorer: SummaryScorer, system: str) -> list[tuple[float, ...]]:
    """Each clip's F1, its length control, its extract's words and its ranking's correlation with length."""
    rankings = [summary for summary in scorer.ask(system, QUIET) if isinstance(summary, list)]
    extracts = [ranking[:EXTRACT_LENGTH] for ranking in rankings]
    return [
        (
            match(extract, clip.extract).f1,
            like_length_f1(clip, extract),
            sum(each.word_count for each in clip.picked(extract)),
            length_correlation(clip, ranking),
        )
        for clip, ranking, extract in zip(scorer.clips, rankings, extracts, strict=True)
    ]


def written(figure: Figure, sign: str = "") -> str:
    estimate = figure.estimate
    value, low, high = (100 * (share or 0) for share in (estimate.value, estimate.low, estimate.high))
    return f"{value:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def measure(release: Path, split: Split, seeds: int, changes: dict[str, Any], folder: Path) -> str:
    scorer = SummaryScorer(release, None, split)
    systems = {name: [name] for name in ("textrank", "longest")}
    for name, settings in (("untrained", changes | {"steps": 0}), ("vqvae", changes)):
        systems[name] = [str(folder / f"{name}-{seed}") for seed in range(seeds)]
        for seed, run in enumerate(systems[name]):
            train("vqvae", release, Path(run), seed=seed, settings=settings)

    rows, means = [], {}
    for name, runs in systems.items():
        # As [seed, clip, figure].
        figures = np.array([by_clip(scorer, run) for run in runs])
        f1, control, words, correlation = column_means(figures.mean(axis=0).tolist(), scorer.recordings)
        each = ", ".join(f"{100 * seed[:, 0].mean():.1f}" for seed in figures)
        length = [f"{words.value:.0f}", f"{correlation.value:.2f}", written(f1 - control, "+")]
        rows.append([name, written(f1), each, *length])
        means[name] = f1
    gains = [[name, written(means["vqvae"] - f1, "+")] for name, f1 in means.items() if name != "vqvae"]
    header = ["", "F1 (95% interval)", "by seed", "words", "Spearman with length", "above its length control"]
    parts = [
        f"{len(scorer.clips)} {split} clips",
        table(header, rows),
        table(["vqvae less", "paired"], gains),
    ]
    return "\n\n".join(parts)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.vqvae_quality",
        description="Score the VQ-VAE over several seeds, beside its untrained form and a length control.",
        epilog="example: python -m benchmarks.vqvae_quality releases/ami --set context=0",
    )
    parser.add_argument("release", type=Path, help="a release's folder")
    parser.add_argument("--split", choices=("validation", "test"), default="validation")
    parser.add_argument("--seeds", type=int, default=3, help="how many, from 0 (default: %(default)s)")
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="change a setting")
    parser.add_argument("--out", type=Path, help="a folder in which to keep the runs, or find them again")
    options = parser.parse_args(arguments)
    changes = dict(change.split("=", 1) for change in options.set)
    with tempfile.TemporaryDirectory() as folder:
        print(measure(options.release, options.split, options.seeds, changes, options.out or Path(folder)))


if __name__ == "__main__":
    main()
