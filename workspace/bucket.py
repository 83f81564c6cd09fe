"""Stored files in an S3 bucket. Its errors are raised as a disk's would be."""

import errno
import io
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from django.core.files import File
from django.core.files.storage import default_storage
from storages.backends.s3 import S3Storage

from workspace.files import Stamps, StoredFolder

BYTES_A_REQUEST = 2**21
FILES_AT_ONCE = 8
CLIENT = Config(
    connect_timeout=5,
    read_timeout=60,
    retries={"mode": "standard", "total_max_attempts": 4},
    max_pool_connections=100,
    signature_version="s3v4",
    # Many servers other than Amazon's refuse the checksums that boto3 adds by default.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _as_disk_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response["Error"].get("Code")
        if code in ("404", "NoSuchKey"):
            raise FileNotFoundError(errno.ENOENT, "The storage has no such file") from error
        if error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500:
            raise ConnectionError(errno.EIO, f"The storage failed with {code}") from error
        raise OSError(errno.EIO, f"The storage answered {code}") from error
    except NoCredentialsError as error:
        raise PermissionError(errno.EACCES, "There are no keys for the storage") from error
    except (BotoCoreError, Boto3Error) as error:
        raise ConnectionError(errno.EIO, "The storage cannot be reached") from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    client_config = CLIENT

    @property
    def client(self) -> Any:
        return self.bucket.meta.client

    def address(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket_name, "Key": self._normalize_name(name)}

    def _open(self, name: str, mode: str = "rb") -> BinaryIO:
        """django-storages would download all of a file before it gave the first byte."""
        return io.BufferedReader(_RangedReader(self, name), BYTES_A_REQUEST)

    @_as_disk_errors()
    def size(self, name: str) -> int:
        return int(self.client.head_object(**self.address(name))["ContentLength"])

    def exists(self, name: str) -> bool:
        with suppress(FileNotFoundError):
            return self.size(name) >= 0
        return False

    _save = _as_disk_errors()(S3Storage._save)
    delete = _as_disk_errors()(S3Storage.delete)


class _RangedReader(io.RawIOBase):
    def __init__(self, storage: BucketStorage, name: str) -> None:
        self._client, self._address = storage.client, storage.address(name)
        self._size, self._position = storage.size(name), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    @_as_disk_errors()
    def readinto(self, buffer: Any) -> int:
        end = min(self._position + len(buffer), self._size)
        if end <= self._position:
            return 0
        wanted = f"bytes={self._position}-{end - 1}"
        piece = self._client.get_object(**self._address, Range=wanted)["Body"].read()
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def readall(self) -> bytes:
        """The inherited one would make a request for each 8 kB."""
        rest = bytearray(max(self._size - self._position, 0))
        return bytes(rest[: self.readinto(rest)])


class BucketFolder(StoredFolder):
    def __init__(self, name: str, path: Path, stamps: Stamps) -> None:
        super().__init__(path)
        self._name, self._stamps, self._storage = name, stamps, cast(BucketStorage, default_storage)

    @_as_disk_errors()
    def sizes(self) -> dict[str, int]:
        bucket, prefix = self._storage.address(f"{self._name}/").values()
        # A listing comes in pages of a thousand at most.
        pages = self._storage.client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
        found = (each for page in pages for each in page.get("Contents", ()))
        return {each["Key"].removeprefix(prefix): each["Size"] for each in found if each["Key"][-1] != "/"}

    def has(self, name: str) -> bool:
        return self._storage.exists(f"{self._name}/{name}")

    def open(self, name: str) -> BinaryIO:
        return cast(BinaryIO, self._storage.open(f"{self._name}/{name}"))

    @_as_disk_errors()
    def read(self, name: str) -> bytes:
        """In one request, so that a file that is replaced meanwhile is read as the old or the new."""
        return bytes(self._body(name).read())

    def write(self, name: str, content: bytes) -> None:
        self._storage.save(f"{self._name}/{name}", File(io.BytesIO(content)))

    def take(self, name: str, source: Path) -> None:
        with source.open("rb") as file:
            self._storage.save(f"{self._name}/{name}", File(file))

    def delete(self, name: str) -> None:
        self._storage.delete(f"{self._name}/{name}")

    def remove(self) -> None:
        with ThreadPoolExecutor(FILES_AT_ONCE) as pool:
            list(pool.map(self.delete, self.sizes()))
        super().remove()

    def fetch(self, *beginnings: str) -> Path:
        wanted = [
            name
            for name in self.sizes()
            if name.startswith(beginnings or "")
            and self.path / name not in self._stamps
            and ".." not in name.split("/")
            and not name.startswith("/")
        ]
        with ThreadPoolExecutor(FILES_AT_ONCE) as pool:
            list(pool.map(self._download, wanted))
        return self.path

    def publish(self, *last: str) -> None:
        here = self._on_disk()

        def order(name: str) -> tuple[list[bool], int]:
            return [name.startswith(each) for each in reversed(last)], here[name].stat().st_mtime_ns

        for name in sorted(here, key=order):
            if self._stamps.get(here[name]) != (stamp := _stamp(here[name])):
                self.take(name, here[name])
                self._stamps[here[name]] = stamp
        for path in [each for each in self._stamps if each.is_relative_to(self.path) and not each.exists()]:
            self.delete(path.relative_to(self.path).as_posix())
            del self._stamps[path]

    def _body(self, name: str) -> Any:
        return self._storage.client.get_object(**self._storage.address(f"{self._name}/{name}"))["Body"]

    @_as_disk_errors()
    def _download(self, name: str) -> None:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            shutil.copyfileobj(self._body(name), file, BYTES_A_REQUEST)
        self._stamps[path] = _stamp(path)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
