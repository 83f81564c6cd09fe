"""What more labels would buy: a model is trained on growing parts of a release, and scored on validation."""

import math
import tempfile
from collections.abc import Container
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from annotation.agreement.estimate import Estimate
from annotation.releases import format as layout
from corpus.transcript import SPLITS
from models_bench.metrics.means import Figure
from models_bench.run_folder import read_run
from models_bench.score import evaluate, scorer_for
from models_bench.systems import board_of
from models_bench.train import train
from workspace.errors import Refused
from workspace.progress import Progress

HALVINGS = 3


class Point(Struct):
    recordings: int
    labelled: int
    """The clips or segments of those recordings that it trained on."""
    score: Estimate


class LearningCurve(Struct):
    figure: str
    points: list[Point]
    doubling: Estimate
    """How the figure changed each time that the labels doubled, from a line through the points."""


class _Row(Struct):
    recording: str


def learning_curve(
    run: Path, release: Path, settings: dict[str, Any], scratch: Path, progress: Progress
) -> LearningCurve:
    """Trains again on a half, a quarter and an eighth of the labelled recordings, each within the last.

    `settings` are those that the run was asked for. The parts of the release are written under `scratch`.
    """
    scratch.mkdir(parents=True, exist_ok=True)
    record, board = read_run(run), board_of(str(run))
    owners = [row.recording for row in layout.read_table(release, board.source, "train", _Row)]
    recordings = Random(record.seed).sample(sorted(set(owners)), len(set(owners)))
    scorer = scorer_for(board, release, "validation")
    name, whole = next(iter(evaluate(str(run), scorer, progress).figures.items()))
    measured = {len(recordings): whole}
    for size in sorted({len(recordings) >> halving for halving in range(1, HALVINGS + 1)} - {0}):
        progress.log(f"Training on {size:,} of {len(recordings):,} recordings.")
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            part, out = write_part(release, recordings[:size], Path(folder, "release")), Path(folder, "run")
            try:
                train(
                    record.model,
                    part,
                    out,
                    level=record.level,
                    preset=record.preset,
                    seed=record.seed,
                    settings=settings,
                    progress=progress,
                )
            except Refused as refusal:
                progress.log(f"That part was left out. {refusal}")
                continue
            measured[size] = evaluate(str(out), scorer, progress).figures[name]
    if len(measured) < 2:
        raise Refused("A learning curve needs more labelled recordings in the train split.")
    sizes = sorted(measured)
    counts = [sum(map(set(recordings[:size]).__contains__, owners)) for size in sizes]
    figures = [measured[size] for size in sizes]
    points = list(map(Point, sizes, counts, (figure.estimate for figure in figures)))
    return LearningCurve(name, points, _slope(counts, figures).estimate)


def _slope(counts: list[int], figures: list[Figure]) -> Figure:
    """The figures share their resamples, so each resample gives a line of its own."""
    if any(figure.value is None for figure in figures):
        return Figure(None, reason=figures[0].reason)
    table = np.array([[figure.value, *figure.resampled] for figure in figures], float)
    value, *resampled = np.polyfit(list(map(math.log2, counts)), table, 1)[0].tolist()
    return Figure(value, resampled, figures[0].items)


def write_part(release: Path, training: Container[str], out: Path) -> Path:
    """The release's tables, with only those recordings in its train split and none in its test split."""
    manifest, files = layout.read_manifest(release), {}
    for table in layout.row_counts(manifest):
        (out / table).mkdir(parents=True)
        owner = "id" if table == "recordings" else "recording"
        for split in SPLITS:
            name = layout.table_file(table, split)
            read = () if split == "test" else layout.read_table(release, table, split, dict[str, Any])
            rows = [row for row in read if split == "validation" or row[owner] in training]
            (out / name).write_bytes(msgspec.json.Encoder().encode_lines(rows))
            files[name] = msgspec.structs.replace(layout.listing_of(out / name), rows=len(rows))
    layout.write_manifest(out, msgspec.structs.replace(manifest, files=files))
    return out
