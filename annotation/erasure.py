"""Erasing a recording, with everything that holds its words or its sound."""

from typing import Annotated

from django.core.files.storage import default_storage
from django.db import transaction
from msgspec import Meta, Struct

from annotation.models import Label, Release
from annotation.releases.format import MANIFEST, holds_recording, read_manifest
from annotation.releases.stored import remove_abandoned_releases, remove_release_files
from annotation.suggestions.stored import refresh_suggestions
from corpus.models import Recording
from workspace.database import scrub
from workspace.errors import Conflict, Refused
from workspace.jobs.lifecycle import submit_job
from workspace.models import UNFINISHED, Job, User
from workspace.progress import Progress
from workspace.shapes import plain


class Erasing(Struct, forbid_unknown_fields=True):
    reason: Annotated[str, Meta(min_length=1, max_length=500)]
    """It is written into the manifest of each release that is withdrawn."""


@transaction.atomic
def erase_recording(recording: Recording, erasing: Erasing, by: User) -> Job:
    """Its rows go at once. The job that is returned removes its files and withdraws the releases."""
    project = recording.project
    if project.jobs.filter(name="release", status__in=UNFINISHED).exists():
        raise Conflict("A release is being made. Wait for it or cancel it, and then erase the recording.")
    arguments = {
        "key": recording.key,
        "media": recording.media.name,
        "reason": erasing.reason,
        "releases": list(project.releases.filter(withdrawn="").values_list("id", flat=True)),
    }
    # Labels refuse to go unless all that protects them goes in the same step.
    recording.tasks.update(basis=None)
    Label.objects.filter(recording=recording).delete()
    recording.delete()
    title = f"Erase {recording.key}"
    return submit_job(Job(project=project, started_by=by, name="erase", title=title, arguments=arguments))


def erase_job(job: Job, progress: Progress) -> dict[str, list[int]]:
    key, media, reason = job.arguments["key"], job.arguments["media"], job.arguments["reason"]
    if media and not Recording.objects.filter(media=media).exists():
        default_storage.delete(media)
    remove_abandoned_releases(job.project)
    releases = job.project.releases.filter(pk__in=job.arguments["releases"], manifest__isnull=False)
    for done, release in enumerate(releases):
        progress.advance("Withdrawing releases", done, len(releases))
        try:
            _withdraw_if_held(release, key, reason, progress)
        except Refused as refusal:
            progress.log(f"Release {release.number} could not be checked; remove it yourself. {refusal}")
    # A run that learned from the recording may be making previews or suggestions, and can repeat its words.
    unfit = job.project.releases.exclude(withdrawn="").values("runs")
    for previewer in job.project.previewers.filter(run__in=unfit):
        progress.log(f"Dropped the previews from {previewer.name}.")
        previewer.delete()
    refresh_suggestions(job.project.queues.all())
    scrub()
    return {"withdrawn": list(releases.exclude(withdrawn="").values_list("number", flat=True))}


def _withdraw_if_held(release: Release, key: str, reason: str, progress: Progress) -> None:
    # The row is marked first, so that an attempt that is cut short is finished by the next.
    if not release.withdrawn:
        folder = release.files.fetch(MANIFEST, "recordings/")
        if plain(read_manifest(folder)) != release.manifest:
            raise Refused(f"{folder} now holds another release.")
        if not holds_recording(folder, key):
            return
        release.withdrawn = reason
        release.save(update_fields=["withdrawn"])
    remove_release_files(release, reason)
    progress.log(f"Withdrew release {release.number}.")
