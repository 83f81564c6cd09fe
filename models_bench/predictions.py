"""The JSON lines that `predict` writes and `score` reads."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Protocol, TypeVar

import msgspec
from msgspec import Meta, Struct

from annotation.hierarchies.levels import Item
from models_bench.registry import TASKS, Task
from workspace.errors import Refused
from workspace.wording import listed

Position = Annotated[int, Meta(ge=0)]


class ClipPrediction(Struct, omit_defaults=True):
    recording: str
    clip: Position
    extract: list[Position] | None = None
    """`predict` writes these in time order."""
    ranking: list[Position] | None = None
    """The same positions, best first. Without it, `extract` is taken to be best first."""
    abstract: str | None = None
    """In place of `extract`, from a system that writes its own text."""

    def __post_init__(self) -> None:
        if self.extract is None:
            if self.abstract is None:
                raise ValueError("expected `extract` or `abstract`")
            return
        if len(set(self.extract)) < len(self.extract):
            raise ValueError("`extract` names an utterance twice")
        if self.ranking is not None and sorted(self.ranking) != sorted(self.extract):
            raise ValueError("`ranking` must hold the same positions as `extract`")

    @property
    def name(self) -> str:
        return f"clip {self.clip} of {self.recording}"


class SegmentPrediction(Struct, omit_defaults=True, kw_only=True):
    recording: str
    first: Position
    last: Position | None = None

    @property
    def name(self) -> str:
        return f"the segment at utterance {self.first} of {self.recording}"


class KeyphrasePrediction(SegmentPrediction, kw_only=True):
    keyphrases: list[str]
    """Best first."""


class TeaserPrediction(Struct):
    recording: str
    text: str

    @property
    def name(self) -> str:
        return f"the teaser of {self.recording}"


class TranscriptPrediction(Struct):
    recording: str
    transcript: str

    @property
    def name(self) -> str:
        return f"the transcript of {self.recording}"


class HierarchyPrediction(Struct):
    recording: str
    long: list[Item]
    medium: list[Item]
    short: list[Item]


class Named(Protocol):
    @property
    def name(self) -> str:
        """What the row is for. No two rows of a file may share it."""


Row = TypeVar("Row", bound=Named)
Shape = TypeVar("Shape")


def task_of_file(path: Path) -> Task:
    """What the first row predicts."""
    for number, fields in _lines(path, dict[str, Any]):
        for task, row in TASKS.items():
            if fields.keys() & row.fields:
                return task
        known = listed((f"`{field}`" for row in TASKS.values() for field in row.fields), last="or")
        raise Refused(f"{path}, line {number}: expected {known}.")
    raise Refused(f"{path} holds no predictions.")


def read_rows(path: Path, shape: type[Row]) -> Iterator[tuple[str, Row]]:
    """Each row, after the words that say where it is. A row that repeats another is refused."""
    first_lines: dict[str, int] = {}
    for number, row in _lines(path, shape):
        where = f"{path}, line {number}"
        if first_lines.setdefault(row.name, number) != number:
            raise Refused(f"{where}: {row.name} is already on line {first_lines[row.name]}.")
        yield where, row


def _lines(path: Path, shape: type[Shape]) -> Iterator[tuple[int, Shape]]:
    decoder = msgspec.json.Decoder(shape)
    with path.open("rb") as file:
        for number, written in enumerate(file, start=1):
            if not (line := written.removeprefix(codecs.BOM_UTF8).strip()):
                continue
            try:
                yield number, decoder.decode(line)
            except msgspec.ValidationError as error:
                raise Refused(f"{path}, line {number}: {error}.") from None
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                raise Refused(
                    f"{path}, line {number}: expected one JSON object on each line, in UTF-8."
                ) from None
