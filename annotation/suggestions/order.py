"""Ordering a queue by the model's doubt."""

from django.db import connection
from django.db.models import Max

from annotation.models import Queue, Suggestion, Task
from annotation.suggestions.protection import unprotected
from corpus.seeded import chance
from workspace.database import atomic_in_turn

# Claims wait for no more than this many rows.
PLACES_AT_ONCE = 2000


def order_by_doubt(queue: Queue) -> None:
    """The most doubtful first, and likely chit-chat last.

    Protected tasks are spread through the order by chance, so that when labelling stops early, the validation
    and test clips that were reached are a fair sample, and so that a task's turn gives nothing away.
    """
    opinions = Suggestion.objects.filter(task__in=unprotected(queue).filter(labelled=0)).exclude(
        priority=None
    )
    ranked = list(opinions.order_by("-priority", "task_id").values_list("task_id", flat=True))
    standing = {task: (rank + 0.5) / len(ranked) for rank, task in enumerate(ranked)}
    if not standing:
        return
    tasks = queue.tasks.values_list("id", "recording__key", "clip__number", "labelled", "overlap")
    for task, key, clip, labelled, overlap in tasks:
        if task not in standing and labelled < overlap:
            standing[task] = chance(f"place:{key}:{clip}", queue.seed)
    # Every new place is past every old one, so how far each person has come stays true. See `slots`.
    first = (queue.tasks.aggregate(last=Max("place"))["last"] or 0) + 1
    places = list(enumerate(sorted(standing, key=standing.__getitem__), first))
    for start in range(0, len(places), PLACES_AT_ONCE):
        with atomic_in_turn(), connection.cursor() as cursor:
            # `bulk_update` spends its time building the statement.
            update = f"UPDATE {Task._meta.db_table} SET place = %s WHERE id = %s"
            cursor.executemany(update, places[start : start + PLACES_AT_ONCE])
