"""Measures each description against its transcript, once, when selection first needs it and not at ingest."""

from collections import defaultdict

from django.db import transaction
from django.db.models import F, QuerySet

from corpus.models import Clip, DescriptionMeasures, Recording
from corpus.recordings import decode_utterances, in_order
from corpus.text.forms import without_tags
from corpus.text.fragments import Measures, measure
from corpus.text.language import language
from workspace.jobs.lifecycle import submit_job
from workspace.models import UNFINISHED, Job, Project, User
from workspace.progress import QUIET, Progress

JOB = "measure"
BATCH = 50
MOST_UTTERANCES_IN_A_REQUEST = 20_000
"""About a quarter of a second's work."""


def described(project: Project) -> QuerySet[Recording]:
    return project.recordings.exclude(description="")


def measures_of(project: Project, progress: Progress = QUIET) -> dict[int, Measures]:
    """By recording, for those that have a description. Whatever is missing or stale is measured first."""
    waiting = list(_unmeasured(project).values_list("pk", flat=True))
    for done in range(0, len(waiting), BATCH):
        progress.advance("Measuring descriptions", done, len(waiting))
        _measure(waiting[done : done + BATCH])
    rows = DescriptionMeasures.objects.filter(recording__project=project).exclude(recording__description="")
    return {pk: Measures(*figures) for pk, *figures in rows.values_list("pk", *Measures._fields)}


def needs_measuring(project: Project) -> bool:
    """Whether more is left to measure than a request should take on."""
    return sum(_unmeasured(project).values_list("utterance_count", flat=True)) > MOST_UTTERANCES_IN_A_REQUEST


@transaction.atomic
def start_measuring(project: Project, by: User) -> Job:
    """Gives the job that is under way, if there is one."""
    under_way = project.jobs.filter(name=JOB, status__in=UNFINISHED).first()
    return under_way or submit_job(
        Job(project=project, started_by=by, name=JOB, title="Measure the descriptions")
    )


def measure_job(job: Job, progress: Progress) -> dict[str, int]:
    return {"recordings": len(measures_of(job.project, progress))}


def _unmeasured(project: Project) -> QuerySet[Recording]:
    fresh = DescriptionMeasures.objects.filter(
        recording__project=project, digest=F("recording__digest"), description=F("recording__description")
    )
    return described(project).exclude(pk__in=fresh.values("pk"))


def _measure(ids: list[int]) -> None:
    # Recordings are read before their clips, so a change in between leaves a stale row and never a wrong one.
    recordings = list(
        Recording.objects.filter(pk__in=ids).values_list("pk", "digest", "description", "language")
    )
    clips = defaultdict(list)
    for pk, stored in Clip.objects.filter(recording__in=ids).values_list("recording", "utterances"):
        clips[pk].append(stored)
    rows = []
    for pk, digest, description, code in recordings:
        spoken = language(code)
        transcript = spoken.join([each.text for each in in_order(map(decode_utterances, clips[pk]))])
        figures = measure(without_tags(description), transcript, spoken)._asdict()
        rows.append(DescriptionMeasures(recording_id=pk, digest=digest, description=description, **figures))
    with transaction.atomic():
        unerased = set(Recording.objects.filter(pk__in=ids).values_list("pk", flat=True))
        DescriptionMeasures.objects.filter(pk__in=ids).delete()
        DescriptionMeasures.objects.bulk_create(row for row in rows if row.pk in unerased)
