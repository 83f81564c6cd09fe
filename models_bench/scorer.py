"""What scoring asks of a task. `score.py` does the rest, the same way for each."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

from corpus.transcript import Split
from models_bench.metrics.means import Figure
from models_bench.run_folder import Level
from workspace.progress import Progress

Answer = TypeVar("Answer")


class Scores(Struct, kw_only=True, tag_field="task"):
    system: str
    split: Split
    missing_predictions: int
    """What a predictions file has no row for. Each counts as wrong."""


class Mark(Struct, omit_defaults=True):
    """A phrase, a stretch of text, a picked utterance or a segment's start, from either side."""

    matched: bool
    """Whether the other side has it too."""
    text: str = ""
    utterance: int | None = None
    """Its position in the recording. A phrase has none."""
    absent: bool = False
    """For a phrase: the segment does not say it."""


class Outcome(Struct, kw_only=True):
    """How a system did on one clip, segment or recording."""

    recording: str
    first: int
    last: int
    figure: float
    """The headline figure, for this alone."""
    reference: list[Mark]
    predicted: list[Mark]


class Result(Struct):
    scores: Scores
    figures: dict[str, Figure]
    """Those that a comparison shows, the headline first."""
    outcomes: list[Outcome]


class Scorer(ABC, Generic[Answer]):
    """One split of a release, read once for any number of systems."""

    noun: ClassVar[str]
    """What gets one answer: a clip, a segment or a recording."""
    headline: ClassVar[str]
    lower_is_better: ClassVar[bool] = False
    needs: ClassVar[str]
    """What a split must have to be scored."""

    def __init__(self, release: Path, level: Level | None, split: Split) -> None:
        self.release, self.split = release, split
        self.level: Level = level or "paragraphs"
        self.lacks = f"{self.needs} among its {level}" if level else self.needs

    @property
    @abstractmethod
    def recordings(self) -> list[str]:
        """The recording of each item that is scored."""

    @abstractmethod
    def ask(self, system: str, progress: Progress) -> Sequence[Answer]:
        """A baseline's or a run's answer for each item. Only `oracle` is shown a label."""

    @abstractmethod
    def read(self, file: Path) -> Sequence[Answer | None]:
        """A file's answer for each item. Rows for other items are passed over."""

    @abstractmethod
    def measure(self, system: str, answers: Sequence[Answer | None]) -> Result: ...
