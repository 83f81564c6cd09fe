"""Reads a folder whole, for `convert`: its corpora and transcripts, with the details that lie beside them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.readers import TRANSCRIPT_SUFFIXES, read_details, read_file
from corpus.readers.archives import is_archive, is_hidden, unpack
from corpus.readers.corpora import find_corpora
from corpus.readers.details import Details
from corpus.readers.faults import BadFile, NotTranscript, shortened
from corpus.readers.options import ReadOptions
from corpus.transcript import Transcript

JOINED_FIELDS = ("title", "description", "group", "split", "licence", "media", "source_url")


def read_folder(
    folder: Path, language: str, options: ReadOptions, log: Callable[[str], None]
) -> Iterator[Transcript]:
    """A file that is no transcript is logged and skipped. A damaged transcript raises `BadFile`."""
    with TemporaryDirectory() as scratch:
        names = dict(_files(folder, Path(scratch)))
        corpora = find_corpora(list(names))
        for corpus in corpora:
            for path in corpus.files:
                names.pop(path, None)
        details: dict[str, list[Details]] = {}
        for path, name in list(names.items()):
            if not name.lower().endswith(TRANSCRIPT_SUFFIXES):
                log(f"{name}: skipped, since it is not named like a transcript.")
            elif (found := read_details(path, language=language, name=name, options=options)) is None:
                continue
            else:
                for each in found:
                    for recording in each.ids:
                        details.setdefault(recording, []).append(each)
            del names[path]
        readings = [(corpus.name, corpus.read(language)) for corpus in corpora] + [
            (name, read_file(path, language=language, name=name, options=options))
            for path, name in names.items()
        ]
        origins: dict[str, str] = {}
        for name, reading in readings:
            try:
                for transcript in reading:
                    if (origin := origins.setdefault(transcript.id, name)) != name:
                        raise BadFile(
                            name, None, f"the id “{shortened(transcript.id)}” is already used by {origin}"
                        )
                    yield _with_details(transcript, details.get(transcript.id, []))
            except NotTranscript:
                log(f"{name}: skipped, since it is not a transcript.")


def _files(folder: Path, scratch: Path) -> Iterator[tuple[Path, str]]:
    """Each file with its name in the folder. Archives are unpacked into `scratch`."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if not path.is_file() or any(map(is_hidden, name.parts)):
            continue
        for member in unpack(path, scratch / name, name.as_posix()) if is_archive(path) else [path]:
            yield member, (name if member == path else member.relative_to(scratch)).as_posix()


def _with_details(transcript: Transcript, details: list[Details]) -> Transcript:
    for each in details:
        for field in JOINED_FIELDS:
            setattr(transcript, field, getattr(each, field) or getattr(transcript, field))
    return transcript
