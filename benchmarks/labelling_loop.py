"""Replays the loop of labelling and retraining, with a release's training labels standing in for annotators.

python -m benchmarks.labelling_loop RELEASE

Each round reveals the labels of more clips, retrains the ranker and scores it. The next clips are taken in
its order of doubt, or at random. As in a project, a run takes over only if it is better on validation.
"""

import argparse
import tempfile
from functools import partial
from itertools import product
from multiprocessing import Pool
from pathlib import Path
from random import Random

import numpy as np
from msgspec.structs import replace

from models_bench.folds import deal_folds
from models_bench.frozen_encoder import ENGLISH, FrozenEncoder, encoder_for
from models_bench.metrics.extracts import match
from models_bench.metrics.means import column_means
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip, labelled_clips
from models_bench.summarize.ranker.settings import Settings
from models_bench.summarize.ranker.summarizer import Ranker
from models_bench.summarize.ranker.training import fit, training_clips
from models_bench.tasks.task import percent
from workspace.progress import QUIET


def replay(
    release: Path, settings: Settings, sizes: list[int], by_doubt: bool, seed: int
) -> list[list[float]]:
    """After each round, the current run's F1 on each test clip. Both orders start with the same clips."""
    pool = training_clips(release)
    validation, test = (list(labelled_clips(release, split)) for split in ("validation", "test"))
    encoder = FrozenEncoder(encoder_for({clip.language for clip in pool}, ENGLISH))
    order, best, rounds = Random(seed).sample(pool, len(pool)), -1.0, []
    for size in sizes:
        folds = deal_folds(release, [clip.recording for clip in order[:size]], settings.folds)
        with tempfile.TemporaryDirectory() as scratch:
            ranker = fit(order[:size], folds, encoder, settings, seed, Path(scratch), QUIET)
        if (merit := sum(_f1(ranker, validation))) > best:
            best, current, tested = merit, ranker, _f1(ranker, test)
        rounds.append(tested)
        if by_doubt and size < sizes[-1]:
            order[size:] = sorted(order[size:], key=lambda clip: -current.opinion(_unlabelled(clip)).priority)
    return rounds


def _unlabelled(clip: Clip) -> Clip:
    return replace(clip, extract=[], abstract="")


def _f1(ranker: Ranker, clips: list[Clip]) -> list[float]:
    return [match(ranker(_unlabelled(clip))[:EXTRACT_LENGTH], clip.extract).f1 for clip in clips]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--clips", type=int, nargs="+", default=[20, 40, 80, 160], help="labelled, by round")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--networks", type=int, default=Settings().networks)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    work = partial(replay, options.release, Settings(networks=options.networks), options.clips)
    with Pool(options.workers) as pool:
        replays = pool.starmap(work, product((False, True), range(options.seeds)), chunksize=1)
    recordings = [clip.recording for clip in labelled_clips(options.release, "test")]
    f1 = np.reshape(replays, (2, options.seeds, len(options.clips), len(recordings)))

    print("| labelled clips | random order | doubt order | difference | by seed |\n|---|---|---|---|---|")
    for at, size in enumerate(options.clips):
        random, doubt = column_means(f1[:, :, at].mean(axis=1).T.tolist(), recordings)
        by_seed = ", ".join(f"{100 * gap:+.1f}" for gap in (f1[1, :, at] - f1[0, :, at]).mean(axis=1))
        cells = percent(random.estimate), percent(doubt.estimate), percent((doubt - random).estimate, "+")
        print(f"| {size} | {' | '.join(cells)} | {by_seed} |")


if __name__ == "__main__":
    main()
