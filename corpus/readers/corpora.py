"""Corpora that are folders, in which no one file is a recording."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from corpus.readers.faults import named
from corpus.readers.finish import finish
from corpus.readers.labelled import nxt
from corpus.readers.names import MEDIA_SUFFIX
from corpus.text.language import language
from corpus.transcript import Transcript

MEETING_IDS = {"AMI": re.compile(r"[EIT][BNS]\d{4}[a-e]?"), "ICSI": re.compile(r"B[a-z]{2}\d{3}")}
NOTES = re.compile("readme|licen[cs]e|manifest", re.IGNORECASE)


class Corpus(Struct, frozen=True):
    name: str
    files: list[Path]
    """All that belong to it, which are not to be read one by one."""
    read: Callable[[str], Iterator[Transcript]]
    """Takes the language. Like `read_file`, it may raise `BadFile` after good recordings."""


def find_corpora(files: list[Path]) -> list[Corpus]:
    """A folder that has NXT's `words` folder is a corpus, with its other layers and its notes."""
    roots = {
        path.parent.parent for path in files if path.parent.name.lower() == "words" and _is_nxt_words(path)
    }
    inside: dict[Path, list[Path]] = {root: [] for root in sorted(roots)}
    for path in files if roots else ():
        for root in roots.intersection(path.parents):
            inside[root].append(path)
    return [_nxt_corpus(root, own) for root, own in inside.items()]


def _is_nxt_words(path: Path) -> bool:
    return bool(nxt.meetings({path.name: path}))


def _nxt_corpus(root: Path, own: list[Path]) -> Corpus:
    # ICSI keeps other people's topics in folders below the official ones, under the same names.
    paths = {path.name: path for path in sorted(own, key=lambda path: -len(path.parts))}
    meetings = nxt.meetings(paths)
    name = next((name for name, ids in MEETING_IDS.items() if all(map(ids.fullmatch, meetings))), "NXT")

    def read(code: str) -> Iterator[Transcript]:
        for meeting, speakers in meetings.items():
            with named(f"{name} meeting {meeting}"):
                transcript = finish(
                    nxt.read_meeting(name, meeting, speakers, paths), language(code), line=None
                )
            yield transcript

    layers = {path.relative_to(root).parts[0] for path in own if path.suffix == ".xml"}
    accounted = [
        path
        for path in own
        if not re.fullmatch(MEDIA_SUFFIX, path.suffix.lower())
        and (path.relative_to(root).parts[0] in layers or NOTES.search(path.name))
    ]
    return Corpus(f"{name} corpus ({root.name})", accounted, read)
