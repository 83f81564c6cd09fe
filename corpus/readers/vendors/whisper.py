"""The JSON of OpenAI's Whisper, faster-whisper, whisperX, whisper-timestamped and transformers."""

from collections.abc import Iterator

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance, DraftWord, Name
from corpus.readers.source import Source
from corpus.readers.words import Spoken, aligned, from_words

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
    timestamp: tuple[float | None, float | None] | None = None
    """Where the transformers pipeline gives the start and end."""


class Result(Struct):
    segments: list[Segment] = []
    chunks: list[Segment] = []
    text: str | None = None
    language: str | None = None
    duration: float | None = None
    words: list[TimedWord] | None = None
    """OpenAI's API gives the words here, and not in their segments."""


def recognises(source: Source) -> bool:
    if source.fields.isdisjoint(NOT_WHISPERS) and not source.fields.isdisjoint({"segments", "chunks"}):
        return True
    return (
        "text" in source.fields_in("segments")
        or _is_bare_segments(source)
        or "word" in source.fields_in("words")
    )


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    result = Result(source.json_list(Segment)) if _is_bare_segments(source) else source.json_as(Result)
    if result.words and not result.segments:
        words = aligned(result.text or "", [_word(word) for word in result.words])
        spoken = (Spoken(word.text, word.start, word.end) for word in words)
        yield None, from_words(spoken, source, stated=result.language)
        return
    _hand_out_words(result)
    fragments = [_fragment(segment) for segment in result.segments or result.chunks]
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
    start, end = segment.timestamp or (segment.start, segment.end)
    return DraftUtterance(
        start=start,
        end=end,
        speaker=next((speaker for speaker in speakers if speaker is not None), None),
        text=segment.text,
        words=[_word(word) for word in words],
    )


def _word(word: TimedWord) -> DraftWord:
    return DraftWord(word.word or word.text or "", word.start, word.end)
