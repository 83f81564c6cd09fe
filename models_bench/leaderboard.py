"""Scoring as a job, and the leaderboard that it fills."""

from django.core.files.uploadedfile import UploadedFile

from annotation.models import Release
from annotation.releases.stored import require_ready
from models_bench.models import Entry, Origin, Run
from models_bench.registry import BASELINES
from models_bench.score import score
from workspace.errors import Refused
from workspace.jobs.lifecycle import submit_job
from workspace.jobs.uploads import keep_uploads, kept_upload
from workspace.models import Job, User
from workspace.progress import Progress
from workspace.shapes import plain


def start_scoring(
    release: Release, by: User | None, *, run: Run | None = None, upload: UploadedFile | None = None
) -> Job:
    """Scores the run or the uploaded predictions, and always any baseline that the leaderboard lacks."""
    require_ready(release)
    job = Job(project=release.project, started_by=by, name="score", arguments={"release": release.pk})
    what = "the baselines"
    if run:
        job.arguments["run"], what = run.pk, run.name
    elif upload:
        job.arguments["upload"] = what = keep_uploads(job, [upload])[0]
    job.title = f"Score {what} on release {release.number}"
    return submit_job(job)


def score_job(job: Job, progress: Progress) -> dict[str, int]:
    release = job.project.releases.get(pk=job.arguments["release"])

    def enter(origin: Origin, key: object, name: str, system: object) -> None:
        if release.entries.filter(origin=origin, key=key).exists():
            return
        try:
            scores = plain(score(str(system), release.folder, progress=progress)) | {"system": name}
        except Refused as refusal:
            # The message may name a path in the data folder, which means nothing to the reader.
            raise Refused(str(refusal).replace(str(system), name)) from None
        release.entries.get_or_create(origin=origin, key=key, defaults={"name": name[:200], "scores": scores})
        progress.log(f"Scored {name}.")

    for name in BASELINES["summaries"]:
        enter(Origin.BASELINE, name, name, name)
    if "run" in job.arguments:
        run = job.project.runs.get(pk=job.arguments["run"])
        enter(Origin.RUN, run.pk, run.name, run.folder)
    if "upload" in job.arguments:
        enter(Origin.UPLOAD, job.pk, job.arguments["upload"], kept_upload(job, 0))
    return {"release": release.pk}


def leaderboard(release: Release) -> list[Entry]:
    """Best F1 with five utterances first."""
    return sorted(release.entries.order_by("id"), key=lambda entry: -entry.scores["at"]["5"]["f1"]["value"])
