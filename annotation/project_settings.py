"""Changing a project's settings. It is here because a new clip length reaches clips and queues."""

from typing import Annotated

from django.db import transaction
from msgspec import Meta, Struct

from annotation.labels import has_work
from annotation.previews.previewers import keep_up
from annotation.tasks import fill_queue
from corpus.liveness import live_ids
from corpus.models import Clip
from corpus.recordings import recut
from corpus.text.language import language
from workspace.errors import Conflict, Refused
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, Project, User
from workspace.progress import Progress
from workspace.shapes import Name

ClipSeconds = Annotated[int, Meta(ge=10, le=7200)]


class ProjectChanges(Struct, forbid_unknown_fields=True):
    name: Name | None = None
    language: Name | None = None
    """For recordings ingested from now on, unless their file states one."""
    clip_seconds: ClipSeconds | None = None


def language_code(name: str) -> str:
    try:
        return language(name).code
    except Refused as refusal:
        raise Refused(str(refusal), field="language") from None


@transaction.atomic
def change_project(project: Project, changes: ProjectChanges, by: User | None = None) -> Job | None:
    """A new clip length for stored recordings takes a job, which is returned."""
    project.refresh_from_db()
    project.name = changes.name or project.name
    project.language = language_code(changes.language or project.language)
    job = None
    if changes.clip_seconds not in (None, project.clip_seconds):
        if project.recordings.exists():
            _require_no_work(project)
            title = f"Cut clips of {changes.clip_seconds} seconds"
            arguments = {"clip_seconds": changes.clip_seconds}
            job = submit_job(
                Job(project=project, started_by=by, name="recut", title=title, arguments=arguments)
            )
        else:
            project.clip_seconds = changes.clip_seconds or project.clip_seconds
    project.save()
    return job


@transaction.atomic
def recut_job(job: Job, progress: Progress) -> dict[str, int]:
    project = job.project
    _require_no_work(project)
    project.clip_seconds = job.arguments["clip_seconds"]
    project.save(update_fields=["clip_seconds"])
    for recording in project.recordings.all():
        recut(recording, project.clip_seconds)
    for queue in project.queues.all():
        fill_queue(queue)
    keep_up(project)
    return {"clips": Clip.objects.filter(recording__project=project).count()}


def _require_no_work(project: Project) -> None:
    if live_ids(project):
        raise Conflict("The clip length is fixed while a recording is live.", field="clip_seconds")
    if has_work(project.recordings.all()):
        raise Conflict("The clip length is fixed, since labelling has begun.", field="clip_seconds")
