"""Trains and scores summarizers on a release, and prints a row of docs/summarizers.md for each.

python -m benchmarks.summarizers RELEASE [SYSTEM…]
"""

import argparse
import tempfile
import time
from pathlib import Path

from models_bench.registry import is_baseline
from models_bench.score import score
from models_bench.summarize.clips import EXTRACT_LENGTH
from models_bench.summarize.scoring import SummaryScores
from models_bench.tasks.task import percent
from models_bench.train import train

SYSTEMS = "lead random sumbasic lexrank textrank longest oracle quantized-transformer ranker flucovrank"


def row(system: str, release: Path, runs: Path, seed: int) -> str:
    """Times are CPU seconds, with the loading of libraries and models."""
    started, scored, training = time.process_time(), system, ""
    if not is_baseline(system):
        train(system, release, runs / system, seed=seed)
        scored, training = str(runs / system), f"{time.process_time() - started:.0f}"
    started = time.process_time()
    scores = score(scored, release)
    assert isinstance(scores, SummaryScores)
    cells = [
        f"`{system}`",
        "" if scores.abstractive else percent(scores.at[EXTRACT_LENGTH].f1),
        *map(percent, (scores.rouge1, scores.rouge2, scores.rougeL)),
        f"{scores.words.value or 0:.0f}",
        training,
        f"{time.process_time() - started:.1f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("systems", nargs="*", default=SYSTEMS.split())
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder to keep the runs in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for system in options.systems:
            print(row(system, options.release, options.out or Path(scratch), options.seed), flush=True)


if __name__ == "__main__":
    main()
