"""What the queue, ingest, agreement and releases ask of a kind of task."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from annotation.releases.format import ReleasedUtterance
from corpus.transcript import AnyAnnotation, Transcript, Utterance

LabelShape = TypeVar("LabelShape", bound=Struct)
RulesShape = TypeVar("RulesShape", bound=Struct)


class Material(NamedTuple):
    """What one label is about."""

    utterances: list[Utterance]
    language: str
    start_ms: int


class Measured(NamedTuple):
    """A stored label, as agreement sees it."""

    recording: str
    clip_id: int | None
    annotator: str
    figures: Any


class ClipFacts(NamedTuple):
    number: int
    duration_ms: int
    utterance_count: int
    word_count: int
    speech_ms: int


class Accepted(NamedTuple, Generic[LabelShape]):
    """A stored label, as a release sees it."""

    clip: int | None
    pseudonym: str
    model_made: bool
    label: LabelShape


class ReleasedClip(NamedTuple):
    start: float
    end: float
    utterances: list[ReleasedUtterance]


@dataclass
class Releasing:
    """One recording on its way into a release."""

    recording: str
    language: str
    utterances: list[ReleasedUtterance]
    selected: dict[int, ReleasedClip]
    keep_chitchat: bool
    left_out: Counter[tuple[str, str]]
    """Counts by what was left out and why."""
    chitchat_clips: list[int]


class Kind(ABC, Generic[LabelShape, RulesShape]):
    name: str
    title: str
    table: str
    lease_minutes: int
    label_shape: type[LabelShape]
    rules_shape: type[RulesShape]
    report_shape: type[Struct]

    def starting_guidelines(self) -> str:
        return files("annotation.kinds").joinpath(f"{self.name}.md").read_text("utf-8")

    @abstractmethod
    def check(self, label: LabelShape, material: Material, rules: RulesShape) -> LabelShape:
        """The label as it will be stored, or `Refused` naming the field."""

    @abstractmethod
    def figures(self, label: LabelShape, material: Material) -> Struct:
        """What `agreement` will need of this label."""

    @abstractmethod
    def imported(
        self, annotation: AnyAnnotation, transcript: Transcript, clip_seconds: int
    ) -> Iterator[tuple[int | None, LabelShape, Material]]:
        """The labels in a file's annotation, each with the number of its clip."""

    @abstractmethod
    def agreement(self, labels: Sequence[Measured], clips: dict[int, ClipFacts]) -> Struct:
        """`labels` are earliest first."""

    @abstractmethod
    def describe_agreement(self, report: Any) -> str:
        """For a terminal."""

    @abstractmethod
    def release_rows(self, releasing: Releasing, labels: Sequence[Accepted[LabelShape]]) -> Iterator[Struct]:
        """`labels` are earliest first."""
