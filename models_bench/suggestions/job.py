"""Writes a queue's suggestions. No model is ever given a protected task."""

from django.db.models import QuerySet

from annotation.kinds.registry import KINDS
from annotation.material import material_of
from annotation.models import Queue, Suggester, Suggestion
from annotation.suggestions.order import order_by_doubt
from annotation.suggestions.stored import store_suggestions, suggestion_row, tasks_to_suggest, usable_tasks
from corpus.splits import place_recordings
from models_bench.suggestions.proposers import Proposer, extract_proposer, segment_proposer
from models_bench.suggestions.sources import CURRENT, Source, boards_of, resolve
from workspace.database import atomic_in_turn
from workspace.errors import Conflict
from workspace.models import Job
from workspace.progress import Progress

CLIPS_AT_ONCE = 100
RECORDINGS_AT_ONCE = 10


def suggest_job(job: Job, progress: Progress) -> dict[str, int]:
    own, made = Suggester.objects.filter(job=job), 0
    while own.update(stale=False):
        made += _catch_up(own, progress)
        # Whatever changes after this gets a new job.
        own.filter(stale=False).update(job=None)
    return {"suggestions": made}


def _catch_up(own: QuerySet[Suggester], progress: Progress) -> int:
    suggester = _still(own)
    queue = suggester.queue
    chosen = {field: getattr(suggester, field) for field in boards_of(queue) if getattr(suggester, field)}
    found = {field: resolve(queue.project, boards_of(queue)[field], chosen[field]) for field in chosen}
    sources = {field: source for field, source in found.items() if source}
    lost = [chosen[field] for field in chosen.keys() - sources.keys()]
    made_by = "" if lost else " and ".join(source.name for source in sources.values())
    own.update(made_by=made_by)
    if lost:
        Suggestion.objects.filter(task__queue=queue).delete()
        if set(lost) != {CURRENT}:
            raise Conflict("The chosen run was trained on a release that has been withdrawn. Choose another.")
        progress.log("Retraining has no current run yet. Suggestions begin when it has.")
        return 0
    # After a new split plan, queued recordings have no split until they are given one.
    place_recordings(queue.project, set(queue.tasks.values_list("recording_id", flat=True)))
    made = _write(own, queue, sources, made_by, progress)
    if queue.by_doubt:
        progress.advance("Ordering the queue", 0, 1)
        order_by_doubt(queue)
    return made


def _write(
    own: QuerySet[Suggester], queue: Queue, sources: dict[str, Source], made_by: str, progress: Progress
) -> int:
    waiting = tasks_to_suggest(queue, made_by)
    ids = list(waiting.order_by("id").values_list("id", flat=True))
    if not ids:
        return 0
    propose = _proposer(queue, sources, progress)
    size = RECORDINGS_AT_ONCE if KINDS[queue.kind].whole_recording else CLIPS_AT_ONCE
    for start in range(0, len(ids), size):
        progress.advance("Making suggestions", start, len(ids))
        batch = (
            usable_tasks(queue).filter(pk__in=ids[start : start + size]).select_related("recording", "clip")
        )
        tasks = [(task, material_of(task)) for task in batch]
        rows = [
            suggestion_row(queue, made_by, *task, made)
            for task, made in zip(tasks, propose(tasks), strict=True)
        ]
        with atomic_in_turn():
            _still(own)
            store_suggestions(queue, rows)
    return len(ids)


def _proposer(queue: Queue, sources: dict[str, Source], progress: Progress) -> Proposer:
    if level := boards_of(queue)["model"].level:
        return segment_proposer(sources.get("model"), sources.get("segmenter"), level)
    languages = set(queue.project.recordings.values_list("language", flat=True))
    return extract_proposer(sources["model"], languages, progress)


def _still(own: QuerySet[Suggester]) -> Suggester:
    if suggester := own.select_related("queue__project").first():
        return suggester
    raise Conflict("The queue's suggestions have been changed or turned off.")
