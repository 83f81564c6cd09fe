"""YouTube's json3 captions, and the list that youtube-transcript-api returns."""

import html
from collections.abc import Iterator

from msgspec import Struct

from corpus.readers.captions import cue_fragments
from corpus.readers.cues import Cue, stamp
from corpus.readers.draft import Draft
from corpus.readers.source import Source


class Seg(Struct, rename="camel"):
    utf8: str = ""
    t_offset_ms: float | None = None


class Event(Struct, rename="camel"):
    t_start_ms: float = 0
    d_duration_ms: float = float("nan")
    segs: list[Seg] | None = None


class Captions(Struct):
    events: list[Event]


class Snippet(Struct):
    text: str
    start: float
    duration: float = float("nan")


class Fetched(Struct):
    snippets: list[Snippet]
    language_code: str | None = None


def recognises_json3(source: Source) -> bool:
    return "utterances" not in source.fields and not source.fields.isdisjoint({"events", "tStartMs"})


def read_json3(source: Source) -> Iterator[tuple[None, Draft]]:
    events = source.json_as(Captions).events if "events" in source.fields else source.json_list(Event)
    cues = []
    for event in events:
        # A window that shows no text is an event too, and so is the line break that scrolls the captions.
        text = "".join(
            (stamp((event.t_start_ms + seg.t_offset_ms) / 1000) if seg.t_offset_ms else "")
            + html.escape(seg.utf8, quote=False)
            for seg in event.segs or ()
        )
        start = event.t_start_ms / 1000
        cues.append(Cue(start, start + event.d_duration_ms / 1000, text.split("\n")))
    yield None, Draft(utterances=cue_fragments(cues))


def recognises_snippets(source: Source) -> bool:
    fields = source.fields
    return "snippets" in fields or (fields >= {"text", "start", "duration"} and "end" not in fields)


def read_snippets(source: Source) -> Iterator[tuple[None, Draft]]:
    fetched = source.json_as(Fetched) if "snippets" in source.fields else Fetched(source.json_list(Snippet))
    cues = [Cue(each.start, each.start + each.duration, each.text.split("\n")) for each in fetched.snippets]
    yield None, Draft(language=fetched.language_code, utterances=cue_fragments(cues))
