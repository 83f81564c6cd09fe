"""The JSON of whisper.cpp, whose times are milliseconds and whose tokens are parts of words."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from corpus.readers.draft import Draft, DraftUtterance, DraftWord, Name
from corpus.readers.source import Source

SPECIAL_TOKEN = re.compile(r"\[_\w+\]|<\|.+\|>")


class Offsets(Struct):
    start: float = field(name="from")
    end: float = field(name="to")


class Token(Struct):
    text: str
    offsets: Offsets | None = None


class Segment(Token):
    speaker: Name = None
    tokens: list[Token] | None = None


class Settings(Struct):
    language: str | None = None
    translate: bool = False


class Output(Struct):
    transcription: list[Segment]
    params: Settings = field(default_factory=Settings)
    result: Settings = field(default_factory=Settings)


def recognises(source: Source) -> bool:
    return "transcription" in source.fields and "utterances" not in source.fields


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    output = source.json_as(Output)
    fragments = []
    for segment in output.transcription:
        start, end = _seconds(segment)
        tokens = [token for token in segment.tokens or () if not SPECIAL_TOKEN.fullmatch(token.text)]
        words = [DraftWord(token.text, *_seconds(token)) for token in tokens]
        fragments.append(
            DraftUtterance(start=start, end=end, speaker=segment.speaker, text=segment.text, words=words)
        )
    yield (
        None,
        Draft(language="en" if output.params.translate else output.result.language, utterances=fragments),
    )


def _seconds(token: Token) -> tuple[float | None, float | None]:
    return (token.offsets.start / 1000, token.offsets.end / 1000) if token.offsets else (None, None)
