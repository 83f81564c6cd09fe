"""Training as a job."""

from typing import Any

from django.db import transaction
from msgspec import Struct

from annotation.models import Release
from annotation.releases.stored import require_ready
from models_bench.leaderboard import start_scoring
from models_bench.models import Run
from models_bench.registry import check_settings, require_installed, trainable
from models_bench.train import train
from workspace.errors import Conflict
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, JobStatus, User
from workspace.progress import Progress
from workspace.shapes import Count


class NewRun(Struct, forbid_unknown_fields=True):
    model: str
    preset: str = "default"
    seed: Count = 0
    settings: dict[str, Any] = {}
    """Laid over the preset."""


@transaction.atomic
def start_run(release: Release, new: NewRun, by: User | None = None) -> Run:
    require_ready(release)
    trainable(new.model)
    require_installed(new.model)
    check_settings(new.model, new.preset, new.settings)
    return Run.objects.create(
        project=release.project,
        release=release,
        model=new.model,
        preset=new.preset,
        seed=new.seed,
        settings=new.settings,
        job=_submit_training(release, new.model, by),
    )


@transaction.atomic
def resume_run(run: Run, by: User) -> None:
    """A run that was cancelled or failed goes on from its last checkpoint, under a new job."""
    run.refresh_from_db()
    if run.job.status not in (JobStatus.CANCELLED, JobStatus.FAILED):
        raise Conflict("Only a run that was cancelled or failed can be resumed.")
    run.job = _submit_training(run.release, run.model, by)
    run.save(update_fields=["job"])


def train_job(job: Job, progress: Progress) -> dict[str, int]:
    run = job.run
    train(
        run.model,
        run.release.folder,
        run.folder,
        preset=run.preset,
        seed=run.seed,
        settings=run.settings,
        progress=progress,
    )
    start_scoring(run.release, job.started_by, run=run)
    return {"run": run.pk}


def _submit_training(release: Release, model: str, by: User | None) -> Job:
    title = f"Train {model} on release {release.number}"
    return submit_job(Job(project=release.project, started_by=by, name="train", title=title))
