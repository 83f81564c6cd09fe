"""Finds the summarizer that a baseline's name or a run's folder stands for."""

from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from models_bench.registry import BASELINES, TRAINABLE, require_installed, trainable
from models_bench.run_folder import RunRecord, read_run
from models_bench.summarize.clips import Summarizer
from workspace.errors import Refused
from workspace.progress import Progress


def find_run(system: str) -> RunRecord | None:
    """The run in the folder `system`, or None for a baseline, whose name wins over a folder's."""
    if system in BASELINES["summaries"]:
        return None
    if Path(system).exists():
        return read_run(Path(system))
    if system in TRAINABLE:
        raise Refused(f"{system} must be trained first: run `earmark train`, then name the run's folder.")
    raise Refused(
        f"{system} is not a baseline ({', '.join(BASELINES['summaries'])}), and no such folder or file exists."
    )


def load_summarizer(system: str, languages: set[str], progress: Progress) -> Summarizer:
    if run := find_run(system):
        require_installed(run.model)
        load = resolve_name(f"{trainable(run.model).package}.summarizer:load")
        return cast(Summarizer, load(run, Path(system), languages, progress))
    return cast(Summarizer, resolve_name(BASELINES["summaries"][system].function))
