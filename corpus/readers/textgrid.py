"""Praat's TextGrid, long or short. Both are the same run of texts and numbers, with or without captions."""

import re
from collections.abc import Iterator

from corpus.readers.draft import Draft, DraftWord
from corpus.readers.faults import Fault, shortened
from corpus.readers.options import Inspection
from corpus.readers.source import Source
from corpus.readers.tiers import Tier, describe_tiers, from_tiers

OPENING = re.compile(r'\s*(?:File type = )?"ooTextFile(?: short)?"\s+(?:Object class = )?"TextGrid"')
VALUE = re.compile(r'"(?P<text>(?:[^"]|"")*+)"?|![^\n]*|(?<![^\s=])(?P<number>[-+]?\.?\d[^\s"]*)')


def recognises(source: Source) -> bool:
    return bool(OPENING.match(source.text))


def describe(source: Source, inspection: Inspection) -> None:
    describe_tiers(_tiers(source.text), source, inspection)


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    yield None, from_tiers(_tiers(source.text), source)


def _tiers(content: str) -> list[Tier]:
    values = (value for value in VALUE.finditer(content) if value.lastgroup)

    def wrong(value: re.Match[str], wanted: str) -> Fault:
        return Fault(
            f"{wanted} was expected, not {shortened(value[0])}", content.count("\n", 0, value.start()) + 1
        )

    def following() -> re.Match[str]:
        if (value := next(values, None)) is None:
            raise Fault("the TextGrid is cut short")
        return value

    def text() -> str:
        if (value := following())["text"] is None:
            raise wrong(value, "a text in quotation marks")
        return " ".join(value["text"].replace('""', '"').split())

    def number() -> float:
        value = following()
        try:
            return float((value["number"] or "").replace(",", "."))
        except ValueError:
            raise wrong(value, "a number") from None

    def count() -> range:
        # The file ends long before a false count does.
        return range(int(min(len(content), max(0, number()))))

    text(), text(), number(), number()
    tiers = []
    for _ in count():
        intervals, name = text() == "IntervalTier", text()
        number(), number()
        spans = []
        for _ in count():
            start = number()
            end = number() if intervals else start
            if label := text():
                spans.append(DraftWord(label, start, end))
        tiers.append(Tier(name, spans, speech=intervals))
    if surplus := next(values, None):
        raise wrong(surplus, "the end of the file")
    return tiers
