"""The formats, and how a file's content tells them apart. A format is one module and one line here."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from corpus.readers import bundle, captions, elan, nist, table, textgrid, ttml, typed
from corpus.readers.details import is_video_info
from corpus.readers.draft import Draft
from corpus.readers.faults import Fault, UnknownFormat, shortened
from corpus.readers.labelled import label_studio, streamhover
from corpus.readers.markup import root_name
from corpus.readers.options import Inspection
from corpus.readers.source import Source
from corpus.readers.vendors import (
    assemblyai,
    aws,
    azure,
    deepgram,
    google,
    podcast,
    rev,
    whisper,
    whisper_cpp,
    youtube,
)


class Reader(Struct, frozen=True):
    title: str
    suffixes: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[tuple[int | None, Draft]]]
    """Yields each recording with the line that it starts on. One with no id is named after the file."""
    recut: bool = True
    """False where labels point at the source's own utterances."""
    describe: Callable[[Source, Inspection], None] | None = None
    cleans: bool = False
    """Whether its drafts are `storable` already."""


# The first to recognise a file reads it. JSON formats look only at a bundle's first line, so it is never
# loaded whole.
JSON_READERS = {
    "assemblyai": Reader("AssemblyAI", ".json", assemblyai.recognises, assemblyai.read),
    "podcast-json": Reader("Podcasting 2.0", ".json", podcast.recognises, podcast.read),
    "whisper-json": Reader("Whisper JSON", ".json", whisper.recognises, whisper.read),
    "whisper-cpp": Reader("whisper.cpp JSON", ".json", whisper_cpp.recognises, whisper_cpp.read),
    "aws": Reader("Amazon Transcribe", ".json", aws.recognises, aws.read),
    "aws-call-analytics": Reader("Amazon Call Analytics", ".json", aws.recognises_call, aws.read_call),
    "azure": Reader("Azure Speech", ".json", azure.recognises, azure.read),
    "deepgram": Reader("Deepgram", ".json", deepgram.recognises, deepgram.read),
    "google": Reader("Google Speech-to-Text", ".json", google.recognises, google.read),
    "rev": Reader("Rev AI", ".json", rev.recognises, rev.read),
    "json3": Reader("YouTube json3", ".json3", youtube.recognises_json3, youtube.read_json3),
    "youtube-transcript-api": Reader(
        "youtube-transcript-api", ".json", youtube.recognises_snippets, youtube.read_snippets
    ),
    "label-studio": Reader(
        "Label Studio export", ".json", label_studio.recognises, label_studio.read, recut=False
    ),
    "bundle": Reader(
        "Recording bundle", ".jsonl .ndjson", bundle.recognises, bundle.read, recut=False, cleans=True
    ),
}
TEXT_READERS = {
    "ttml": Reader("TTML", ".ttml .dfxp .xml", ttml.recognises, ttml.read),
    "eaf": Reader("ELAN", ".eaf", elan.recognises, elan.read, describe=elan.describe),
    "textgrid": Reader(
        "Praat TextGrid", ".textgrid", textgrid.recognises, textgrid.read, describe=textgrid.describe
    ),
    "captions": Reader("WebVTT or SRT", ".vtt .srt", captions.recognises, captions.read),
    "table": Reader("Table", ".csv .tsv .xlsx", table.recognises, table.read, describe=table.describe),
    "stm": Reader("STM", ".stm", nist.recognises_stm, nist.read_stm),
    "ctm": Reader("CTM", ".ctm", nist.recognises_ctm, nist.read_ctm),
    "typed": Reader("Typed transcript", ".txt .docx", typed.recognises, typed.read),
}
READERS = {
    **JSON_READERS,
    **TEXT_READERS,
    "streamhover": Reader(
        "StreamHover dataset", ".pkl", streamhover.recognises, streamhover.read, recut=False
    ),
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
    if streamhover.recognises(source):
        return "streamhover"
    if is_video_info(source):
        raise Fault("this holds a video's details but no speech. Add it together with the video's captions")
    for name, reader in (JSON_READERS if source.is_json else TEXT_READERS).items():
        if reader.recognises(source):
            return name
    unknown = "this is not a transcript in a format that Earmark reads"
    if source.is_json or root_name(source.text):
        raise UnknownFormat(unknown)
    if table.could_be(source):
        return "table"
    raise UnknownFormat(
        f"{unknown}. For plain text with no names or times, choose the typed format with --format typed"
    )
