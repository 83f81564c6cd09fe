"""Runs the summarizer that a baseline's name or a run's folder stands for."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from models_bench.summarize.clips import Abstractive, Clip, Summarizer, Summary
from models_bench.systems import Board, find_run, load_baseline, run_loader
from workspace.errors import Refused
from workspace.progress import Progress


def summarize(system: str, clips: Sequence[Clip], progress: Progress) -> list[Summary]:
    summarizer = _load(system, {clip.language for clip in clips}, progress)
    if isinstance(summarizer, Abstractive):
        return list(summarizer.write(clips, progress))
    summaries: list[Summary] = []
    for clip in clips:
        summaries.append(summarizer(clip))
        progress.advance("Summarizing", len(summaries), len(clips))
    return summaries


def load_summarizer(system: str, languages: set[str], progress: Progress) -> Summarizer:
    """For a caller that needs picks."""
    summarizer = _load(system, languages, progress)
    if isinstance(summarizer, Abstractive):
        raise Refused(f"{system} writes abstracts and picks no utterances; name one that does.")
    return summarizer


def _load(system: str, languages: set[str], progress: Progress) -> Summarizer | Abstractive:
    if run := find_run(system):
        load = run_loader(run, "summaries", "summarizer")
        return cast(Summarizer | Abstractive, load(run, Path(system), languages, progress))
    return cast(Summarizer | Abstractive, load_baseline(system, Board("summaries"), None))
