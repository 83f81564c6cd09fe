"""The summaries behind a judge's task."""

from dataclasses import replace

from django.db.models import F, Max

from annotation.hierarchies.stored import hierarchies_of
from annotation.kinds.kind import Candidate, Material
from annotation.models import Lineup, Queue, Task
from corpus.seeded import shuffled


def with_lineup(material: Material, task_id: int, judge_id: int) -> Material:
    lineup = Lineup.objects.select_related("hierarchy").get(task=task_id)
    summaries = sorted(
        (Candidate(*each) for each in enumerate(lineup.summaries)),
        key=lambda each: shuffled(f"{judge_id}:{each.system}", lineup.seed),
    )
    levels = lineup.hierarchy.levels if lineup.hierarchy else None
    return replace(material, summaries=tuple(summaries), levels=levels)


def hierarchies_to_rate(queue: Queue) -> dict[int, int]:
    """The id of each recording's latest hierarchy that has a Short summary."""
    rateable = hierarchies_of(queue.project).filter(content__short__0__isnull=False)
    return dict(rateable.order_by().values_list("recording").annotate(Max("id")))


def pin_hierarchies(tasks: list[Task], hierarchies: dict[int, int]) -> None:
    """A task keeps its hierarchy when a later one is made, so that all its judges rate the same words."""
    Lineup.objects.bulk_create(
        Lineup(task=task, hierarchy_id=hierarchies[task.recording_id]) for task in tasks
    )


def drop_outdated(queue: Queue) -> None:
    """The tasks whose transcript was replaced, which is possible only before anyone has worked on it."""
    queue.tasks.filter(lineup__hierarchy__isnull=False).exclude(
        lineup__hierarchy__digest=F("recording__digest")
    ).delete()
