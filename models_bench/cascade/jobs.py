"""The study as a job. Its result holds only figures, and its runs and transcripts go when it ends."""

import msgspec
from msgspec import Struct

from annotation.models import Release
from annotation.releases.stored import require_ready
from models_bench.cascade.results import Cascade
from models_bench.cascade.study import Study, run_study
from models_bench.runs import require_hub_names
from workspace.errors import Conflict
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, JobStatus, User
from workspace.progress import Progress


class Arguments(Struct):
    release: int
    study: Study


def has_media(release: Release) -> bool:
    return any(name.startswith("media/") for name in (release.manifest or {}).get("files", ()))


def start_study(release: Release, study: Study, by: User) -> Job:
    require_ready(release)
    study.check()
    require_hub_names("wav2vec2", study.preset, study.wav2vec2)
    require_hub_names("teaser", study.preset, study.teaser)
    if not has_media(release):
        raise Conflict(f"Release {release.number} holds no media; make one that copies it in.")
    title, arguments = f"Study the cascade on release {release.number}", Arguments(release.pk, study)
    return submit_job(
        Job(project=release.project, started_by=by, name="cascade", title=title, arguments=arguments)
    )


def cascade_job(job: Job, progress: Progress) -> Cascade:
    asked, files = msgspec.convert(job.arguments, Arguments), job.files
    release = job.project.releases.get(pk=asked.release)
    return run_study(asked.study, release.folder, files.fetch(), files, progress)


def latest_cascade(release: Release) -> Cascade | None:
    jobs = release.project.jobs.filter(name="cascade", arguments__release=release.pk)
    job = jobs.filter(status=JobStatus.SUCCEEDED).first()
    return msgspec.convert(job.result, Cascade) if job else None
