"""Summarizes a project's recordings as a job, and stores the hierarchies."""

from typing import Annotated, Literal

import msgspec
from django.db import transaction
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.hierarchies.stored import JOB, hierarchies_of, store_hierarchy
from annotation.kinds.ratings import Ratings
from annotation.tasks import fill_queues
from corpus.recordings import utterances_of
from models_bench.runs import require_hub_name
from models_bench.tasks.hierarchies import load_builders
from workspace.access import Ability
from workspace.api.base import Endpoint
from workspace.api.jobs import JobSerializer
from workspace.errors import Conflict, Refused
from workspace.jobs.lifecycle import submit_job
from workspace.models import UNFINISHED, Job, Project, User
from workspace.progress import Progress
from workspace.shapes import Id, plain
from workspace.wording import counted

MOST_RECORDINGS = 10_000


class Summarizing(Struct, forbid_unknown_fields=True):
    recordings: Annotated[list[Id], Meta(max_length=MOST_RECORDINGS)] = []
    """With none, all that have no summary yet and are not live."""
    preset: Literal["default", "paper"] = "default"
    summarizer: str = ""
    """A name on the Hugging Face hub, in place of the preset's. So is `embedder`."""
    embedder: str = ""

    @property
    def settings(self) -> dict[str, str]:
        return {name: value for name in ("summarizer", "embedder") if (value := getattr(self, name))}


@transaction.atomic
def start_summarizing(project: Project, asked: Summarizing, by: User) -> Job:
    """Gives the job that is under way for the same recordings and settings, if there is one."""
    for name, value in asked.settings.items():
        require_hub_name(name, value)
    if asked.recordings:
        chosen = project.recordings.filter(pk__in=asked.recordings)
        if chosen.filter(stream__isnull=False).exists():
            raise Conflict("A live recording can be summarized once it has ended.")
    else:
        chosen = project.recordings.filter(stream=None).exclude(
            pk__in=hierarchies_of(project).values("recording")
        )
    ids = list(chosen.order_by("pk").values_list("pk", flat=True)[:MOST_RECORDINGS])
    if len(ids) < len(set(asked.recordings)):
        raise Refused("Some of those recordings are not in this project.", field="recordings")
    if not ids:
        raise Conflict("No recording is without a summary; name those to summarize again.")
    arguments = plain(msgspec.structs.replace(asked, recordings=ids))
    for job in project.jobs.filter(name=JOB, status__in=UNFINISHED):
        if job.arguments == arguments:
            return job
    title = f"Summarize {counted(len(ids), 'recording')}"
    return submit_job(Job(project=project, started_by=by, name=JOB, title=title, arguments=arguments))


def hierarchy_job(job: Job, progress: Progress) -> dict[str, int]:
    asked = msgspec.convert(job.arguments, Summarizing)
    builders = load_builders(asked.preset, asked.settings, progress)
    settings = plain(builders.settings)
    # An attempt that was cut short has stored some already.
    stored = hierarchies_of(job.project).filter(created_at__gte=job.created_at)
    done = {pk for pk, used in stored.values_list("recording", "settings") if used == settings}
    for number, pk in enumerate(asked.recordings):
        if pk in done or not (recording := job.project.recordings.filter(pk=pk).first()):
            continue
        builder = builders.for_language(recording.language)
        levels = builder.levels(utterances_of(recording), _Among(progress, number, len(asked.recordings)))
        try:
            store_hierarchy(recording, levels, builders.summarizer_for(recording.language), settings)
        except Conflict as conflict:
            progress.log(str(conflict))
        else:
            done.add(pk)
    for warning in fill_queues(job.project.queues.filter(kind=Ratings.name)):
        progress.log(warning)
    return {"recordings": len(done.intersection(asked.recordings))}


class _Among(Progress):
    """One recording's progress, in a job that may have many."""

    def __init__(self, progress: Progress, number: int, total: int) -> None:
        self._progress, self._number, self._total = progress, number, total

    def advance(self, stage: str, done: float, total: float) -> None:
        if self._total > 1:
            stage, done, total = (
                f"Recording {self._number + 1:,} of {self._total:,}",
                self._number,
                self._total,
            )
        self._progress.advance(stage, done, total)

    def log(self, line: str) -> None:
        self._progress.log(line)


class Summarize(Endpoint):
    @extend_schema(request=Summarizing, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make hierarchical summaries of recordings, as a job. Its first run downloads the models."""
        job = start_summarizing(self.project(Ability.RESEARCH), self.body(Summarizing), self.caller)
        return Response(JobSerializer(job).data, status=202)
