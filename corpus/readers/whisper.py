"""The JSON of OpenAI's Whisper, faster-whisper, whisperX and whisper-timestamped."""

from collections.abc import Iterator

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance, DraftWord, Name
from corpus.readers.source import Source, shaped

# A bundle, Podcasting 2.0 and AssemblyAI may have segments too, and each has one of these beside them.
NOT_WHISPERS = {"utterances", "version", "confidence"}


class TimedWord(Struct):
    word: str | None = None
    text: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: Name = None


class Segment(Struct):
    text: str
    start: float | None = None
    end: float | None = None
    speaker: Name = None
    words: list[TimedWord] | None = None


class Result(Struct):
    segments: list[Segment]
    language: str | None = None
    duration: float | None = None
    words: list[TimedWord] | None = None
    """OpenAI's API gives the words here, and not in their segments."""


def recognises(source: Source) -> bool:
    return ("segments" in source.fields and source.fields.isdisjoint(NOT_WHISPERS)) or _is_bare_segments(
        source
    )


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    if _is_bare_segments(source):
        result = Result([shaped(value, Segment, line) for line, value in source.json])
    else:
        result = shaped(source.only_json_value(), Result, None)
    _hand_out_words(result)
    fragments = [_fragment(segment) for segment in result.segments]
    yield None, Draft(language=result.language, duration=result.duration, utterances=fragments)


def _is_bare_segments(source: Source) -> bool:
    """faster-whisper is a library, and scripts often save just its list of segments."""
    if "utterances" in source.fields or not source.fields >= {"start", "end", "text"}:
        return False
    # Other programs' lists have the same three fields, in whole milliseconds.
    return "seek" in source.fields or isinstance(source.json[0][1]["end"], float)


def _hand_out_words(result: Result) -> None:
    if not result.words or any(segment.words for segment in result.segments):
        return
    waiting = result.words[::-1]
    for segment in result.segments:
        segment.words = []
        while waiting and (waiting[-1].start or 0) < (segment.end or 0):
            segment.words.append(waiting.pop())


def _fragment(segment: Segment) -> DraftUtterance:
    # whisper-timestamped marks a hesitation as "[*]", which the text does not have.
    words = [word for word in segment.words or () if word.text != "[*]"]
    speakers = [segment.speaker, *(word.speaker for word in words)]
    return DraftUtterance(
        start=segment.start,
        end=segment.end,
        speaker=next((speaker for speaker in speakers if speaker is not None), None),
        text=segment.text,
        words=[DraftWord(word.word or word.text or "", word.start, word.end) for word in words],
    )
