"""The files that a person gives, with folders listed and archives unpacked."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from corpus.media import Keeping
from corpus.media_types import media_type
from corpus.readers.archives import is_hidden, unpack
from workspace.errors import Refused


class Source(NamedTuple):
    path: Path
    name: str
    """What its owner calls it, with its folders."""
    found: bool = False
    """It came in a folder or an archive, so it may be a stray."""
    keeping: Keeping = "copy"
    """What becomes of it if it is media."""


def sources_at(path: Path, keeping: Keeping) -> list[Source]:
    if not path.exists():
        raise Refused(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [Source(path, _shown(path), keeping=keeping)]
    files = _files_in(path)
    if not files:
        raise Refused(f"{path} holds no transcripts and no media.")
    return [Source(file, _shown(file), True, keeping) for file in files]


def media_beside(sources: Iterable[Source], keeping: Keeping) -> Iterator[Source]:
    """Media in the files' folders, or in a `media` folder there, that is not among them."""
    given = dict.fromkeys(source.path for source in sources)
    for folder in dict.fromkeys(file.parent for file in given):
        for file in sorted([*folder.glob("*"), *folder.glob("media/*")]):
            if media_type(file.name) and file not in given and file.is_file():
                yield Source(file, _shown(file), True, keeping)


def unpacked(archive: Source, into: Path) -> list[Source]:
    """An archive that is in `into` already, from a preview or an earlier attempt, is not unpacked again."""
    if not into.exists():
        partial = into.with_name(str(uuid.uuid4()))
        partial.mkdir(parents=True)
        unpack(archive.path, partial, archive.name)
        # An attempt that was being stopped may have finished first.
        with suppress(OSError):
            partial.rename(into)
    files = _files_in(into)
    if not files:
        raise Refused(f"{archive.name}: the archive holds no files.")
    return [Source(file, f"{archive.name}/{_shown(file.relative_to(into))}", True, "move") for file in files]


def _files_in(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if not any(map(is_hidden, file.relative_to(folder).parts)) and file.is_file()
    ]


def _shown(path: Path) -> str:
    """A name on disk need not be valid UTF-8."""
    return path.as_posix().encode(errors="replace").decode()
