"""Reads transcript files. A format is one module and one line of `READERS`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

from msgspec import Struct

from corpus.readers import bundle, captions, whisper, whisper_cpp, whisper_table
from corpus.readers.bundle import bundle_line
from corpus.readers.draft import Draft
from corpus.readers.faults import BadFile, Fault, at_line, shortened
from corpus.readers.finish import finish
from corpus.readers.source import Source
from corpus.text.language import Language
from corpus.text.language import language as find_language
from corpus.transcript import Transcript
from workspace.errors import Refused

__all__ = ["TRANSCRIPT_SUFFIXES", "BadFile", "bundle_line", "read_file"]


class Reader(Struct, frozen=True):
    name: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[tuple[int | None, Draft]]]
    """Yields each recording with the line that it starts on."""
    fragments: bool = True
    """It holds one recording, named after the file, in pieces that are yet to be cut into sentences."""


# The first to recognise a file reads it. JSON comes first, so that a bundle is never loaded whole.
READERS = (
    Reader("Whisper JSON", (".json",), whisper.recognises, whisper.read),
    Reader("a bundle", (".jsonl", ".ndjson"), bundle.recognises, bundle.read, fragments=False),
    Reader("whisper.cpp JSON", (".json",), whisper_cpp.recognises, whisper_cpp.read),
    Reader("WebVTT, SRT", (".vtt", ".srt"), captions.recognises, captions.read),
    Reader("Whisper TSV", (".tsv",), whisper_table.recognises, whisper_table.read),
)
TRANSCRIPT_SUFFIXES = tuple(
    sorted({suffix + packed for reader in READERS for suffix in reader.suffixes for packed in ("", ".gz")})
)
"""What a transcript's name ends with, in lower case."""

FILE_NAME = re.compile(
    r"(?P<stem>.+?)(?P<media>\.(?:aac|avi|flac|m4[av]|mkv|mov|mp[34]|og[agv]|opus|wav|webm))?"
    r"(?P<tag>\.[a-z]{2,3}(?:[-_]\w{2,8})?)??(?:\.(?!gz$)[a-z]\w{1,5})(?:\.gz)?",
    re.IGNORECASE | re.DOTALL,
)


def read_file(path: Path, *, language: str = "en", name: str | None = None) -> Iterator[Transcript]:
    """The recordings in a file, one at a time. A `BadFile` may follow good ones, so store none till the end.

    `name` is the file's name as its owner knows it. `language` holds unless the file states one.
    """
    name = name or path.name
    source = Source(path, find_language(language))
    try:
        yield from _transcripts(source, name)
    except Fault as fault:
        raise BadFile(name, fault.line, fault.cause) from None


def _transcripts(source: Source, name: str) -> Iterator[Transcript]:
    reader = next((reader for reader in READERS if reader.recognises(source)), None)
    if reader is None:
        known = ", ".join(reader.name for reader in READERS)
        raise Fault(f"this is not a transcript in a format that Earmark reads ({known})")
    lines: dict[str, int | None] = {}
    for line, draft in reader.read(source):
        if reader.fragments:
            _name_after_file(draft, PurePath(name).name, source.language)
            # Recognisers write "auto" and the like, which the file's owner cannot be asked to correct.
            draft.language = _known_code(draft.language or "")
        with at_line(line):
            transcript = finish(draft, source.language, line=line, fragments=reader.fragments)
        if transcript.id in lines:
            raise Fault(
                f"the id “{shortened(transcript.id)}” is already used on line {lines[transcript.id]}", line
            )
        lines[transcript.id] = line
        yield transcript


def _name_after_file(draft: Draft, name: str, language: Language) -> None:
    """Only the project's own language tag is dropped, so a translation beside it keeps another id."""
    draft.id = draft.title = name
    if parts := FILE_NAME.fullmatch(name):
        tag = parts["tag"] or ""
        draft.id = draft.title = parts["stem"] + ("" if _known_code(tag[1:]) == language.code else tag)
        draft.media = parts["media"] and parts["stem"] + parts["media"]


def _known_code(code: str) -> str | None:
    try:
        return find_language(code).code
    except Refused:
        return None
