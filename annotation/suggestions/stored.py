"""Keeping a queue's suggestions up with its tasks."""

from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import CharField, F, QuerySet, Value
from django.db.models.expressions import Expression
from django.db.models.functions import Cast, Concat

from annotation.kinds.kind import Material
from annotation.kinds.registry import KINDS
from annotation.models import Queue, Suggester, Suggestion, Task
from annotation.suggestions.protection import unprotected
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, User
from workspace.shapes import plain


class Suggested(NamedTuple):
    label: Any
    priority: float | None = None


@transaction.atomic
def refresh_suggestions(queues: QuerySet[Queue], by: User | None = None) -> None:
    """Call it when tasks, their protection or the runs have changed."""
    suggesters = Suggester.objects.filter(queue__in=queues).select_related("job", "queue")
    for suggester in suggesters:
        suggester.stale, queue = True, suggester.queue
        if suggester.job is None or not suggester.job.unfinished:
            title = f"Make suggestions for {queue.name}"
            job = Job(project_id=queue.project_id, started_by=by, name="suggest", title=title)
            suggester.job = submit_job(job)
        suggester.save(update_fields=["stale", "job"])


def usable_tasks(queue: Queue) -> QuerySet[Task]:
    """Those that may have a suggestion, each with its `edition`."""
    return unprotected(queue).annotate(edition=_edition(queue))


def _edition(queue: Queue) -> Expression:
    """A clip never changes, but a whole recording's transcript and paragraphs can until work begins."""
    if not KINDS[queue.kind].whole_recording:
        return Value("")
    basis = Cast("basis_id", CharField())
    return Concat("recording__digest", Value(":"), basis, output_field=CharField())


def tasks_to_suggest(queue: Queue, made_by: str) -> QuerySet[Task]:
    waiting = usable_tasks(queue).filter(labelled=0)
    done = waiting.filter(suggestion__made_by=made_by, suggestion__edition=F("edition"))
    return waiting.exclude(pk__in=done.values("pk"))


def suggestion_row(queue: Queue, made_by: str, task: Task, material: Material, made: Suggested) -> Suggestion:
    """The task is from `usable_tasks`."""
    kind = KINDS[queue.kind]
    label = kind.suggested(made.label, material, msgspec.convert(queue.rules, kind.rules_shape))
    return Suggestion(
        task_id=task.pk,
        content=plain(label),
        figures=plain(kind.figures(label, material)),
        made_by=made_by,
        edition=vars(task)["edition"],
        priority=made.priority,
    )


def store_suggestions(queue: Queue, rows: list[Suggestion]) -> None:
    """Call it in a transaction. A task may have been erased or become protected since its row was made."""
    tasks = [row.task_id for row in rows]
    Suggestion.objects.filter(task__in=tasks).delete()
    still = set(unprotected(queue).filter(pk__in=tasks).values_list("id", flat=True))
    Suggestion.objects.bulk_create(row for row in rows if row.task_id in still)
