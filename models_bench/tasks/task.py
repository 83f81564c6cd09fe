"""What the bench needs to know of a task: how its systems predict, and how they are scored and shown."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple, cast

from msgspec import Struct

from annotation.agreement.estimate import Estimate
from corpus.media_types import media_type
from corpus.readers import read_file
from corpus.recognition import DEFAULT_RECOGNISER, require_recognisers
from corpus.transcript import Transcript
from models_bench.registry import TASKS, Task
from models_bench.run_folder import Level, RunRecord
from models_bench.scorer import Scorer, Scores
from workspace.progress import Progress


class Asked(Struct, kw_only=True):
    """One call of `predict`. A task passes over the options that are not its own."""

    system: str
    run: RunRecord | None
    file: Path
    language: str | None
    level: Level | None
    segmenter: str | None
    utterances: int
    clip_seconds: int | None
    transcript_alone: bool
    recogniser: str | None
    preset: str
    settings: dict[str, Any]
    progress: Progress

    def transcripts(self) -> list[Transcript]:
        """Audio or video is transcribed first."""
        if self.recogniser or media_type(self.file.name):
            return [self.heard_by(self.recogniser or DEFAULT_RECOGNISER)]
        return list(read_file(self.file, language=self.language or "en"))

    def heard_by(self, recogniser: str) -> Transcript:
        require_recognisers()
        from models_bench.speech.transcription import transcribe_file

        return transcribe_file(self.file, recogniser, self.language, self.progress)


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


Report = tuple[str, list[str | Table]]
"""For a terminal: what was scored, such as "3 clips", and the lines that follow."""


class Scoring(Struct, kw_only=True):
    scorer: type[Scorer[Any]]
    scores: type[Scores]
    describe: Callable[[Any], Report]
    template: str
    """The leaderboard's table, which is given `entries`."""
    row_fields: tuple[str, ...]
    """What a row of predictions holds beside `recording`, for the form that takes a file."""
    errors: Literal["transcript", "lanes", "wording", "aligned"]
    """The error browser marks the transcript, draws the boundaries, or pairs two texts, aligned or not."""


class Definition(Struct):
    predict: Callable[[Asked], Iterable[Struct]]
    scoring: Scoring | None = None
    """None for a task that has nothing to be scored against."""


def definition(task: Task) -> Definition:
    return cast(Definition, resolve_name(f"models_bench.tasks.{task}:TASK"))


def scorings() -> dict[Task, Scoring]:
    return {task: scoring for task in TASKS if (scoring := definition(task).scoring)}


def percent(figure: Estimate, sign: str = "") -> str:
    if figure.value is None:
        return "none"
    if figure.low is None or figure.high is None:
        return f"{100 * figure.value:{sign}.1f}"
    value, low, high = (f"{100 * share:{sign}.1f}" for share in (figure.value, figure.low, figure.high))
    return f"{value} ({low}{' to ' if sign else '–'}{high})"
