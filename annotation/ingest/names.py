"""What names and folders say: a recording's id, and which recordings another file belongs to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from corpus.models import Recording
from corpus.readers.faults import MAX_NAME_LENGTH
from corpus.readers.names import FILE_NAME, known_code

ARCHIVE_SUFFIX = re.compile(r"\.(?:zip|tar(?:\.\w+)?|t[gbx]z2?)$", re.IGNORECASE)
# What tools call a file in a folder that holds one recording.
ANONYMOUS = re.compile(
    r"(?:(?:audio|video|closed|meeting|only|recording|transcript|transcription|captions?|subtitles?|subs|output"
    r"|media|zoom)[\d_ -]*)+"
)
# Zoom's cloud recordings: X.transcript.vtt and X.cc.vtt beside X.m4a and X_640x360.mp4.
ZOOM_ENDING = re.compile(r"(?:\.transcript|\.cc|_\d{3,4}x\d{3,4})$")
LANGUAGE_TAG = re.compile(r"\.([a-z]{2})(?:[-_]\w+)?")

Folders = tuple[str, ...]


def folded(name: str) -> str:
    """macOS decomposes accents in file names, and few people mind letter case in them."""
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/")


def folders_of(name: str) -> Folders:
    """An archive counts as the folder that it was made from."""
    return tuple(ARCHIVE_SUFFIX.sub("", part) for part in name.split("/")[:-1] if part.strip("."))


def language_tag(name: str) -> str | None:
    """The es of talk.es.vtt."""
    parts = FILE_NAME.fullmatch(PurePosixPath(name).name)
    tag = parts and LANGUAGE_TAG.fullmatch(parts["tag"] or "")
    return known_code(tag[1]) if tag else None


def stem_of(name: str) -> str:
    """What a transcript, its translations and its media have in common."""
    file = PurePosixPath(folded(name)).name
    parts = FILE_NAME.fullmatch(file)
    if parts is None:
        return file
    return ZOOM_ENDING.sub("", parts["stem"] + ("" if language_tag(file) else parts["tag"] or ""))


def is_anonymous(name: str) -> bool:
    return bool(ANONYMOUS.fullmatch(stem_of(name)))


def could_be_one_place(one: Folders, other: Folders) -> bool:
    """A folder may be given from further up one time than another."""
    return all(map(str.__eq__, reversed(one), reversed(other)))


def folders_needed(names: list[str]) -> int:
    """How many of their folders tell files of one name apart."""
    places = {folders_of(name) for name in names}
    depth = 0
    while len({place[-depth:] if depth else () for place in places}) < len(places):
        depth += 1
    return depth


def free_id(
    plain: str, new: Recording, depth: int, known: dict[str, Recording], claimed: Container[str]
) -> str:
    """The id for a recording that is named after its file, with at least `depth` folders before it.

    A file keeps the id that it was stored under, and never takes that of another folder's file.
    """
    folders = folders_of(new.source_file)
    ids = [
        "-".join([*folders[len(folders) - n :], plain])[-MAX_NAME_LENGTH:] for n in range(len(folders) + 1)
    ]

    def is_its_own(stored: Recording) -> bool:
        place = folders_of(stored.source_file)
        return stored.fingerprint == new.fingerprint or (
            len(place) >= min(depth, len(folders)) and could_be_one_place(place, folders)
        )

    own = [each for each in ids if each in known and each not in claimed and is_its_own(known[each])]
    return [*own[::-1], *(each for each in ids[depth:] if each not in known), ids[-1]][0]


class Finder:
    """Finds the recordings that a media file or a row of details means."""

    def __init__(self, recordings: Iterable[Recording]) -> None:
        self._by_media: defaultdict[str, list[Recording]] = defaultdict(list)
        self._by_key: defaultdict[str, list[Recording]] = defaultdict(list)
        self._by_stem: defaultdict[str, list[Recording]] = defaultdict(list)
        self._by_path: defaultdict[tuple[Folders, str], list[Recording]] = defaultdict(list)
        self._by_folder: defaultdict[Folders, list[Recording]] = defaultdict(list)
        for recording in recordings:
            self._by_media[PurePosixPath(folded(recording.media_name)).name].append(recording)
            self._by_key[folded(recording.key)].append(recording)
            stem, folders = stem_of(recording.source_file), folders_of(folded(recording.source_file))
            # A bundle's name says nothing about the recordings in it.
            if stem and stem in folded(recording.key):
                self._by_stem[stem].append(recording)
                self._by_folder[folders].append(recording)
                for start in range(len(folders)):
                    self._by_path[folders[start:], stem].append(recording)

    def for_media(self, name: str) -> list[Recording]:
        """Those that name the file, else those of its name, else the one that it shares a folder with."""
        path = folded(name)
        if naming := self._by_media.get(PurePosixPath(path).name):
            exact = [each for each in naming if f"/{path}".endswith(f"/{folded(each.media_name)}")]
            return _nearest(exact or naming, name)
        folders = folders_of(path)
        beside = self._by_folder[folders] if folders else []
        shared = len({stem_of(each.source_file) for each in beside}) == 1
        if shared and (is_anonymous(name) or is_anonymous(beside[0].source_file)):
            return beside
        return self.for_ids([PurePosixPath(path).stem, stem_of(name)], name)

    def for_ids(self, ids: Iterable[str], said_in: str) -> list[Recording]:
        """By the first id or file name that fits. Translations go together; other namesakes are no match."""
        here = folders_of(folded(said_in))
        for each in map(folded, ids):
            if found := self._by_path.get((folders_of(each), stem_of(each)) if "/" in each else (here, each)):
                return _in_one_folder(found)
            if exact := self._by_key.get(each):
                folder = folders_of(exact[0].source_file)
                beside = [other for other in self._by_stem[each] if folders_of(other.source_file) == folder]
                return beside if any(other is exact[0] for other in beside) else exact
            if namesakes := self._by_stem.get(each):
                return _in_one_folder(_nearest(namesakes, said_in))
        return []


def nearness(recording: Recording, name: str) -> int:
    """How many outer folders a file shares with the recording's own."""
    pairs = list(zip(folders_of(recording.source_file), folders_of(name), strict=False))
    return next((depth for depth, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _nearest(recordings: list[Recording], name: str) -> list[Recording]:
    best = max(nearness(each, name) for each in recordings)
    return [each for each in recordings if nearness(each, name) == best]


def _in_one_folder(recordings: list[Recording]) -> list[Recording]:
    return recordings if len({folders_of(each.source_file) for each in recordings}) == 1 else []
