"""Verifying and comparing a project's releases. Both read whole folders, so both are jobs."""

from annotation.models import Release
from annotation.releases.differences import Differences, compare_releases
from annotation.releases.format import read_manifest
from annotation.releases.stored import require_ready
from annotation.releases.verify import Verdict, verdict_on, verify_release
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, User
from workspace.progress import Progress
from workspace.shapes import plain


def start_verifying(release: Release, by: User) -> Job:
    require_ready(release)
    title, arguments = f"Verify release {release.number}", {"release": release.pk}
    return submit_job(
        Job(project=release.project, started_by=by, name="verify", title=title, arguments=arguments)
    )


def verify_job(job: Job, progress: Progress) -> Verdict:
    release = job.project.releases.get(pk=job.arguments["release"])
    folder = release.folder
    if plain(read_manifest(folder)) != release.manifest:
        return verdict_on(folder, ["The manifest is not the one that the release was made with."])
    return verify_release(folder, progress)


def start_comparing(before: Release, after: Release, by: User) -> Job:
    require_ready(before)
    require_ready(after)
    title = f"Changes from release {before.number} to release {after.number}"
    arguments = {"before": before.pk, "after": after.pk}
    return submit_job(
        Job(project=after.project, started_by=by, name="compare", title=title, arguments=arguments)
    )


def compare_job(job: Job, progress: Progress) -> Differences:
    before, after = (job.project.releases.get(pk=job.arguments[side]) for side in ("before", "after"))
    return compare_releases(before.folder, after.folder, progress)
