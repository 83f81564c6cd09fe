"""Finds the extractor or the segmenter that a baseline's name or a run's folder stands for."""

from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from models_bench.keyphrase.passages import Extractor
from models_bench.registry import BASELINES, trainable
from models_bench.run_folder import read_run


def load_extractor(system: str) -> Extractor:
    """`system` is `tfidf`, `yake` or a run's folder."""
    if system in BASELINES["keyphrases"]:
        return cast(Extractor, resolve_name(BASELINES["keyphrases"][system].function))
    load = resolve_name(f"{trainable(read_run(Path(system)).model).package}.extractor:load")
    return cast(Extractor, load(Path(system)))
