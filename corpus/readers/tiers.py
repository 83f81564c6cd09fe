"""Which tiers of an ELAN or TextGrid file are speech, and whose."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance, DraftWord
from corpus.readers.faults import Fault, shortened
from corpus.readers.options import Inspection
from corpus.readers.source import Source
from corpus.readers.words import Spoken, from_words, in_time_order

NOT_SPEECH = re.compile(
    r"phon(?:e|eme|etic|o)?s?|syll\w*|mora|morph\w*|gloss\w*|pos|lemma|tones?|pitch|accents?|breaks?|prosody"
    r"|markers?|comments?|notes?|transla\w+|tradu\w+|ft|gest\w*|gaze|events?|noises?|misc|ipa|mau|kan|mas|ref"
    r"|silences|topics?|sections?"
)
WORD_LEVEL = re.compile(r"words?|ort|mots?|palabras?|tokens?")
SPEECH = re.compile(
    rf"{WORD_LEVEL.pattern}|utt(?:erances?)?|sentences?|phrases?|speech|te?xt?|transcript(?:ion)?|ortho\w*"
    r"|trn|default|ipus?"
)
PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
SILENCES = {"sp", "sil", "<sil>", "<eps>", "<p:>", "#", "_"}


class Tier(Struct):
    name: str
    spans: list[DraftWord]
    participant: str = ""
    speech: bool = True
    """False for points, a fixed vocabulary, or notes on another tier."""


def describe_tiers(tiers: Sequence[Tier], source: Source, inspection: Inspection) -> None:
    inspection.tiers = tuple(tier.name for tier in tiers)
    inspection.tiers_in_use = tuple(tier.name for tier in _in_use(tiers, source))


def from_tiers(tiers: Sequence[Tier], source: Source) -> Draft:
    used = _in_use(tiers, source)
    if not used:
        listed = ", ".join(shortened(tier.name) for tier in tiers[:20] if tier.spans)
        raise Fault(
            f"no tier is known to hold speech. Choose from {listed} with --tiers"
            if listed
            else "its tiers are empty"
        )
    word_tiers = {_speaker(tier): tier for tier in tiers if _is_words(tier)}
    fragments: list[DraftUtterance] = []
    for tier in used:
        speaker = _speaker(tier)
        if _is_words(tier):
            words = [Spoken(word.text, word.start, word.end, speaker) for word in _said(tier)]
            fragments += from_words(words, source).utterances or ()
        else:
            # Each word tier serves one tier of sentences, or its words would be counted twice.
            fragments += _passages(tier, word_tiers.pop(speaker, None))
    return Draft(utterances=in_time_order(fragments))


def is_named(name: str, kind: re.Pattern[str]) -> bool:
    return any(kind.fullmatch(part.lower()) for part in PARTS.findall(name[:200]))


def _in_use(tiers: Sequence[Tier], source: Source) -> list[Tier]:
    # A folder's files name different speakers, so one list of tiers need not all be in each.
    if chosen := {name.casefold() for name in source.options.tiers}:
        return [tier for tier in tiers if tier.name.strip().casefold() in chosen]
    speech = [tier for tier in tiers if tier.speech and tier.spans and not is_named(tier.name, NOT_SPEECH)]
    with_sentences = {_speaker(tier) for tier in speech if not _is_words(tier)}
    # A word tier that names nobody repeats the words of the others.
    return [
        tier
        for tier in speech
        if not (_is_words(tier) and with_sentences and _speaker(tier) in {*with_sentences, ""})
    ]


def _speaker(tier: Tier) -> str:
    """The participant, or what is left of a name such as "Ana - words" or "tx@Ana"."""
    name = PARTS.sub(lambda part: "" if SPEECH.fullmatch(part[0].lower()) else part[0], tier.name[:200])
    return tier.participant.strip() or name.strip(" -_@:./()[]")


def _is_words(tier: Tier) -> bool:
    return is_named(tier.name, WORD_LEVEL) and 10 * sum(" " in span.text for span in tier.spans) < len(
        tier.spans
    )


def _said(tier: Tier) -> list[DraftWord]:
    return [span for span in tier.spans if span.text not in SILENCES]


def _passages(tier: Tier, word_tier: Tier | None) -> list[DraftUtterance]:
    words = _said(word_tier) if word_tier else []
    middles = [((word.start or 0) + (word.end or 0)) / 2 for word in words]
    speaker = _speaker(tier)
    passages = []
    first = 0
    for span in _said(tier):
        first = bisect_left(middles, span.start or 0, first)
        after = bisect_left(middles, span.end or 0, first)
        passages.append(
            DraftUtterance(
                start=span.start, end=span.end, speaker=speaker, text=span.text, words=words[first:after]
            )
        )
        first = after
    return passages
