from typing import Annotated, NamedTuple

from django.db import transaction
from msgspec import Meta, Struct, structs

from annotation.judging.studies import open_study
from annotation.kinds.best_worst import SYSTEMS, BestWorst
from annotation.models import Queue
from annotation.queues import NewQueue, QueueChanges
from annotation.releases.stored import require_ready
from corpus.transcript import Split
from models_bench.models import Run, standing_runs
from models_bench.registry import BASELINES, require_installed, require_modules
from models_bench.systems import Board
from workspace.errors import Refused
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, Project, User
from workspace.shapes import Count, Id
from workspace.wording import listed

MOST_CLIPS = 2000

Choice = Id | Annotated[str, Meta(max_length=50)]


class NewStudy(QueueChanges, kw_only=True):
    release: Id
    systems: Annotated[list[Choice], Meta(min_length=SYSTEMS, max_length=SYSTEMS)]
    """Baselines' names and runs' ids."""
    split: Split = "test"
    clips: Annotated[int, Meta(ge=1, le=MOST_CLIPS)] = 100
    """How many to draw from the split, at most."""
    seed: Count = 0


class Writing(Struct):
    """The job's arguments."""

    systems: list[str]
    split: Split
    clips: int
    seed: int


class System(NamedTuple):
    name: str
    description: str
    run: Run | None = None


def systems_of(project: Project) -> dict[str, System]:
    """By what a study names them with, the newest run first."""
    runs = [run for run in standing_runs(project) if run.board == Board("summaries")]
    return {
        **{str(run.pk): System(run.name, "", run) for run in runs},
        **{name: System(name, each.description) for name, each in BASELINES["summaries"].items()},
    }


def chosen_systems(project: Project, choices: list[str]) -> list[System]:
    known = systems_of(project)
    if unknown := [each for each in choices if each not in known]:
        baselines = listed(BASELINES["summaries"], most=20, last="or")
        raise Refused(
            f"{unknown[0]} is neither the id of a finished summarizer run nor a baseline ({baselines}).",
            field="systems",
        )
    if len(set(choices)) < len(choices):
        raise Refused("Choose four different systems.", field="systems")
    return [known[each] for each in choices]


@transaction.atomic
def start_study(project: Project, new: NewStudy, by: User | None) -> Queue:
    """Opens its queue, which a job then fills."""
    release = project.releases.filter(pk=new.release).first()
    if release is None:
        raise Refused("This project has no such release.", field="release")
    require_ready(release)
    choices = [str(each) for each in new.systems]
    systems = chosen_systems(project, choices)
    for system in systems:
        if system.run:
            require_installed(system.run.model)
        else:
            require_modules(system.name, BASELINES["summaries"][system.name].needs)
    settings = {each.name: getattr(new, each.name) for each in structs.fields(QueueChanges)}
    study = open_study(
        project,
        NewQueue(kind=BestWorst.name, seed=new.seed, **settings),
        [each.name for each in systems],
        release,
    )
    study.job = Job(
        project=project, started_by=by, name="study", title=f"Write summaries for {study.queue.name}"
    )
    study.job.arguments = Writing(choices, new.split, new.clips, new.seed)
    study.job = submit_job(study.job)
    study.save(update_fields=["job"])
    return study.queue
