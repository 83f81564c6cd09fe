"""A recording as a file gives it, before it is checked. These are the bundle's fields; times are seconds."""

from datetime import datetime

from msgspec import Struct

Name = str | int | float | None
"""Programs and spreadsheets write ids, groups and speakers as numbers too."""


class DraftWord(Struct, omit_defaults=True, gc=False):
    text: str
    start: float | None = None
    end: float | None = None


class DraftUtterance(Struct, kw_only=True, omit_defaults=True, gc=False):
    start: float | None = None
    end: float | None = None
    speaker: Name = None
    text: str
    words: list[DraftWord] | None = None
    estimated: bool | None = None


class DraftSentence(Struct, omit_defaults=True):
    text: str
    utterances: list[int] | None = None
    clip: int | None = None


class DraftSegment(Struct, omit_defaults=True):
    first: int
    keyphrases: list[str] | None = None
    off_topic: bool | None = None


class DraftAnnotation(Struct, omit_defaults=True):
    task: str
    annotator: Name = None
    submitted_at: datetime | None = None
    active_seconds: float | None = None
    model_made: bool | None = None
    suggestion_shown: bool | None = None
    status: str | None = None
    after_review: bool | None = None
    extract: list[int] | None = None
    abstract: str | list[str | DraftSentence] | None = None
    chitchat: bool | None = None
    clips: list[int] | None = None
    clip_seconds: int | None = None
    clips_only: bool | None = None
    segments: list[DraftSegment] | None = None
    paragraphs: list[DraftSegment] | None = None


class Draft(Struct, kw_only=True, omit_defaults=True):
    id: Name = None
    title: Name = None
    description: str | None = None
    group: Name = None
    split: str | None = None
    language: str | None = None
    source_url: str | None = None
    licence: str | None = None
    duration: float | None = None
    media: str | None = None
    clip_seconds: int | None = None
    transcribed_by: str | None = None
    utterances: list[DraftUtterance] | None = None
    recognised_by: str | None = None
    recognised: list[DraftUtterance] | None = None
    annotations: list[DraftAnnotation] | None = None


def from_ms(time: float | None) -> float | None:
    return None if time is None else time / 1000


def as_text(name: Name) -> str:
    if isinstance(name, float) and name.is_integer():
        name = int(name)
    return "" if name is None else str(name).strip()
