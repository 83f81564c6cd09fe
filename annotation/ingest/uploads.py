"""Ingest of uploaded files: at once, or after a preview.

An upload that waits is its preview job and that job's files. The preview is one of those files and not the
job's result, so that no words of a transcript outlive the upload in the database.
"""

from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from annotation.ingest.choices import Choice, Choices
from annotation.ingest.heard import Hear
from annotation.ingest.preview import FilePreview, preview
from annotation.ingest.report import IngestReport
from annotation.ingest.run import ingest, require_something_taken
from annotation.ingest.sources import Source
from corpus.readers.archives import ESCAPES, is_hidden
from workspace.errors import NotFound, Refused
from workspace.jobs.lifecycle import cancel_job, submit_job
from workspace.jobs.uploads import keep_uploads
from workspace.models import Job, JobStatus, Project, User
from workspace.progress import Progress
from workspace.wording import listed

LONGEST_PATH = 1000


class Arguments(Struct):
    names: list[str]
    choices: Choices
    transcribing: Any = None
    """What the job `transcribe` was asked, which only that job understands."""


class Choosing(Choice, kw_only=True):
    file: str | None = None
    """The file that it is for. Every file, if none is named."""
    alike: bool = False
    """Whether its columns, time unit and tiers are also for the files that have the same headers or tiers."""


def start_upload(
    project: Project,
    files: "list[UploadedFile[bytes]]",
    paths: list[str] | None,
    choice: Choice,
    by: User,
    *,
    with_preview: bool,
) -> Job:
    """`paths` gives each file's name with its folders, which an upload itself does not carry."""
    names = list(map(_checked_path, paths or [file.name or "upload" for file in files]))
    if len(names) != len(files):
        raise Refused(f"There are {len(files):,} files but {len(names):,} paths.", field="paths")
    arguments = Arguments(names, Choices(choice.checked()))
    name = "preview" if with_preview else "ingest"
    job = Job(project=project, started_by=by, name=name, keeps_files=with_preview)
    keep_uploads(job, files)
    return _submit(job, arguments)


def is_waiting(upload: Job) -> bool:
    return upload.keeps_files


def waiting_uploads(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(name="preview", keeps_files=True).only("project", "title").order_by("-id")


def choices_of(upload: Job) -> Choices:
    return _arguments(upload).choices


def preview_of(upload: Job) -> list[FilePreview]:
    """The latest that is complete. While the job is unfinished, it is that of the choices before."""
    _require_waiting(upload)
    stored = upload.files.read(_preview_file(upload.result["attempt"])) if upload.result else b"[]"
    return msgspec.json.decode(stored, type=list[FilePreview])


@transaction.atomic
def choose(upload: Job, choosing: Choosing) -> Job:
    """Runs the same job again, in place of any attempt that is under way."""
    upload = _afresh(upload)
    arguments, choice = _arguments(upload), choosing.checked()
    if choosing.file is None:
        arguments.choices.choose(choice, None)
    else:
        layouts = {file.report.file: file.layout for file in preview_of(upload)}
        if choosing.file not in layouts:
            raise Refused("The preview has no such file.", field="file")
        arguments.choices.choose(choice, [choosing.file])
        if choosing.alike and (layout := layouts[choosing.file]):
            shared = Choice(columns=choice.columns, time_unit=choice.time_unit, tiers=choice.tiers)
            arguments.choices.choose(shared, [name for name in layouts if layouts[name] == layout])
    upload.status, upload.finished_at, upload.error, upload.progress = JobStatus.QUEUED, None, "", 0
    return _submit(upload, arguments)


@transaction.atomic
def ingest_upload(upload: Job, by: User, *, transcribing: Struct | None = None) -> Job:
    upload, name = _stop(upload), "transcribe" if transcribing else "ingest"
    # With the same key it has the same files, and a bucket could not rename them.
    job = Job(project=upload.project, started_by=by, name=name, key=upload.key)
    return _submit(job, msgspec.structs.replace(_arguments(upload), transcribing=transcribing))


def discard_upload(upload: Job) -> None:
    with transaction.atomic():
        _stop(upload)
    upload.files.remove()


def preview_job(job: Job, progress: Progress) -> dict[str, int]:
    _require_waiting(job)
    folder = job.files.fetch()
    files = preview(job.project, _sources(job, folder), choices_of(job), folder / "unpacked", progress)
    with transaction.atomic():
        # The upload may have been discarded meanwhile, and then nothing would remove this.
        _afresh(job).files.write(_preview_file(job.attempt), msgspec.json.encode(files))
    return {"attempt": job.attempt}


def ingest_job(job: Job, progress: Progress, hear: Hear | None = None) -> IngestReport:
    folder = job.files.fetch()
    report = ingest(
        job.project,
        _sources(job, folder),
        progress,
        choices=choices_of(job),
        unpack_into=folder / "unpacked",
        hear=hear,
    )
    require_something_taken(report)
    return report


def _submit(job: Job, arguments: Arguments) -> Job:
    dropped = dict.fromkeys(name.partition("/")[0] for name in arguments.names)
    job.title, job.arguments = f"{job.name.capitalize()} {listed(dropped, most=2)}", arguments
    return submit_job(job)


def _arguments(job: Job) -> Arguments:
    return msgspec.convert(job.arguments, Arguments)


def _checked_path(path: str) -> str:
    path = path.replace("\\", "/")
    if ESCAPES.search(path) or "\0" in path or not PurePosixPath(path).name or len(path) > LONGEST_PATH:
        raise Refused(
            f"A path must name a file inside the upload, in at most {LONGEST_PATH:,} characters.",
            field="paths",
        )
    return PurePosixPath(path).as_posix()


def _sources(job: Job, folder: Path) -> list[Source]:
    return [
        Source(_laid_out(folder / str(position), name), name, "/" in name, "move")
        for position, name in enumerate(_arguments(job).names)
        if "/" not in name or not any(map(is_hidden, name.split("/")))
    ]


def _laid_out(kept: Path, name: str) -> Path:
    """A corpus is known by its layout. A name that repeats, or that this disk cannot hold, is in none."""
    named = kept.parent / "named" / name
    with suppress(OSError):
        named.parent.mkdir(parents=True, exist_ok=True)
        if not named.exists():
            named.hardlink_to(kept)
        return named if named.samefile(kept) else kept
    return kept


def _preview_file(attempt: int) -> str:
    return f"preview-{attempt}.json"


def _afresh(upload: Job) -> Job:
    upload = Job.objects.get(pk=upload.pk)
    _require_waiting(upload)
    return upload


def _stop(upload: Job) -> Job:
    upload = _afresh(upload)
    if upload.unfinished:
        cancel_job(upload)
    Job.objects.filter(pk=upload.pk).update(keeps_files=False)
    return upload


def _require_waiting(upload: Job) -> None:
    if not is_waiting(upload):
        raise NotFound("These files were ingested or discarded, or waited for more than a day.")
