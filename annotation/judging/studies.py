"""Storing a Best-Worst Scaling study, whose summaries `models_bench` writes."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from annotation.kinds.best_worst import BestWorst
from annotation.models import Lineup, Queue, Release, Study, Task
from annotation.queues import NewQueue, create_queue
from corpus.models import Clip
from workspace.errors import Conflict
from workspace.models import Project


@transaction.atomic
def open_study(project: Project, new: NewQueue, systems: Sequence[str], release: Release | None) -> Study:
    """Its queue is empty until `line_up` fills it."""
    assert new.kind == BestWorst.name
    return Study.objects.create(queue=create_queue(project, new), systems=list(systems), release=release)


@transaction.atomic
def line_up(study: Study, summaries: Mapping[int, Sequence[str]]) -> int:
    """Makes a task of each clip, by its id, that still exists. Gives how many tasks the queue then has."""
    queue = Queue.objects.select_for_update().filter(pk=study.queue_id).first()
    if queue is None:
        raise Conflict("The queue has been deleted.")
    new = Clip.objects.filter(pk__in=summaries).exclude(tasks__queue=queue).order_by("id")
    clips = list(new.values_list("id", "recording"))
    tasks = Task.objects.bulk_create(
        Task(queue=queue, recording_id=recording, clip_id=clip, shared=True, overlap=queue.overlap or 1)
        for clip, recording in clips
    )
    Lineup.objects.bulk_create(
        Lineup(task=task, summaries=list(summaries[clip]))
        for task, (clip, _) in zip(tasks, clips, strict=True)
    )
    return queue.tasks.count()
