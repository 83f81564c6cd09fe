"""Podcasting 2.0's JSON transcripts."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance, DraftWord, Name
from corpus.readers.source import Source


class Segment(Struct, rename="camel"):
    body: str
    start_time: float | None = None
    end_time: float | None = None
    speaker: Name = None


class Episode(Struct):
    segments: list[Segment]


def recognises(source: Source) -> bool:
    return "utterances" not in source.fields and "body" in source.fields_in("segments")


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    segments = source.json_as(Episode).segments
    # Some hosts name the speaker only when it changes.
    speaker = None
    for segment in segments:
        segment.speaker = speaker = speaker if segment.speaker is None else segment.speaker
    fragments = []
    # The lines of one caption can be segments that share its times.
    for (start, end, speaker), same in groupby(segments, lambda it: (it.start_time, it.end_time, it.speaker)):
        text = "\n".join(segment.body for segment in same)
        words = [DraftWord(text, start, end)] if source.language.count_words(text) == 1 else None
        fragments.append(DraftUtterance(start=start, end=end, speaker=speaker, text=text, words=words))
    yield None, Draft(utterances=fragments)
