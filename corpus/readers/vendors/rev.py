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
    between = " "
    for element in [*monologue.elements, Element("")]:
        if element.type == "punct":
            between += element.value
            continue
        # Marks before the first space close a word, and those after the last one open the next.
        closing, *apart = between.split(" ")
        opening = apart.pop() if apart else ""
        if closing:
            yield Spoken(closing, attached=True)
        yield from (Spoken(mark, speaker=speaker) for mark in apart if mark)
        if opening or element.value:
            yield Spoken(opening + element.value.strip(), element.ts, element.end_ts, speaker)
        between = ""
