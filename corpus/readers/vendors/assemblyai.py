"""AssemblyAI: a transcript, or its sentences or paragraphs. Times are milliseconds."""

from collections.abc import Iterator

from msgspec import Struct

from corpus.readers.draft import Draft, Name, from_ms
from corpus.readers.source import Source
from corpus.readers.words import Spoken, from_words


class TimedWord(Struct):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: Name = None
    channel: Name = None


class Passage(TimedWord):
    words: list[TimedWord] | None = None


class Result(Passage):
    utterances: list[Passage] | None = None
    sentences: list[Passage] | None = None
    paragraphs: list[Passage] | None = None
    language_code: str | None = None
    audio_duration: float | None = None


def recognises(source: Source) -> bool:
    fields = source.fields
    return not (
        fields.isdisjoint({"confidence", "audio_url", "audio_duration"})
        or fields.isdisjoint({"words", "sentences", "paragraphs", "acoustic_model"})
    )


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    result = source.json_as(Result)
    passages = result.utterances or result.sentences or result.paragraphs or []
    words = [
        Spoken(
            word.text or "",
            from_ms(word.start),
            from_ms(word.end),
            word.speaker or passage.speaker,
            word.channel or passage.channel,
        )
        for passage in (passages if all(each.words for each in passages) or not result.words else [])
        or [result]
        for word in passage.words or [passage]
    ]
    cuts = [from_ms(passage.start) for passage in passages]
    draft = from_words(words, source, stated=result.language_code, cuts=cuts)
    draft.duration = result.audio_duration
    yield None, draft
