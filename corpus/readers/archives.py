"""Unpacks zip and tar archives, within limits that stop a bomb and let gigabytes of media through."""

import bz2
import gzip
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from corpus.readers.faults import MEGABYTE, BadFile, Fault, shortened

MAX_UNPACKED_BYTES = 200 * 1024 * MEGABYTE
MAX_EXPANSION = 100
"""Times the archive's own size. Media hardly packs at all, and XML by about twenty."""
ALWAYS_ALLOWED_BYTES = 256 * MEGABYTE
MAX_MEMBERS = 50_000
MAX_NESTING = 3
MAX_FOLDER_DEPTH = 32

ZIP_OPENINGS = (b"PK\3\4", b"PK\5\6")
PACKINGS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    RuntimeError,
)
ESCAPES = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.(?:/|$)")


def is_archive(path: Path) -> bool:
    """Word, Excel and OpenDocument files are zips too, but not archives."""
    try:
        with _unwrapped(path) as file:
            opening = file.read(512)
    except (*DAMAGE, OSError):
        return False
    if not opening.startswith(ZIP_OPENINGS):
        return opening[257:262] == b"ustar"
    with suppress(*DAMAGE, OSError), zipfile.ZipFile(path) as archive:
        return {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    return True


def is_hidden(name: str) -> bool:
    """What operating systems and Office leave beside people's files."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def unpack(path: Path, into: Path, name: str) -> list[Path]:
    """The files, in order of name. An archive inside becomes a folder of the same name.

    A refusal is a `BadFile`, and leaves no file behind.
    """
    unpacking = Unpacking(path.stat().st_size)
    try:
        unpacking.unpack(path, into, nesting=1)
    except (Fault, *DAMAGE, OSError) as error:
        for written in unpacking.files:
            written.unlink(missing_ok=True)
        raise BadFile(name, None, _cause(error)) from None
    return sorted(unpacking.files)


def check_zip_member(member: zipfile.ZipInfo) -> None:
    if member.flag_bits & 1:
        raise Fault("it has a password. Save it without one")
    # Python unpacks the other methods with no bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Fault("it uses an unusual zip compression. Pack it again with Deflate, or as a tar")


class Unpacking:
    """One allowance of bytes and members, shared by an archive and those inside it."""

    def __init__(self, packed_bytes: int) -> None:
        self.allowed = min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed_bytes))
        self.written = self.members = 0
        self.files: set[Path] = set()

    def unpack(self, path: Path, into: Path, nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise Fault(f"it holds archives more than {MAX_NESTING} deep. Unpack the inner ones first")
        with path.open("rb") as file:
            members = self._zip_members(path) if file.read(4) in ZIP_OPENINGS else self._tar_members(path)
        for name, content in members:
            target = into / name
            self._write(content, target, name)
            if is_archive(target):
                inner = target.rename(target.with_name(f".packed-{nesting}"))
                self.files.remove(target)
                try:
                    self.unpack(inner, target, nesting + 1)
                finally:
                    inner.unlink()

    def check_room(self, more: int) -> None:
        if self.written + more > self.allowed:
            raise Fault(
                f"it unpacks to more than {self.allowed // MEGABYTE:,} MB, the limit for an archive of its"
                " size. Unpack it yourself and add the folder"
            )

    def _zip_members(self, path: Path) -> Iterator[tuple[str, IO[bytes]]]:
        with zipfile.ZipFile(path) as archive:
            # All of a zip can be checked before any of it is written.
            self.check_room(sum(member.file_size for member in archive.infolist()))
            names = [
                self._admit(_zip_name(member), plain=not stat.S_ISLNK(member.external_attr >> 16))
                for member in archive.infolist()
            ]
            for name, member in zip(names, archive.infolist(), strict=True):
                if name and not member.filename.endswith(("/", "\\")):
                    check_zip_member(member)
                    with archive.open(member) as content:
                        yield name, content

    def _tar_members(self, path: Path) -> Iterator[tuple[str, IO[bytes]]]:
        with (
            _unwrapped(path) as file,
            tarfile.open(fileobj=cast(IO[bytes], TarStream(file, self)), mode="r:") as archive,
        ):
            for member in archive:
                self.check_room(member.size)
                name = self._admit(member.name, plain=member.isfile() or member.isdir())
                if name and (content := archive.extractfile(member)):
                    yield name, content

    def _admit(self, name: str, *, plain: bool) -> str | None:
        """The path to write a member at, or None to skip it."""
        self.members += 1
        if self.members > MAX_MEMBERS:
            raise Fault(f"it holds more than the limit of {MAX_MEMBERS:,} files and folders")
        name = name.replace("\\", "/")
        if ESCAPES.search(name):
            raise Fault(f"“{shortened(name)}” points outside the archive")
        parts = PurePosixPath(name).parts
        if not parts or any(map(is_hidden, parts)):
            return None
        if not plain:
            raise Fault(f"“{shortened(name)}” is a link or a device. Pack the file itself")
        if len(parts) > MAX_FOLDER_DEPTH:
            raise Fault(f"“{shortened(name)}” is more than {MAX_FOLDER_DEPTH} folders deep")
        return "/".join(parts).encode(errors="replace").decode()

    def _write(self, content: IO[bytes], target: Path, name: str) -> None:
        if target.exists():
            raise Fault(f"it holds “{shortened(name)}” twice")
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            self.files.add(target)
            while chunk := content.read(MEGABYTE):
                self.check_room(len(chunk))
                self.written += file.write(chunk)


class TarStream:
    """tarfile holds a header of any claimed size in memory, and skips members by unpacking them."""

    def __init__(self, file: BufferedIOBase, unpacking: Unpacking) -> None:
        self._file = file
        self._unpacking = unpacking
        self.tell = file.tell
        self.seekable = file.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= MEGABYTE:
            raise Fault("one of its headers is larger than the limit of 1 MB")
        self._check_reach(self.tell())
        return self._file.read(size)

    def seek(self, position: int) -> int:
        self._check_reach(position)
        return self._file.seek(position)

    def _check_reach(self, position: int) -> None:
        self._unpacking.check_room(position - self._unpacking.written)


@contextmanager
def _unwrapped(path: Path) -> Iterator[BufferedIOBase]:
    with path.open("rb") as file:
        opener = next((opener for magic, opener in PACKINGS.items() if file.peek(6).startswith(magic)), None)
        yield opener(file) if opener else file


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    with suppress(UnicodeError):
        if not member.flag_bits & 0x800:
            return member.filename.encode("cp437").decode()
    return member.filename


def _cause(error: Exception) -> str:
    if isinstance(error, Fault):
        return error.cause
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be unpacked ({error.strerror})"
    return "the archive is damaged or cut short"
