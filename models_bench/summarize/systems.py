"""Finds the summarizer that a baseline's name or a run's folder stands for."""

from pathlib import Path
from typing import cast

from models_bench.summarize.clips import Summarizer
from models_bench.systems import Board, find_run, load_baseline, run_loader
from workspace.progress import Progress


def load_summarizer(system: str, languages: set[str], progress: Progress) -> Summarizer:
    if run := find_run(system):
        load = run_loader(run, "summaries", "summarizer")
        return cast(Summarizer, load(run, Path(system), languages, progress))
    return cast(Summarizer, load_baseline(system, Board("summaries"), None))
