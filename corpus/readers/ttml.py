"""TTML captions, in any of the namespaces that it has had."""

import html
import math
import re
from collections.abc import Iterator

from corpus.readers.captions import cue_fragments
from corpus.readers.cues import Cue, stamp
from corpus.readers.draft import Draft
from corpus.readers.faults import Fault, at_line, shortened
from corpus.readers.markup import Element, attributes, local_name, parse_xml, root_name
from corpus.readers.source import Source

CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d\d?):([0-5]\d(?:[.,]\d{1,9})?)(?:[:;](\d{1,4})(?:\.\d+)?)?")
OFFSET = re.compile(r"(\d{1,15}(?:\.\d{1,20})?)(h|ms|m|s|f|t|)")
SPACE = re.compile(r"\s+")


def recognises(source: Source) -> bool:
    return root_name(source.text) == "tt"


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    root = parse_xml(source.text)
    document = Document(root)
    cues = [cue for body in root.iterfind("{*}body") for cue in document.cues(body, 0.0, math.nan, "")]
    yield None, Draft(language=attributes(root).get("lang"), utterances=cue_fragments(cues))


class Document:
    def __init__(self, root: Element) -> None:
        settings = attributes(root)
        frames = _rate(settings.get("frameRate")) or 30
        over, under, *_ = [*re.findall(r"\d+", settings.get("frameRateMultiplier", "")), "1", "1"]
        frames *= (_rate(over) or 1) / (_rate(under) or 1)
        ticks = _rate(settings.get("tickRate")) or (frames if "frameRate" in settings else 1)
        self.unit_seconds = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}
        self.agents = {
            attributes(agent).get("id"): (agent.findtext("{*}name") or "").strip()
            for agent in root.iter("{*}agent")
        }

    def cues(self, element: Element, origin: float, until: float, speaker: str) -> Iterator[Cue]:
        """Times count from the parent's start."""
        start, end = self._span(element, origin, until)
        agent = attributes(element).get("agent", "")
        speaker = self.agents.get(agent) or agent or speaker
        if local_name(element.tag) == "p":
            # Apple's transcripts give every time from the start of the recording.
            spans = [self._span(span, 0, end) for span in element.iterfind(".//{*}span[@begin]")]
            absolute = bool(spans) and all(start <= first and not last > end for first, last in spans)
            text = self._text(element, 0 if absolute else start)
            if element.get("begin") is None and spans:
                shift = 0 if absolute else start
                start, end = spans[0][0] + shift, spans[-1][1] + shift if math.isnan(end) else end
            elif element.get("begin") is None and math.isnan(end):
                start = math.nan
            yield Cue(
                start, end, ((f"<v {html.escape(speaker[:100])}>" if speaker else "") + text).split("\n")
            )
            return
        # Many files repeat a passage's start in its captions' times, though the standard adds the two.
        captions = [self._span(child, 0, end) for child in element.iterfind("{*}p[@begin]")]
        repeated = bool(captions) and all(start <= first and last <= end for first, last in captions)
        for child in element.iterchildren("{*}div", "{*}p"):
            yield from self.cues(child, 0 if repeated and child.get("begin") else start, end, speaker)

    def _text(self, element: Element, origin: float) -> str:
        parts = [_escaped(element.text)]
        for child in element:
            if local_name(child.tag) == "br":
                parts.append("\n")
            elif local_name(child.tag) == "span" and attributes(child).get("ruby") != "text":
                start, end = self._span(child, origin, math.nan)
                opening = stamp(start) if child.get("begin") else ""
                space = " " if attributes(child).get("unit") == "word" else ""
                parts += [opening, self._text(child, origin and start), stamp(end), space]
            parts.append(_escaped(child.tail))
        return "".join(parts)

    def _span(self, element: Element, origin: float, until: float) -> tuple[float, float]:
        with at_line(element.sourceline):
            begin, end, length = (self._seconds(element.get(name)) for name in ("begin", "end", "dur"))
        start = origin + (begin or 0)
        return start, origin + end if end is not None else until if length is None else start + length

    def _seconds(self, time: str | None) -> float | None:
        if not time:
            return None
        if offset := OFFSET.fullmatch(time.strip()):
            return float(offset[1]) * self.unit_seconds[offset[2]]
        if clock := CLOCK.fullmatch(time.strip()):
            whole = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
            return whole + int(clock[4] or 0) * self.unit_seconds["f"]
        raise Fault(f"the time {shortened(time)} is not valid")


def _rate(text: str | None) -> float:
    return float(text) if text and re.fullmatch(r"\d{1,12}(?:\.\d{1,12})?", text) else 0


def _escaped(text: str | None) -> str:
    return html.escape(SPACE.sub(" ", text or ""), quote=False)
