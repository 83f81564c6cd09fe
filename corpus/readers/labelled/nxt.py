"""The AMI and ICSI meeting corpora in NXT's layout: layers of XML that point into one another."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from corpus.readers.draft import (
    Draft,
    DraftAnnotation,
    DraftSegment,
    DraftSentence,
    DraftUtterance,
    DraftWord,
)
from corpus.readers.faults import MAX_DOCUMENT_BYTES, MAX_WORDS, BadFile, Fault, named, shortened
from corpus.readers.markup import Element, parse_xml
from corpus.readers.words import Spoken

NITE = "{http://nite.sourceforge.net/}"
LINK = re.compile(r"([^#]*)#id\(([^()]+)\)(?:\.\.id\(([^()]+)\))?")
# Labels point at dialogue acts. A meeting that has none has its transcribers' segments.
UTTERANCE_LAYERS = ("dialog-act", "dialogue-acts", "segments", "segs")
# ICSI's classes of token that have no space before them, and none after.
CLOSING = {"APOSS", "CM", ".", "HYPH", "RQUOTE"}
OPENING = {"HYPH", "LQUOTE"}
CLITICS = {"'s", "'re", "'m", "'ll", "'ve", "'d"}
NO_SENTENCE = re.compile(r"\W*NA\W*")
AMI_SPLITS = {"training": "train", "development": "validation"}
ANNOTATOR = "official"
LICENCE = "CC BY 4.0"


class Layers:
    """Files by name, parsed when they are first needed."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self._paths = paths
        self._roots: dict[str, Element | None] = {}
        self._places: dict[str, dict[str | None, tuple[list[Element], int]]] = {}
        self._followed = 0

    def find(self, name: str, path: str) -> list[Element]:
        if name not in self._roots:
            self._roots[name] = self._parsed(name) if name in self._paths else None
        root = self._roots[name]
        return [] if root is None else root.findall(path)

    def linked(self, element: Element, kind: str = "child") -> Iterator[Element]:
        """What an element's links point at. The corpora have a few that point at nothing."""
        for link in element.iterchildren(NITE + kind):
            if not (parts := LINK.fullmatch(link.get("href", ""))):
                continue
            places = self._index(parts[1])
            if parts[2] in places and (parts[3] or parts[2]) in places:
                siblings, first = places[parts[2]]
                found = siblings[first : places[parts[3] or parts[2]][1] + 1]
                self._followed += len(found)
                if self._followed > MAX_WORDS:
                    raise Fault(f"the meeting's links reach more than the limit of {MAX_WORDS:,} words")
                yield from found

    def _index(self, name: str) -> dict[str | None, tuple[list[Element], int]]:
        if name not in self._places:
            elements = self.find(name, f".//*[@{NITE}id]")
            self._places[name] = {each.get(NITE + "id"): (elements, at) for at, each in enumerate(elements)}
        return self._places[name]

    def _parsed(self, name: str) -> Element:
        path = self._paths[name]
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise BadFile(name, None, "the file is larger than the limit for one document")
        with named(name):
            return parse_xml(path.read_bytes())


def meetings(paths: Mapping[str, Path]) -> dict[str, list[str]]:
    """Each meeting's speakers, from the names of the words files."""
    speakers = defaultdict(list)
    for name in sorted(paths):
        if len(parts := name.split(".")) == 4 and parts[2:] == ["words", "xml"]:
            speakers[parts[0]].append(parts[1])
    return speakers


def read_meeting(corpus: str, meeting: str, speakers: list[str], paths: Mapping[str, Path]) -> Draft:
    layers = Layers(paths)
    present = (
        each for each in UTTERANCE_LAYERS for who in speakers if f"{meeting}.{who}.{each}.xml" in paths
    )
    layer = next(present, None)
    units = [
        (utterance, unit)
        for speaker in speakers
        for unit, words in _units(layers, f"{meeting}.{speaker}", layer)
        if (utterance := _utterance(unit, words, speaker))
    ]
    units.sort(key=lambda each: (each[0].start or 0, each[0].end or 0))
    positions = {unit: at for at, (_, unit) in enumerate(units)}
    starts = [utterance.start or 0 for utterance, _ in units]
    draft = Draft(
        id=meeting,
        title=f"{corpus} meeting {meeting}",
        licence=LICENCE if corpus in ("AMI", "ICSI") else None,
        utterances=[utterance for utterance, _ in units],
        annotations=[*_summary(layers, meeting, positions), *_topics(layers, meeting, starts)],
    )
    if corpus == "AMI":
        # The four meetings of one team design one product, so they stay in one split.
        draft.group = meeting.rstrip("abcde")
        for listed in layers.find("meetings.xml", "meeting"):
            if listed.get("observation") == meeting:
                unseen = listed.get("visibility") == "unseen"
                draft.split = "test" if unseen else AMI_SPLITS.get(listed.get("seen_type", ""))
    return draft


def _units(layers: Layers, speaker: str, layer: str | None) -> Iterator[tuple[Element, list[Element]]]:
    """What is to be an utterance, with its words. Where no layer cuts them, it is a sentence."""
    if layer:
        for unit in layers.find(f"{speaker}.{layer}.xml", "*"):
            yield unit, [word for word in layers.linked(unit) if word.tag == "w"]
        return
    sentence: list[Element] = []
    words = layers.find(f"{speaker}.words.xml", "w")
    for word in words:
        sentence.append(word)
        if word.text in (".", "?", "!") or word is words[-1]:
            yield word, sentence
            sentence = []


def _utterance(unit: Element, tokens: list[Element], speaker: str) -> DraftUtterance | None:
    words: list[Spoken] = []
    joins = False
    for token in tokens:
        if text := (token.text or "").strip():
            word = Spoken(text, _seconds(token, "starttime"), _seconds(token, "endtime"))
            if words and (joins or token.get("c") in CLOSING or token.get("punc") or text in CLITICS):
                words[-1].attach(word)
            else:
                words.append(word)
            joins = token.get("c") in OPENING
    text = " ".join(word.text for word in words)
    if not any(map(str.isalnum, text)):
        return None
    times = [time for word in words for time in (word.start, word.end) if time is not None]
    # ICSI's dialogue acts have times of their own, and so have a few of AMI's.
    start, end = (None if unit.tag == "w" else _seconds(unit, edge) for edge in ("starttime", "endtime"))
    start = min(times, default=None) if start is None else start
    end = max(times, default=None) if end is None else end
    timed = [DraftWord(word.text, word.start, word.end) for word in words]
    return DraftUtterance(start=start, end=end, speaker=speaker, text=text, words=timed)


def _seconds(element: Element, attribute: str) -> float | None:
    try:
        return float(written) if (written := element.get(attribute)) else None
    except ValueError:
        owner = shortened(element.get(NITE + "id", ""))
        raise Fault(f"the time {shortened(written or '')} of {owner} is not a number") from None


def _summary(layers: Layers, meeting: str, positions: Mapping[Element, int]) -> Iterator[DraftAnnotation]:
    extracts = layers.find(f"{meeting}.extsumm.xml", "extsumm")
    picks = {positions[act] for extract in extracts for act in layers.linked(extract) if act in positions}
    rests_on: defaultdict[Element, set[int]] = defaultdict(set)
    for link in layers.find(f"{meeting}.summlink.xml", "summlink"):
        ends = list(layers.linked(link, "pointer"))
        for sentence in (end for end in ends[:2] if end.tag == "sentence"):
            rests_on[sentence] |= {positions[end] for end in ends if end in positions}
    abstract: list[str | DraftSentence] = [
        DraftSentence(" ".join((sentence.text or "").split()), sorted(rests_on[sentence]))
        for sentence in layers.find(f"{meeting}.abssumm.xml", ".//sentence")
        if not NO_SENTENCE.fullmatch(sentence.text or "")
    ]
    # An abstract with no extract would make every clip chit-chat.
    if picks:
        yield DraftAnnotation("summary", ANNOTATOR, extract=sorted(picks), abstract=abstract)


def _topics(layers: Layers, meeting: str, starts: list[float]) -> Iterator[DraftAnnotation]:
    """Chapters are the top-level topics, with their titles. Paragraphs are the finest."""
    paragraphs: set[int] = set()
    chapters: dict[int, list[str]] = {}
    for chapter in layers.find(f"{meeting}.topic.xml", "topic"):
        firsts = []
        for topic in chapter.iter("topic"):
            parts = (part for part in layers.linked(topic) if part.tag in ("w", "segment"))
            if times := [time for part in parts if (time := _seconds(part, "starttime")) is not None]:
                firsts.append(min(bisect_left(starts, min(times)), len(starts) - 1))
        if firsts:
            kinds = [kind.get("name") for kind in layers.linked(chapter, "pointer")]
            titles = [chapter.get("other_description"), chapter.get("description"), *kinds]
            chapters.setdefault(
                min(firsts), [title.strip() for title in titles if title and title != "other"][:1]
            )
            paragraphs.update(firsts)
    if chapters:
        yield _segmented("paragraphs", {first: [] for first in paragraphs})
        yield _segmented("chapters", chapters)


def _segmented(task: str, keyphrases: dict[int, list[str]]) -> DraftAnnotation:
    segments = [DraftSegment(first, keyphrases[first]) for first in sorted(keyphrases)]
    segments[0].first = 0
    return DraftAnnotation(task, ANNOTATOR, segments=segments)
