"""Keeps uploaded files for the job that will read them."""

from pathlib import Path

from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile

from workspace.models import Job


def keep_uploads(job: Job, uploads: "list[UploadedFile[bytes]]") -> list[str]:
    """Files are stored by position, since their names are the sender's text. Returns the names."""
    storage = FileSystemStorage(job.folder)
    for position, upload in enumerate(uploads):
        storage.save(str(position), upload)
    return [upload.name or "upload" for upload in uploads]


def kept_upload(job: Job, position: int) -> Path:
    return job.folder / str(position)
