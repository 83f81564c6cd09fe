"""Filling a queue with the tasks that its selection gives."""

import math
from collections.abc import Iterable

import msgspec
from django.db import transaction

from annotation.follow_on import bases, follow_corrections
from annotation.judging.lineups import drop_outdated, hierarchies_to_rate, pin_hierarchies
from annotation.kinds.best_worst import BestWorst
from annotation.kinds.ratings import Ratings
from annotation.kinds.registry import KINDS
from annotation.models import Queue, Task
from annotation.sharing import share_tasks
from annotation.suggestions.stored import refresh_suggestions
from corpus.liveness import ended_only
from corpus.seeded import shuffled
from corpus.selection import Filters, Selection, select
from corpus.splits import place_recordings
from workspace.compiled import insert_copies
from workspace.database import go_alone
from workspace.errors import Conflict

# A recording's id, and a clip's id unless the task is the whole recording.
Subject = tuple[int, int | None]


@transaction.atomic
def fill_queue(queue: Queue) -> None:
    """Adds the tasks that have come to match the queue's filters. A study's were fixed by its job."""
    if queue.kind != BestWorst.name:
        add_tasks(queue, select(queue.project, msgspec.convert(queue.filters, Filters)))


def fill_queues(queues: Iterable[Queue]) -> list[str]:
    """Gives a warning for each queue that could not be filled."""
    warnings = []
    for queue in queues:
        try:
            fill_queue(queue)
        except Conflict as conflict:
            warnings.append(f"The new recordings did not join the queue {queue.name}. {conflict}")
    return warnings


def fill_followers(project_id: int, kind: str) -> None:
    """Call it when the accepted labels of a kind have changed."""
    if followers := [other.name for other in KINDS.values() if other.follows == kind]:
        go_alone()
        fill_queues(Queue.objects.filter(project=project_id, kind__in=followers))


def add_tasks(queue: Queue, selection: Selection) -> None:
    kind, project = KINDS[queue.kind], queue.project
    keys = dict(project.recordings.values_list("id", "key"))
    names: dict[Subject, str]
    if kind.whole_recording:
        names = {
            (recording, None): keys[recording] for recording in ended_only(project, selection).recording_ids
        }
    else:
        names = {
            (clip.recording_id, clip.id): f"{keys[clip.recording_id]}:{clip.number}"
            for clip in selection.clips
        }
    hierarchies = {}
    if kind.name == Ratings.name:
        drop_outdated(queue)
        hierarchies = hierarchies_to_rate(queue)
    queued: dict[Subject, bool] = {
        (recording, clip): shared
        for recording, clip, shared in queue.tasks.values_list("recording", "clip", "shared")
    }
    new = [subject for subject in names if subject not in queued]
    if new:
        place_recordings(project, {recording for recording, _ in new})
    basis = {}
    if kind.follows:
        follow_corrections(project, kind.name)
        basis = bases(project, kind.name)
        new = [subject for subject in new if subject[0] in basis]
    if kind.name == Ratings.name:
        new = [subject for subject in new if subject[0] in hierarchies]
    if not new:
        # A transcript or its paragraphs may have been replaced.
        if kind.whole_recording:
            _ask_for_suggestions(queue)
        return
    shared = _draw_sample(queue, names, queued, new)
    insert_copies(
        Task(queue=queue),
        ("recording_id", "clip_id", "basis_id", "shared", "overlap"),
        [
            (
                *subject,
                basis.get(subject[0]),
                subject in shared,
                (queue.overlap or 1) if subject in shared else 1,
            )
            for subject in new
        ],
    )
    if hierarchies:
        pin_hierarchies(list(queue.tasks.filter(recording__in=[each for each, _ in new])), hierarchies)
    share_tasks(queue)
    _ask_for_suggestions(queue)


def _ask_for_suggestions(queue: Queue) -> None:
    if queue.suggests or queue.by_doubt:
        refresh_suggestions(Queue.objects.filter(pk=queue.pk))


def _draw_sample(
    queue: Queue, names: dict[Subject, str], queued: dict[Subject, bool], new: list[Subject]
) -> set[Subject]:
    """Drawn from the whole selection, so that the order in which tasks arrive gives nothing away."""
    order = sorted(names, key=lambda subject: shuffled(names[subject], queue.seed))
    count, awaited = len(queued) + len(new), len(names.keys() - queued.keys()) - len(new)
    most = math.ceil(round(queue.sample * (count + awaited), 6))
    # Tasks that are awaited may never come, so those that are here must make a sample by themselves.
    least = max(math.floor(round(queue.sample * count, 6)), 1) if awaited else most
    arriving, sampled = set(new), sum(queued.values())
    drawn = len(arriving.intersection(order[:most]))
    size = min(max(sampled + drawn, least), most)
    return set([subject for subject in order if subject in arriving][: max(size - sampled, 0)])
