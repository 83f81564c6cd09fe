"""The releases that a project knows of, for pages and runs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from msgspec import Meta
from zipstream import ZipStream

from annotation.models import Release
from annotation.releases.format import (
    MANIFEST,
    Manifest,
    holds_recording,
    read_manifest,
    row_counts,
    withdraw,
)
from annotation.releases.write import ReleaseOptions, remove_parts, write_release
from corpus.liveness import ended_only
from corpus.selection import require_clips, select
from workspace.errors import Conflict, Refused
from workspace.files import StoredFolder, files_are_shared
from workspace.jobs.lifecycle import submit_job, this_attempt
from workspace.models import UNFINISHED, Job, JobStatus, Project, User
from workspace.progress import Progress
from workspace.shapes import plain


class NewRelease(ReleaseOptions, kw_only=True):
    note: Annotated[str, Meta(max_length=200)] = ""


def start_release(project: Project, new: NewRelease, by: User | None = None) -> Release:
    require_clips(ended_only(project, select(project, new.filters)))
    return _add_release(project, new, by)


def release_to_folder(
    project: Project, options: ReleaseOptions, folder: Path, progress: Progress
) -> Manifest:
    """For a command. The release is noted, so that pages can use it and an erasure can withdraw it."""
    erasures = project.jobs.filter(name="erase")
    earlier = set(erasures.values_list("id", flat=True))
    manifest = write_release(project, options, folder, progress)
    with transaction.atomic():
        # An erasure waits for a job, but knows nothing of this release until now.
        for erased in erasures.exclude(pk__in=earlier).values_list("arguments", flat=True):
            if holds_recording(folder, erased["key"]):
                withdraw(folder, erased["reason"])
                raise Conflict(
                    f"{erased['key']} was erased meanwhile, so the release was withdrawn. Make a new one."
                )
        known = project.releases.filter(path=str(folder), manifest=plain(manifest), withdrawn="").first()
        release = known or Release.objects.create(
            project=project,
            number=_next_number(project),
            note=folder.name[:200],
            options=plain(options),
            job=Job.objects.create(
                project=project,
                name="release",
                title=f"Write a release to {folder.name}"[:200],
                status=JobStatus.SUCCEEDED,
                progress=1,
                finished_at=timezone.now(),
            ),
            manifest=plain(manifest),
            path=str(folder),
        )
    if files_are_shared() and not release.files.has(MANIFEST):
        for name in [*manifest.files, MANIFEST]:
            release.files.take(name, folder / name)
    return manifest


@transaction.atomic
def _add_release(project: Project, new: NewRelease, by: User | None) -> Release:
    number = _next_number(project)
    job = submit_job(Job(project=project, started_by=by, name="release", title=f"Make release {number}"))
    return Release.objects.create(project=project, number=number, note=new.note, options=plain(new), job=job)


def _next_number(project: Project) -> int:
    return int(project.releases.aggregate(last=Max("number", default=0))["last"]) + 1


def release_job(job: Job, progress: Progress) -> dict[str, int]:
    release, files = job.release, job.release.files
    remove_abandoned_releases(job.project)
    # An earlier attempt may have finished the folder and died before it could say so.
    if not files.has(MANIFEST):
        files.remove()
        write_release(job.project, msgspec.convert(release.options, NewRelease), files.path, progress)
        try:
            files.publish(MANIFEST)
        except OSError:
            files.remove()
            raise
    remove_parts(files.path)
    manifest = read_manifest(files.fetch(MANIFEST))
    with transaction.atomic():
        # Once its job has been cancelled, its files may be removed at any moment.
        unfinished = Release.objects.filter(job__in=this_attempt(job), manifest__isnull=True)
        finished_now = unfinished.update(manifest=plain(manifest))
        tested = {table for table, rows in row_counts(manifest).items() if rows["test"]}
        if finished_now and tested - {"recordings"}:
            title, arguments = f"Score the baselines on release {release.number}", {"release": release.pk}
            submit_job(
                Job(
                    project=job.project,
                    started_by=job.started_by,
                    name="score",
                    title=title,
                    arguments=arguments,
                )
            )
    return {"release": release.pk}


def remove_abandoned_releases(project: Project) -> None:
    """The files of those whose job was cancelled or failed. They hold transcripts, and take room."""
    for release in project.releases.filter(manifest__isnull=True).exclude(job__status__in=UNFINISHED):
        release.files.remove()
        remove_parts(release.files.path)


def require_ready(release: Release) -> None:
    if release.manifest is None:
        raise Conflict(f"Release {release.number} is not finished.", field="release")
    if release.withdrawn:
        raise Conflict(f"Release {release.number} was withdrawn: {release.withdrawn}", field="release")


def zipped(release: Release) -> tuple[str, ZipStream]:
    """The archive's name and its bytes, which are read only as they are sent."""
    require_ready(release)
    name = f"{release.project.slug}-release-{release.number}"
    archive = ZipStream(sized=True)
    names = [MANIFEST, *sorted(msgspec.convert(release.manifest, Manifest).files)]
    sizes = release.files.sizes()
    if not sizes.keys() >= set(names):
        raise Conflict(f"The folder of release {release.number} was moved or changed; make a new release.")
    for file in names:
        archive.add(_pieces(release.files, file), f"{name}/{file}", size=sizes[file])
    return f"{name}.zip", archive


def _pieces(files: StoredFolder, name: str) -> Iterator[bytes]:
    with files.open(name) as file:
        yield from iter(partial(file.read, 2**18), b"")


def remove_release_files(release: Release, reason: str) -> None:
    """Leaves only its manifest, with the reason. A command's own folder goes too, if it is within reach."""
    withdraw(release.files.fetch(MANIFEST), reason)
    if files_are_shared():
        release.files.publish()
        for name in release.files.sizes().keys() - {MANIFEST}:
            release.files.delete(name)
        if release.path:
            written = plain(read_manifest(Path(release.path)))
            written.pop("withdrawn", None)
            if written != release.manifest:
                raise Refused(f"{release.path} now holds another release.")
            withdraw(Path(release.path), reason)
