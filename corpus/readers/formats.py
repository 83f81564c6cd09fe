"""The formats, and how a file's content tells them apart. A format is one module and one line here."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from corpus.readers import bundle, captions, table, whisper, whisper_cpp
from corpus.readers.draft import Draft
from corpus.readers.faults import Fault, shortened
from corpus.readers.options import Inspection
from corpus.readers.source import Source


class Reader(Struct, frozen=True):
    title: str
    suffixes: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[tuple[int | None, Draft]]]
    """Yields each recording with the line that it starts on. One with no id is named after the file."""
    recut: bool = True
    """False where labels point at the source's own utterances."""
    describe: Callable[[Source, Inspection], None] | None = None


READERS = {
    "whisper-json": Reader("Whisper JSON", ".json", whisper.recognises, whisper.read),
    "bundle": Reader("Recording bundle", ".jsonl .ndjson", bundle.recognises, bundle.read, recut=False),
    "whisper-cpp": Reader("whisper.cpp JSON", ".json", whisper_cpp.recognises, whisper_cpp.read),
    "captions": Reader("WebVTT or SRT", ".vtt .srt", captions.recognises, captions.read),
    "table": Reader("Table", ".csv .tsv .xlsx", table.recognises, table.read, describe=table.describe),
}
FORMATS = {name: reader.title for name, reader in READERS.items()}
"""Each format's name for `--format`, with its title for people."""


def format_of(source: Source) -> str:
    if chosen := source.options.format:
        if chosen not in READERS:
            raise Fault(f"“{shortened(chosen)}” is not a format. The formats are {', '.join(READERS)}")
        return chosen
    if source.office == "Excel":
        return "table"
    for name, reader in READERS.items():
        if reader.recognises(source):
            return name
    if not source.is_json and table.could_be(source):
        return "table"
    raise Fault("this is not a transcript in a format that Earmark reads. If it is, name one with --format")
