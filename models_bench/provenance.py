"""What every finished run records about where it came from."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from annotation.releases.format import read_manifest, read_table
from corpus.transcript import Split
from models_bench.registry import MODELS_EXTRA
from models_bench.run_folder import RunPlan, RunRecord, SeenRecording


def run_record(
    plan: RunPlan,
    release: Path,
    *,
    trained_on: Iterable[str],
    tuned_on: Iterable[str],
    device: str,
    steps: int,
    seconds: float,
    findings: dict[str, Any],
    notes: Iterable[str] = (),
    base_model: str | None = None,
    base_model_revision: str | None = None,
    packages: Iterable[str] = (),
) -> RunRecord:
    """`trained_on` holds recording ids of the train split, and `tuned_on` of validation. They may repeat.

    `packages` names those that the model needs beside PyTorch and Transformers.
    """
    return RunRecord(
        **asdict(plan),
        clip_seconds=read_manifest(release).clip_seconds,
        packages={package: version(package) for package in ("earmark", *MODELS_EXTRA, *packages)},
        base_model=base_model,
        base_model_revision=base_model_revision,
        device=device,
        steps=steps,
        seconds=round(seconds, 1),
        trained_on=_seen(release, "train", trained_on),
        tuned_on=_seen(release, "validation", tuned_on),
        findings=findings,
        notes=list(notes),
    )


def _seen(release: Path, split: Split, ids: Iterable[str]) -> list[SeenRecording]:
    in_split = {row.id: row for row in read_table(release, "recordings", split, SeenRecording)}
    return [in_split[recording] for recording in dict.fromkeys(ids)]
