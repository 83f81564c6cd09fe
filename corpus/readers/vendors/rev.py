"""Rev AI. Spaces and punctuation are elements of their own, with no times."""

from collections.abc import Iterator

from msgspec import Struct

from corpus.readers.draft import Draft, Name
from corpus.readers.source import Source
from corpus.readers.words import Spoken, from_words


class Element(Struct):
    value: str
    type: str = "text"
    ts: float | None = None
    end_ts: float | None = None


class SpeakerInfo(Struct):
    display_name: str | None = None


class Monologue(Struct):
    elements: list[Element]
    speaker: Name = None
    speaker_name: str | None = None
    speaker_info: SpeakerInfo | None = None


class Result(Struct):
    monologues: list[Monologue]


def recognises(source: Source) -> bool:
    return "monologues" in source.fields


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    monologues = [list(_words(monologue)) for monologue in source.json_as(Result).monologues]
    cuts = [words[0].start for words in monologues if words]
    yield None, from_words((word for words in monologues for word in words), source, cuts=cuts)


def _words(monologue: Monologue) -> Iterator[Spoken]:
    named = monologue.speaker_info and monologue.speaker_info.display_name
    speaker = named or monologue.speaker_name or monologue.speaker
    # Streamed results and some scripts leave the spaces out.
    has_spaces = any(element.value.isspace() for element in monologue.elements)
    apart = True
    for element in monologue.elements:
        attached = not (apart or element.value[:1].isspace()) and (has_spaces or element.type == "punct")
        yield Spoken(element.value.strip(), element.ts, element.end_ts, speaker, attached=attached)
        apart = element.value[-1:].isspace()
