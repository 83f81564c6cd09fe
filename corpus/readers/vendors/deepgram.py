"""Deepgram. Its utterances and paragraphs repeat the channels' words."""

from collections.abc import Iterator

from msgspec import Struct, field

from corpus.readers.draft import Draft, Name
from corpus.readers.source import Source
from corpus.readers.words import Spoken, from_words


class TimedWord(Struct):
    word: str = ""
    punctuated_word: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: Name = None


class Alternative(Struct):
    transcript: str | None = None
    words: list[TimedWord] | None = None


class Channel(Struct):
    alternatives: list[Alternative]
    detected_language: str | None = None


class Results(Struct):
    channels: list[Channel]
    utterances: list[TimedWord] | None = None


class Metadata(Struct):
    duration: float | None = None


class Response(Struct):
    results: Results
    metadata: Metadata = field(default_factory=Metadata)


def recognises(source: Source) -> bool:
    return "channels" in source.fields_in("results")


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    response = source.json_as(Response)
    channels = response.results.channels
    words = [
        Spoken(word.punctuated_word or word.word, word.start, word.end, word.speaker, number)
        for number, channel in enumerate(channels)
        for best in channel.alternatives[:1]
        for word in best.words or map(TimedWord, (best.transcript or "").split())
    ]
    stated = next((channel.detected_language for channel in channels), None)
    cuts = [utterance.start for utterance in response.results.utterances or ()]
    draft = from_words(words, source, stated=stated, cuts=cuts)
    draft.duration = response.metadata.duration
    yield None, draft
