"""Uploaded files: written straight into the data folder, and stored for the job that will read them."""

import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.db import transaction
from django.utils import timezone

from workspace.errors import Refused
from workspace.models import Job

GIGABYTE = 10**9
MOST_UPLOAD_BYTES = 100 * GIGABYTE
# The database must not be starved by an upload.
SPARE_BYTES = GIGABYTE // 10
ABANDONED_SECONDS = 24 * 3600


class Received(UploadedFile):  # type: ignore[type-arg]
    """It holds no file open, since an upload may have more files than a process can."""

    def __init__(self, path: Path, name: str | None, size: int) -> None:
        super().__init__(name=name, size=size)
        self._path = path

    def temporary_file_path(self) -> str:
        return str(self._path)

    def close(self) -> None:
        pass


class Receiver(FileUploadHandler):
    """Streams each file of a request into `folder`."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    def handle_raw_input(self, input_data: Any, meta: Any, content_length: int, *_: Any, **__: Any) -> None:  # type: ignore[override]
        if content_length > MOST_UPLOAD_BYTES:
            raise Refused(f"Send at most {MOST_UPLOAD_BYTES // GIGABYTE} GB at once.", field="files")
        if content_length + SPARE_BYTES > shutil.disk_usage(self._folder).free:
            raise Refused("The server's disk has no room for these files.", field="files")

    def new_file(self, *positional: Any, **named: Any) -> None:
        super().new_file(*positional, **named)
        self._path = self._folder / str(uuid.uuid4())
        self._path.touch()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        with self._path.open("ab") as file:
            file.write(raw_data)

    def file_complete(self, file_size: int) -> Received:
        return Received(self._path, self.file_name, file_size)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It is on the disk that media is stored on, so that a file can be moved from it."""
    folder = _uploads() / str(uuid.uuid4())
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def keep_uploads(job: Job, uploads: "list[UploadedFile[bytes]]") -> list[str]:
    """Files are stored by position, since their names are the sender's text. Returns the names."""
    files = job.files
    try:
        for position, upload in enumerate(uploads):
            if hasattr(upload, "temporary_file_path"):
                files.take(str(position), Path(upload.temporary_file_path()))
            else:
                files.write(str(position), b"".join(upload.chunks()))
    except OSError:
        files.remove()
        raise
    return [upload.name or "upload" for upload in uploads]


def kept_upload(job: Job, position: int) -> Path:
    """For the job itself. To read many, fetch `job.files` once."""
    return job.files.fetch() / str(position)


def drop_abandoned_uploads() -> None:
    """Removes what has waited untouched for a day, and what a killed process left."""
    long_ago = timezone.now() - timedelta(seconds=ABANDONED_SECONDS)
    abandoned = Job.objects.filter(keeps_files=True, finished_at__lt=long_ago)
    for job in abandoned:
        with transaction.atomic():
            if abandoned.filter(pk=job.pk).update(keeps_files=False):
                job.files.remove()
    for folder in _uploads().glob("*"):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _uploads() -> Path:
    return Path(settings.EARMARK_HOME, "uploads")
