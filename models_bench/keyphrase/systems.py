"""Finds the extractor or the segmenter that a baseline's name or a run's folder stands for."""

from pathlib import Path
from typing import cast

from models_bench.keyphrase.passages import Extractor
from models_bench.keyphrase.recordings import Segmenter
from models_bench.run_folder import Level
from models_bench.systems import Board, find_run, load_baseline, run_loader


def load_extractor(system: str, level: Level = "paragraphs", release: Path | None = None) -> Extractor:
    """`level` and `release` are for `commonest`, which counts the phrases of the train split."""
    if run := find_run(system):
        return cast(Extractor, run_loader(run, "keyphrases", "extractor")(Path(system)))
    return cast(Extractor, load_baseline(system, Board("keyphrases", level), release))


def load_segmenter(system: str, level: Level, release: Path | None = None) -> Segmenter:
    if run := find_run(system):
        return cast(Segmenter, run_loader(run, "boundaries", "boundaries")(Path(system)))
    return cast(Segmenter, load_baseline(system, Board("boundaries", level), release))
