"""Feeds a project's labels to a kind's agreement measures."""

from django.core.cache import cache
from django.db.models import Count, Max
from msgspec import Struct

from annotation.kinds.kind import ClipFacts, Measured
from annotation.kinds.registry import dataset_kind_named
from annotation.labels import independent_labels
from annotation.models import Label, Queue
from corpus.models import Clip
from workspace.models import Project


def agreement_report(project: Project, kind_name: str, queue: Queue | None = None) -> Struct:
    """Over all of the project's labels of that kind, or only one queue's."""
    kind = dataset_kind_named(kind_name)
    labels = independent_labels(project).filter(kind=kind.name)
    if queue:
        labels = labels.filter(assignment__queue=queue)
    # Labels never change, so a report holds until one is stored or erased.
    stored = Label.objects.filter(project=project, kind=kind.name).aggregate(Count("id"), Max("id"))
    parts = [project.created_at.timestamp(), kind.name, queue and queue.pk, *stored.values()]
    key = ":".join(map(str, ["agreement", project.pk, *parts]))

    def measure() -> Struct:
        rows = list(
            map(
                Measured._make,
                labels.values_list("recording__key", "clip_id", "annotator", "figures", "suggestion_shown"),
            )
        )
        clips = Clip.objects.filter(recording__project=project).values_list("id", *ClipFacts._fields)
        return kind.agreement(
            rows, {} if kind.whole_recording else {pk: ClipFacts(*facts) for pk, *facts in clips}
        )

    report = cache.get_or_set(key, measure, timeout=None)
    assert isinstance(report, Struct)
    return report
