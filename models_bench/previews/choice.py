from django.db import transaction
from msgspec import UNSET, Struct, UnsetType

from annotation.models import Previewer, PreviewPart
from annotation.previews.previewers import keep_up
from models_bench.models import Run, standing_runs
from models_bench.registry import require_installed, trainable
from models_bench.systems import Board
from workspace.errors import Refused
from workspace.jobs.lifecycle import cancel_job
from workspace.models import Project, User
from workspace.shapes import Id

BOARDS = {PreviewPart.EXTRACTS: Board("summaries"), PreviewPart.CHAPTERS: Board("keyphrases", "chapters")}


class PreviewRuns(Struct, forbid_unknown_fields=True):
    """Runs' ids. Null is none, and a part that is left out stays as it is."""

    extracts: Id | UnsetType | None = UNSET
    chapters: Id | UnsetType | None = UNSET


def usable_runs(project: Project) -> list[Run]:
    """A model that writes abstracts picks no utterances."""
    return [
        run for run in standing_runs(project) if not trainable(run.model).package.endswith(".abstractive")
    ]


def chosen_runs(project: Project) -> PreviewRuns:
    chosen = dict(project.previewers.values_list("part", "run"))
    return PreviewRuns(chosen.get(PreviewPart.EXTRACTS), chosen.get(PreviewPart.CHAPTERS))


@transaction.atomic
def choose_runs(project: Project, choice: PreviewRuns, by: User) -> None:
    """Another run's previews are dropped. Choosing the same run again restarts a job that had stopped."""
    runs = {run.pk: run for run in usable_runs(project)}
    for part, board in BOARDS.items():
        if (wanted := getattr(choice, part)) is UNSET:
            continue
        if wanted is not None and (wanted not in runs or runs[wanted].board != board):
            raise Refused(f"Choose one of this project's finished runs that gives {part}.", field=part.value)
        current = project.previewers.filter(part=part).first()
        running = current.job if current and current.job and current.job.unfinished else None
        if current and current.run == wanted:
            current.job = running
            current.save(update_fields=["job"])
            continue
        if running:
            cancel_job(running)
        if current:
            current.delete()
        if wanted is not None:
            require_installed(runs[wanted].model)
            Previewer.objects.create(project=project, part=part, run=wanted, name=runs[wanted].name)
    keep_up(project, by)
