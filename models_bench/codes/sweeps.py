"""Sweeps over a run's K, D and P. A sweep is a job, and its trials so far are that job's result."""

import shutil
from itertools import product
from pathlib import Path
from typing import Annotated

import msgspec
from django.db.models import QuerySet
from msgspec import Meta, Struct

from annotation.releases.stored import require_ready
from models_bench.codes.explorer import require_codes
from models_bench.models import Run
from models_bench.registry import require_installed
from models_bench.run_folder import RECORD, RunRecord
from models_bench.summarize.vqvae.settings import Codes, Filters, Prominent
from models_bench.summarize.vqvae.trials import Trial, judge
from models_bench.train import train
from workspace.errors import Conflict, Refused
from workspace.jobs.lifecycle import submit_job, this_attempt
from workspace.models import Job, JobStatus, User
from workspace.progress import Progress
from workspace.shapes import plain

JOB = "sweep"
MOST_MODELS = 12


class NewSweep(Struct, forbid_unknown_fields=True):
    codes: Annotated[list[Codes], Meta(max_length=MOST_MODELS)] = []
    """Values of K. With none, the run's own."""
    filters: Annotated[list[Filters], Meta(max_length=MOST_MODELS)] = []
    """Values of D. With none, the run's own."""
    prominent: Annotated[list[Prominent], Meta(max_length=20)] = []
    """Values of P, which need no training. With none, 10 to 70 in tens. One above K stands for K."""


class Sweep(Struct):
    id: int
    """Also its job's id."""
    run: int
    status: JobStatus
    asked: NewSweep
    trials: list[Trial]
    """Those that have finished, best first."""


def start_sweep(run: Run, new: NewSweep, by: User | None) -> Job:
    require_codes(run)
    require_ready(run.release)
    require_installed(run.model)
    record = record_of(run)
    if not record.tuned_on:
        raise Conflict(
            f"A sweep is judged on the validation split, and release {run.release.number} has no labelled "
            "clip there; label some, release again and train a run."
        )
    asked = NewSweep(
        sorted(set(new.codes)) or [record.settings["codes"]],
        sorted(set(new.filters)) or [record.settings["filters"]],
        sorted(set(new.prominent)),
    )
    if (models := len(asked.codes) * len(asked.filters)) > MOST_MODELS:
        raise Refused(
            f"That is {models} pairs of K and D; a sweep takes {MOST_MODELS} at most.", field="codes"
        )
    arguments = {"run": run.pk, "asked": asked}
    return submit_job(
        Job(project=run.project, started_by=by, name=JOB, title=f"Sweep {run.name}", arguments=arguments)
    )


def record_of(run: Run) -> RunRecord:
    return msgspec.json.decode(run.files.read(RECORD), type=RunRecord)


def sweeps_of(run: Run) -> QuerySet[Job]:
    return Job.objects.filter(project=run.project_id, name=JOB, arguments__run=run.pk)


def sweep_of(job: Job) -> Sweep:
    trials = msgspec.convert((job.result or {}).get("trials", []), list[Trial])
    return Sweep(
        job.pk,
        job.arguments["run"],
        JobStatus(job.status),
        msgspec.convert(job.arguments["asked"], NewSweep),
        sorted(
            trials, key=lambda trial: (-(trial.f1.value or 0), trial.codes, trial.filters, trial.prominent)
        ),
    )


def sweep_job(job: Job, progress: Progress) -> dict[str, list[Trial]]:
    """Its models are dropped once they are judged, so none is ever scored on the test split."""
    sweep = sweep_of(job)
    run, trials = job.project.runs.get(pk=sweep.run), sweep.trials
    record, sizes = record_of(run), list(product(sweep.asked.codes, sweep.asked.filters))
    for done, (codes, filters) in enumerate(sizes):
        if any((trial.codes, trial.filters) == (codes, filters) for trial in trials):
            continue
        run.release.refresh_from_db(fields=["withdrawn"])
        require_ready(run.release)
        part = _Part(progress, f"K {codes}, D {filters}", done, len(sizes))
        release, settings = run.release.folder, record.settings | {"codes": codes, "filters": filters}
        if settings == record.settings:
            trials += judge(run.folder, release, sweep.asked.prominent, part)
        else:
            folder = Path(job.files.fetch(), f"{codes}-{filters}")
            train(
                run.model, release, folder, preset=run.preset, seed=run.seed, settings=settings, progress=part
            )
            trials += judge(folder, release, sweep.asked.prominent, part)
            shutil.rmtree(folder)
        this_attempt(job).update(result=plain({"trials": trials}))
    return {"trials": trials}


class _Part(Progress):
    """Reports one model's work as its share of the sweep."""

    def __init__(self, progress: Progress, name: str, before: int, parts: int) -> None:
        self._progress, self._name, self._before, self._parts = progress, name, before, parts
        self._trained = 0.0

    def advance(self, stage: str, done: float, total: float) -> None:
        if stage == "Training":
            self._trained = done / total
        self._progress.advance(f"{self._name}: {stage.lower()}", self._before + self._trained, self._parts)

    def log(self, line: str) -> None:
        self._progress.log(f"{self._name}: {line}")
