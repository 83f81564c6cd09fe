"""Training as a job."""

import re
import time
from pathlib import Path
from typing import Any

import msgspec
from django.db import transaction
from msgspec import Struct

from annotation.models import Release
from annotation.releases.stored import require_ready
from models_bench.keyphrase.neural.inputs import PARAGRAPH_BASELINES, PARAGRAPH_RUN
from models_bench.leaderboard import start_scoring
from models_bench.models import Run, standing_runs
from models_bench.registry import level_of, require_installed, resolve_settings
from models_bench.run_folder import (
    CURVE,
    RECORD,
    UNFINISHED,
    CurvePoint,
    Level,
    RunRecord,
    read_curve,
    read_plan,
    read_run,
)
from models_bench.systems import Board
from models_bench.train import train
from workspace.errors import Conflict, Refused
from workspace.files import StoredFolder
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, JobStatus, User
from workspace.progress import Progress
from workspace.shapes import Count

SECONDS_BETWEEN_PUBLISHING = 2.0
PARAGRAPH_MODEL = "paragraph_model"
HUB_NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)


class NewRun(Struct, forbid_unknown_fields=True):
    model: str
    level: Level | None = None
    """For keyphrases and boundaries, where it is paragraphs if not given."""
    preset: str = "default"
    seed: Count = 0
    settings: dict[str, Any] = {}
    """Laid over the preset. A base model is a hub name, and `paragraph_model` a baseline or a run's id."""


class Training(Struct):
    curve: list[CurvePoint]
    record: RunRecord | None
    """Null until the run has finished."""


@transaction.atomic
def start_run(release: Release, new: NewRun, by: User | None = None) -> Run:
    require_ready(release)
    require_installed(new.model)
    run = Run(
        project=release.project,
        release=release,
        model=new.model,
        level=level_of(new.model, new.level),
        preset=new.preset,
        seed=new.seed,
        settings=new.settings,
    )
    check_settings(run)
    run.job = _submit_training(release, new.model, by)
    run.save()
    return run


@transaction.atomic
def resume_run(run: Run, by: User) -> None:
    """A run that was cancelled or failed goes on from its last checkpoint, under a new job."""
    run.refresh_from_db()
    if run.job.status not in (JobStatus.CANCELLED, JobStatus.FAILED):
        raise Conflict("Only a run that was cancelled or failed can be resumed.")
    require_ready(run.release)
    run.job = _submit_training(run.release, run.model, by)
    run.save(update_fields=["job"])


class _Publishing(Progress):
    """Stores a run as it grows, so that other machines can show its curve and resume it."""

    def __init__(self, files: StoredFolder, progress: Progress) -> None:
        self._files, self._progress, self._due = files, progress, 0.0

    def advance(self, stage: str, done: float, total: float) -> None:
        self._progress.advance(stage, done, total)
        if (started := time.monotonic()) >= self._due:
            self.publish()
            # Large checkpoints are sent less often, so that sending takes a tenth of the time at most.
            self._due = started + max(SECONDS_BETWEEN_PUBLISHING, 10 * (time.monotonic() - started))

    def log(self, line: str) -> None:
        self._progress.log(line)

    def publish(self) -> None:
        self._files.publish(UNFINISHED, RECORD)


def train_job(job: Job, progress: Progress) -> dict[str, int]:
    run = job.run
    check_settings(run)
    folder, publishing = run.folder, _Publishing(run.files, progress)
    train(
        run.model,
        run.release.folder,
        folder,
        level=run.board.level,
        preset=run.preset,
        seed=run.seed,
        settings=settings_to_train_with(run, folder),
        progress=publishing,
    )
    publishing.publish()
    start_scoring(run.release, job.started_by, run=run)
    return {"run": run.pk}


def training_of(run: Run) -> Training:
    folder = run.files.fetch(CURVE, RECORD)
    record = read_run(folder) if run.job.status == JobStatus.SUCCEEDED else None
    if record and PARAGRAPH_MODEL in run.settings:
        # As it was asked for, and not the folder that it stood for.
        record.settings[PARAGRAPH_MODEL] = run.settings[PARAGRAPH_MODEL]
    return Training(read_curve(folder), record)


def settings_to_train_with(run: Run, folder: Path | None) -> dict[str, Any]:
    settings = dict(run.settings)
    if folder and (folder / PARAGRAPH_RUN).exists() and (plan := read_plan(folder)):
        # It has its own copy by now, and its plan names the folder on the machine where it began.
        settings[PARAGRAPH_MODEL] = plan.settings[PARAGRAPH_MODEL]
    elif PARAGRAPH_MODEL in settings and (other := _paragraph_run(run)):
        settings[PARAGRAPH_MODEL] = str(other.folder)
    return settings


def check_settings(run: Run) -> None:
    settings = dict(run.settings)
    if PARAGRAPH_MODEL in settings:
        _paragraph_run(run)
        settings[PARAGRAPH_MODEL] = str(settings[PARAGRAPH_MODEL])
    require_hub_names(run.model, run.preset, settings)


def require_hub_names(model: str, preset: str, settings: dict[str, Any]) -> None:
    """A member may not make the server read a folder of their choice, so every free text is a hub name."""
    resolved = resolve_settings(model, preset, settings)
    for field in msgspec.structs.fields(resolved):
        value = getattr(resolved, field.name)
        if (
            field.name in settings.keys() - {PARAGRAPH_MODEL}
            and isinstance(value, str)
            and _is_free(field.type)
        ):
            require_hub_name(field.name, value)


def _is_free(kind: object) -> bool:
    """Whether a setting of this type takes any text, and not one of a few words."""
    found = msgspec.inspect.type_info(kind)
    choices = found.types if isinstance(found, msgspec.inspect.UnionType) else [found]
    return not any(isinstance(choice, msgspec.inspect.LiteralType) for choice in choices)


def require_hub_name(setting: str, value: str) -> None:
    if not HUB_NAME.fullmatch(value) or Path(value).exists():
        raise Refused(
            f"{setting} must be a name on the Hugging Face hub; only `earmark train` takes a folder.",
            field="settings",
        )


def _paragraph_run(run: Run) -> Run | None:
    """None for a baseline."""
    named = str(run.settings[PARAGRAPH_MODEL])
    if named in PARAGRAPH_BASELINES:
        return None
    for other in standing_runs(run.project):
        if str(other.pk) == named and other.board == Board("keyphrases", "paragraphs"):
            return other
    raise Refused(
        f"{PARAGRAPH_MODEL} must be {' or '.join(PARAGRAPH_BASELINES)}, "
        "or the id of one of this project's finished runs for paragraph keyphrases, "
        "on a release that is not withdrawn.",
        field="settings",
    )


def _submit_training(release: Release, model: str, by: User | None) -> Job:
    title = f"Train {model} on release {release.number}"
    return submit_job(Job(project=release.project, started_by=by, name="train", title=title))
