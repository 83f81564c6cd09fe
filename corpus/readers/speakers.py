"""Finds speakers who are named in the text, as in "Ana: Hello", and leaves "The plan: ship it" alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from corpus.readers.draft import DraftUtterance, as_text
from corpus.text.language import STOPS

LABEL = re.compile(
    r"(?:>>\s?|[-–]\s?)?(?:"
    r"\[(?P<bracketed>[^\[\]]{1,60})\]:"
    r"|[\[(](?P<numbered>(?i:speaker)[ _]?\w{1,3})[\])]:?"
    r"|(?P<plain>[^\W\d][^:：?!。\"“]{0,59})(?::(?=\s|$)|：)"
    r")\s*"
)
PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "du", "la", "le", "van", "von", "y"}
HEADING = re.compile(
    r"(?:again|also|answer|chapter|example|finally|first|hint|important|lesson|next|nota|note|now|number|okay"
    r"|part|paso|question|remember|second|step|third|tip|title|warning)\b",
    re.IGNORECASE,
)


def named_speakers(cues: Sequence[Sequence[str]]) -> set[str]:
    """The labels that are speakers, judged from the lines of all of a file's cues."""
    labels = [LABEL.match(lines[0]) for lines in cues]
    # Inside a cue, another person can start only once a sentence is over.
    later = (line for lines in cues for above, line in pairwise(lines) if above.endswith(STOPS))
    labels += filter(None, map(LABEL.match, later))
    certain = {_name(label) for label in labels if label and not label["plain"]}
    plain = Counter(_name(label) for label in labels if label and label["plain"])
    # Zoom labels every cue, with whatever name people typed.
    if plain.total() >= 0.9 * len(labels) and plain.total() > len(plain):
        return certain | set(plain)
    names = {name for name in plain if looks_like_a_name(name)}
    opens_with_name = bool(labels and labels[0] and _name(labels[0]) in names)
    is_conversation = len(names) > 1 and (
        any(plain[name] > 1 for name in names) or 2 * len(names) >= len(labels)
    )
    return certain | names if opens_with_name or is_conversation else certain


def unify_spellings(turns: Sequence[DraftUtterance]) -> None:
    """Where names are typed, "ana", "ANA" and "Ana." are one person, under the commonest spelling."""
    counts = Counter(as_text(turn.speaker) for turn in turns)
    spellings: dict[str, str] = {}
    unified = {
        name: spellings.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip(".:"), name)
        for name in sorted(counts, key=lambda name: (-counts[name], not name.istitle(), name))
    }
    for turn in turns:
        turn.speaker = unified[as_text(turn.speaker)]


def without_speaker(line: str, speakers: set[str]) -> tuple[str, str]:
    """The speaker that a line opens with, if any, and the rest of the line."""
    label = LABEL.match(line)
    if label and (_name(label) in speakers or not label["plain"]):
        return _name(label), line[label.end() :]
    return "", line


def _name(label: re.Match[str]) -> str:
    return (label["bracketed"] or label["numbered"] or label["plain"]).strip()


def looks_like_a_name(label: str) -> bool:
    words = label.partition("(")[0].split()
    if not 1 <= len(words) <= 4 or HEADING.match(label):
        return False
    if label.lower() == label.upper():  # A script without capitals.
        return len(label) <= 12
    return label.lower().startswith("speaker") or all(
        not word[0].islower() or word in PARTICLES for word in words
    )
