from typing import Literal, get_args

from msgspec import Struct

Source = Literal["labels", "run", "longest"]
Preference = Literal["best", "labels", "run", "longest"]
PREFERENCES: tuple[Preference, ...] = get_args(Preference)


class PreviewLine(Struct, gc=False):
    index: int
    start_ms: int
    end_ms: int
    speaker: str
    text: str


class ClipPreview(Struct, kw_only=True):
    number: int
    start_ms: int
    end_ms: int
    source: Source | None
    """Null where the source that was asked for has nothing."""
    credit: str
    """The source in words."""
    chitchat: bool = False
    extract: list[PreviewLine]
    pace: list[int]
    """About how many words are said in each of the equal parts of the clip."""
    provisional: bool = False
    """The chosen run has yet to reach it."""


class PreviewChapter(Struct, kw_only=True):
    first: int
    start_ms: int
    end_ms: int
    keyphrases: list[str]
    off_topic: bool

    @property
    def title(self) -> str:
        return "Off-topic" if self.off_topic else ", ".join(self.keyphrases)


class Previews(Struct, kw_only=True):
    recording: int
    language: str
    duration_ms: int
    live: bool
    changing: bool
    """It is live, or a chosen run has yet to reach it, so ask again."""
    clips: list[ClipPreview] = []
    chapters: list[PreviewChapter] = []
    chapters_credit: str = ""
    latest: list[PreviewLine] = []
    """The last things said in a live recording's open clip."""
