"""Reads transcript files, and the files and folders that come with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus.readers.bundle import bundle_line
from corpus.readers.corpora import Corpus, find_corpora
from corpus.readers.details import Details, details_in
from corpus.readers.faults import BadFile, Fault, NotTranscript, at_line, named, shortened
from corpus.readers.finish import finish
from corpus.readers.formats import FORMATS, READERS, format_of
from corpus.readers.names import id_and_media, known_code
from corpus.readers.options import DEFAULTS, ROLES, TIME_UNITS, Inspection, ReadOptions
from corpus.readers.source import Source
from corpus.text.language import language as find_language
from corpus.transcript import Transcript

__all__ = [
    "FORMATS",
    "ROLES",
    "TIME_UNITS",
    "TRANSCRIPT_SUFFIXES",
    "BadFile",
    "Corpus",
    "Details",
    "Inspection",
    "NotTranscript",
    "ReadOptions",
    "bundle_line",
    "find_corpora",
    "inspect_file",
    "read_details",
    "read_file",
]

TRANSCRIPT_SUFFIXES = tuple(
    sorted(
        {
            suffix + packed
            for reader in READERS.values()
            for suffix in reader.suffixes.split()
            for packed in ("", ".gz")
        }
    )
)
"""What a transcript's name ends with, in lower case."""


def read_file(
    path: Path, *, language: str = "en", name: str | None = None, options: ReadOptions = DEFAULTS
) -> Iterator[Transcript]:
    """The recordings in a file, one at a time. A `BadFile` may follow good ones, so store none till the end.

    `name` is the file's name as its owner knows it. `language` holds unless the file states one.
    """
    with _opened(path, language, name, options) as source:
        yield from _transcripts(source)


def inspect_file(
    path: Path, *, language: str = "en", name: str | None = None, options: ReadOptions = DEFAULTS
) -> Inspection:
    """How a file would be read. It works where a table's columns or a file's tiers are yet to be chosen."""
    with _opened(path, language, name, options) as source:
        found = format_of(source)
        inspection = Inspection(format=found, recut=READERS[found].recut)
        if describe := READERS[found].describe:
            describe(source, inspection)
        return inspection


def read_details(
    path: Path, *, language: str = "en", name: str | None = None, options: ReadOptions = DEFAULTS
) -> list[Details] | None:
    """None if it is not a file of details, so that `read_file` can read it or say what is wrong."""
    with _opened(path, language, name, options) as source:
        try:
            _ = source.fields  # Fails on a file that is not text.
        except Fault:
            return None
        return details_in(source)


@contextmanager
def _opened(path: Path, language: str, name: str | None, options: ReadOptions) -> Iterator[Source]:
    with named(name or path.name):
        yield Source(path, name or path.name, find_language(language), options)


def _transcripts(source: Source) -> Iterator[Transcript]:
    reader = READERS[format_of(source)]
    lines: dict[str, int | None] = {}
    for line, draft in reader.read(source):
        if reader.recut:
            draft.language = known_code(draft.language)
            if draft.id is None:
                draft.id, media = id_and_media(source.name, source.language)
                draft.media = media or draft.media
            draft.title = draft.title or draft.id
        with at_line(line):
            recut = reader.recut and not source.options.keep_cuts
            transcript = finish(
                draft,
                source.language,
                line=line,
                fragments=reader.recut,
                recut=recut,
                is_storable=reader.cleans,
            )
        if transcript.id in lines:
            raise Fault(
                f"the id “{shortened(transcript.id)}” is already used on line {lines[transcript.id]}", line
            )
        lines[transcript.id] = line
        yield transcript
    if not lines:
        raise Fault("it holds no recording")
