"""The files of a run folder, and how to read them without torch. docs/models.md describes them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Struct

from annotation.releases.format import RecordingRow
from workspace.errors import Refused

FORMAT_VERSION = 1

Level = Literal["paragraphs", "chapters"]
LEVELS: tuple[Level, ...] = get_args(Level)

PLAN = "plan.json"
RECORD = "run.json"
CURVE = "curve.jsonl"
WEIGHTS = "weights.safetensors"
MODEL = "model"
"""A folder for whatever else a finished run needs, such as a vocabulary."""
LOCK = "train.lock"
UNFINISHED = "unfinished"
"""A folder for the checkpoint and whatever else only an unfinished run needs."""
FILES = {PLAN, RECORD, CURVE, WEIGHTS, MODEL, LOCK, UNFINISHED}


class RunPlan(Struct, kw_only=True):
    """What was asked for. Two runs with equal plans are the same run."""

    format_version: int
    model: str
    level: Level | None = None
    """None for a summarizer."""
    preset: str
    seed: int
    settings: dict[str, Any]
    """Every setting, the preset's included."""
    release_hash: str


class SeenRecording(Struct, frozen=True):
    id: str
    fingerprint: str


class RunRecord(RunPlan, kw_only=True):
    """A finished run: its plan and what came of it."""

    clip_seconds: int
    packages: dict[str, str]
    base_model: str | None
    """None for a model that is trained from scratch."""
    base_model_revision: str | None
    """The hub's commit. A local folder has none."""
    device: str
    steps: int
    seconds: float
    """Summed over every start, without the work that a kill lost."""
    trained_on: list[SeenRecording]
    tuned_on: list[SeenRecording]
    findings: dict[str, Any]
    """Numbers and text are shown by name, so name them in plain words: `truncated_training_passages`."""
    notes: list[str]
    """What a reader of the scores should know, in sentences."""


class CurvePoint(Struct):
    step: int
    loss: float
    measures: dict[str, float] = {}
    """The model's own figures for this step, such as the parts of the loss."""


Plan = TypeVar("Plan", bound=RunPlan)


def seen(recording: RecordingRow) -> SeenRecording:
    return SeenRecording(recording.id, recording.fingerprint)


def read_run(folder: Path) -> RunRecord:
    if (folder / RECORD).is_file():
        return _read(folder / RECORD, RunRecord)
    if (folder / PLAN).is_file():
        raise Refused(f"The run in {folder} has not finished: wait, or repeat its `earmark train` to resume.")
    raise Refused(f"{folder} is not a run folder: it has no {RECORD}.")


def read_plan(folder: Path) -> RunPlan | None:
    return _read(folder / PLAN, RunPlan) if (folder / PLAN).is_file() else None


def _read(path: Path, kind: type[Plan]) -> Plan:
    try:
        fields = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        if fields.get("format_version") != FORMAT_VERSION:
            raise Refused(f"{path.parent} has a run format that this version of Earmark does not know.")
        return msgspec.convert(fields, kind)
    except msgspec.DecodeError as error:
        raise Refused(f"{path} is damaged: {error}.") from None


def read_curve(folder: Path) -> list[CurvePoint]:
    """The steps taken so far. Safe to call while training runs, and empty before it starts."""
    try:
        written = (folder / CURVE).read_bytes()
    except FileNotFoundError:
        return []
    whole_lines = written[: written.rfind(b"\n") + 1]
    return msgspec.json.Decoder(CurvePoint).decode_lines(whole_lines)


def curve_lines(points: Iterable[CurvePoint]) -> bytes:
    return msgspec.json.Encoder().encode_lines(points)


def write_json(folder: Path, name: str, value: RunPlan) -> None:
    with replacing(folder, name) as path:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


@contextmanager
def replacing(folder: Path, name: str) -> Iterator[Path]:
    """Gives a path to write to, which then becomes `name` in one step, so a kill leaves no half of a file."""
    partial = folder / UNFINISHED / "partial"
    partial.parent.mkdir(exist_ok=True)
    yield partial
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    partial.replace(folder / name)
