"""What the queue, ingest, agreement and releases ask of a kind of task."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct, structs

from annotation.hierarchies.levels import Levels
from annotation.releases.format import ReleasedUtterance
from corpus.text.language import language
from corpus.text.phrases import PhraseFinder
from corpus.transcript import AnyAnnotation, Transcript, Utterance, cut_into_clips

LabelShape = TypeVar("LabelShape", bound=Struct)
RulesShape = TypeVar("RulesShape", bound=Struct)


class NoRules(Struct, forbid_unknown_fields=True):
    pass


class Candidate(NamedTuple):
    system: int
    """Its position in the study. A judge must never be sent it."""
    text: str


@dataclass
class Material:
    """What one label is about."""

    utterances: list[Utterance]
    language: str
    start_ms: int = 0
    starts: tuple[int, ...] = ()
    """For a kind that follows another: the only utterances at which its segments may start."""
    summaries: tuple[Candidate, ...] = ()
    """For Best-Worst Scaling, in the order in which this judge sees them."""
    levels: Levels | None = None
    """For ratings."""

    @cached_property
    def finder(self) -> PhraseFinder:
        return PhraseFinder([utterance.text for utterance in self.utterances], language(self.language))


@dataclass
class Importing:
    """One recording on its way in. It may have an annotation for each clip, so it is cut only once."""

    transcript: Transcript
    clip_seconds: int

    @cached_property
    def clips(self) -> dict[int, list[Utterance]]:
        return cut_into_clips(self.transcript.utterances, self.clip_seconds)

    @cached_property
    def whole(self) -> Material:
        return Material(self.transcript.utterances, self.transcript.language)


class Finding(Struct):
    """A rule that a label breaks."""

    rule: str
    level: Literal["block", "warn"]
    segment: int
    phrase: str | None
    message: str


class Shown(NamedTuple):
    """A label as it reads beside others of its task."""

    text: str
    """What it says of the whole task."""
    marks: dict[int, str]
    """What it says of single utterances, by position."""


class Measured(NamedTuple):
    """A stored label, as agreement sees it."""

    recording: str
    clip_id: int | None
    annotator: str
    figures: Any
    suggestion_shown: bool = False
    """Such a label counts in statistics, but not in agreement."""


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
    basis: Any
    """The label that it builds on, for a kind that follows another."""
    clip_id: int | None
    figures: Any
    """Of the label as its author submitted it. None where there is no such version."""
    guidelines: tuple[int, int] | None
    """Its queue's id and the version that its author saw. None for an imported or an adjudicated label."""
    adjudicated: bool = False
    suggestion_shown: bool = False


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

    @cached_property
    def finder(self) -> PhraseFinder:
        return PhraseFinder([utterance.text for utterance in self.utterances], language(self.language))


def as_spoken(utterance: Utterance) -> str:
    return f"{utterance.speaker}: {utterance.text}" if utterance.speaker else utterance.text


class Kind(ABC, Generic[LabelShape, RulesShape]):
    name: str
    title: str
    description: str
    judges = False
    """Whether its labels are opinions of models' summaries. Any other kind is a `DatasetKind`."""
    whole_recording = False
    """Whether a task is a recording, and so hours of work, rather than a clip."""
    follows: str | None = None
    """The kind whose label a task builds on, and waits for."""
    lease_minutes: int
    overlap: int | None = 1
    """For a queue that gives none. None is everyone in the pool."""
    sample = 1.0
    """The share of tasks that get that overlap."""
    has_right_answer = False
    """Whether its labels can be gold or be adjudicated. Such a kind has a `score`."""
    label_shape: type[LabelShape]
    rules_shape: type[RulesShape]

    def starting_guidelines(self) -> str:
        return files("annotation.kinds").joinpath(f"{self.name}.md").read_text("utf-8")

    @abstractmethod
    def check(self, label: LabelShape, material: Material, rules: RulesShape) -> LabelShape:
        """The label as it will be stored, or `Refused` naming the field."""

    def findings(self, label: LabelShape, material: Material, rules: RulesShape) -> list[Finding]:
        """The rules that unfinished work breaks, where the browser cannot tell by itself."""
        return []

    def suggested(self, label: LabelShape, material: Material, rules: RulesShape) -> LabelShape:
        """What to offer an annotator, given all that a model proposes, best first."""
        return label

    def phrases(self, label: LabelShape) -> list[str]:
        return []

    def starts(self, label: LabelShape) -> tuple[int, ...]:
        """All that a kind which follows this one may be shown of the label."""
        return ()

    def echoes(self, label: LabelShape, basis: Any, code: str, rules: RulesShape) -> set[str]:
        """The label's phrases that repeat its basis. They are never for its author's eyes."""
        return set()

    def shown(self, label: LabelShape, material: Material) -> Shown:
        fields = structs.asdict(label).items()
        return Shown(
            "\n".join(f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in fields), {}
        )

    def score(self, figures: Any, answer: Any) -> float:
        """How close a label is to the known answer, from 0 to 1. Both are given by their stored figures."""
        raise NotImplementedError

    @abstractmethod
    def figures(self, label: LabelShape, material: Material) -> Struct:
        """What agreement or a study's results will need of this label."""


class DatasetKind(Kind[LabelShape, RulesShape]):
    """A kind whose labels are imported, exported, measured for agreement and released."""

    table: str
    report_shape: type[Struct]
    row_shape: type[Struct]
    """Of its table in a release."""
    csv_shape: type[Struct]

    @abstractmethod
    def imported(
        self, annotation: AnyAnnotation, importing: Importing
    ) -> Iterator[tuple[int | None, LabelShape, Material]]:
        """The labels in a file's annotation, each with the number of its clip."""

    def imported_basis(self, annotation: AnyAnnotation) -> Struct | None:
        """The label that a file says the annotation was made on."""
        return None

    @abstractmethod
    def exported(self, label: LabelShape, clip: int | None, clip_seconds: int, basis: Any) -> AnyAnnotation:
        """The annotation that `imported` turns back into this very label."""

    @abstractmethod
    def csv_rows(self, label: LabelShape, clip: int | None, utterances: list[Utterance]) -> Iterator[Struct]:
        """`utterances` are the whole recording's."""

    @abstractmethod
    def agreement(self, labels: Sequence[Measured], clips: dict[int, ClipFacts]) -> Struct:
        """`labels` are earliest first."""

    @abstractmethod
    def describe_agreement(self, report: Any) -> str:
        """For a terminal."""

    @abstractmethod
    def release_rows(self, releasing: Releasing, labels: Sequence[Accepted[LabelShape]]) -> Iterator[Struct]:
        """The reference comes first in `labels`, and the rest are earliest first."""
