"""ELAN's .eaf files. Times are milliseconds from the media's `TIME_ORIGIN`."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from corpus.readers.draft import Draft, DraftWord
from corpus.readers.faults import Fault, shortened
from corpus.readers.markup import Element, parse_xml, root_name
from corpus.readers.options import Inspection
from corpus.readers.source import Source
from corpus.readers.tiers import Tier, describe_tiers, from_tiers, is_named

REFERENCES = re.compile("ref")
TRANSCRIPTION = re.compile(r"te?xt?|transcript(?:ion)?|ortho?\w*")
MOST_REFERENCES = 20


def recognises(source: Source) -> bool:
    return root_name(source.text) == "ANNOTATION_DOCUMENT"


def describe(source: Source, inspection: Inspection) -> None:
    describe_tiers(_tiers(parse_xml(source.text)), source, inspection)


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    root = parse_xml(source.text)
    draft = from_tiers(_tiers(root), source)
    if (media := root.find("HEADER/MEDIA_DESCRIPTOR")) is not None:
        draft.media = re.split(r"[/\\]", unquote(media.get("MEDIA_URL", "").partition("?")[0]))[-1]
    yield None, draft


def _tiers(root: Element) -> list[Tier]:
    media = root.find("HEADER/MEDIA_DESCRIPTOR")
    origin = 0 if media is None else _seconds(media, "TIME_ORIGIN") or 0
    slots = {
        slot.get("TIME_SLOT_ID"): None if (time := _seconds(slot, "TIME_VALUE")) is None else origin + time
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
    }
    annotations = {each.get("ANNOTATION_ID"): each for each in root.iterfind("TIER/ANNOTATION/*")}
    vocabularies = {
        kind.get("LINGUISTIC_TYPE_ID")
        for kind in root.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")
    }

    def span(annotation: Element) -> DraftWord:
        """An annotation that refers to another has that one's times."""
        timed = annotation
        for _ in range(MOST_REFERENCES):
            if (parent := timed.get("ANNOTATION_REF")) is None:
                break
            timed = annotations.get(parent, timed)
        text = " ".join((annotation.findtext("ANNOTATION_VALUE") or "").split())
        return DraftWord(text, slots.get(timed.get("TIME_SLOT_REF1")), slots.get(timed.get("TIME_SLOT_REF2")))

    spans = {tier: [span(each) for each in tier.iterfind("ANNOTATION/*")] for tier in root.iterfind("TIER")}
    with_text = {tier.get("TIER_ID") for tier in spans if any(each.text for each in spans[tier])}
    tiers = []
    for tier, found in spans.items():
        name, parent = tier.get("TIER_ID", ""), tier.get("PARENT_REF")
        # Field linguists hang the speech under a tier that only numbers it, or only gives its times.
        under_references = parent and (is_named(parent, REFERENCES) or parent not in with_text)
        stands_alone = not parent or bool(under_references and is_named(name, TRANSCRIPTION))
        tiers.append(
            Tier(
                name,
                [each for each in found if each.text],
                tier.get("PARTICIPANT", ""),
                speech=stands_alone and tier.get("LINGUISTIC_TYPE_REF") not in vocabularies,
            )
        )
    return tiers


def _seconds(element: Element, attribute: str) -> float | None:
    written = element.get(attribute)
    try:
        return float(written) / 1000 if written else None
    except ValueError:
        cause = f"the time {shortened(written or '')} is not a number of milliseconds"
        raise Fault(cause, element.sourceline) from None
