"""Stored files: releases, runs, media and jobs' files. They are in the data folder, or else in a bucket."""

import os
import shutil
import threading
import uuid
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.signals import request_finished

# When each copied file was last the same as its original, as its size and time.
Stamps = dict[Path, tuple[int, int]]


class StoredFolder:
    """A folder that every machine can reach. This one is on the disk; `workspace.bucket` has the other kind.

    A request reads single files, with `open` and `read`. A job that needs paths calls `fetch`, and then
    `publish` if it wrote there.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        """Where `fetch` puts it."""

    def sizes(self) -> dict[str, int]:
        """Each file's bytes, by its name inside the folder."""
        return {name: path.stat().st_size for name, path in self._on_disk().items()}

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def open(self, name: str) -> BinaryIO:
        """Seekable, and read only as far as it is used. Raises FileNotFoundError."""
        return (self.path / name).open("rb")

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def write(self, name: str, content: bytes) -> None:
        """The file appears whole or not at all."""
        target = self.path / name
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{uuid.uuid4()}")
        partial.write_bytes(content)
        partial.replace(target)

    def take(self, name: str, source: Path) -> None:
        """Stores a file from the data folder, which may be moved."""
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, self.path / name)

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def fetch(self, *beginnings: str) -> Path:
        """Its files on this machine until the job or request ends: all, or those whose names begin so."""
        return self.path

    def publish(self, *last: str) -> None:
        """Stores what changed in `path`. Names that begin as in `last` go after others, in that order."""

    def _on_disk(self) -> dict[str, Path]:
        return {
            path.relative_to(self.path).as_posix(): path for path in self.path.rglob("*") if path.is_file()
        }


def sync(*paths: Path) -> None:
    """Puts files, and the names in folders, on the disk, so that they outlast a power cut as a row does."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def files_are_shared() -> bool:
    """Whether they are in a bucket, so that other machines may be at work."""
    return not isinstance(default_storage, FileSystemStorage)


def stored_folder(name: str) -> StoredFolder:
    if not files_are_shared():
        return StoredFolder(Path(settings.EARMARK_HOME, name))
    from workspace.bucket import BucketFolder

    return BucketFolder(name, _copies.folder() / name, _copies.stamps)


class _Copies(threading.local):
    """Each thread fetches into a folder of its own. None is kept, since an erasure could not reach it."""

    def __init__(self) -> None:
        self.stamps: Stamps = {}
        self.used = False

    def folder(self) -> Path:
        self.used = True
        return Path(settings.EARMARK_HOME, "copies", f"{os.getpid()}-{threading.get_ident()}")


_copies = _Copies()


def drop_copies(**_: object) -> None:
    if _copies.used:
        shutil.rmtree(_copies.folder(), ignore_errors=True)
        _copies.stamps, _copies.used = {}, False


def drop_dead_copies() -> None:
    """Those of processes that were killed."""
    for folder in Path(settings.EARMARK_HOME, "copies").glob("*-*"):
        with suppress(PermissionError):
            try:
                os.kill(int(folder.name.partition("-")[0]), 0)
            except ProcessLookupError:
                shutil.rmtree(folder, ignore_errors=True)


request_finished.connect(drop_copies)
