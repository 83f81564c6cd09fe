"""Which work a dashboard is about."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from django.core.cache import cache
from django.db.models import Count, QuerySet, Sum

from annotation.labels import independent_labels
from annotation.models import Label, Queue
from workspace.models import Project

Kept = TypeVar("Kept")


@dataclass
class Scope:
    """One kind of task, in all of a project or in one queue."""

    project: Project
    kind: str
    queue: Queue | None = None

    @cached_property
    def queues(self) -> list[Queue]:
        return [self.queue] if self.queue else list(self.project.queues.filter(kind=self.kind))

    @property
    def labels(self) -> QuerySet[Label]:
        """As their authors submitted them, imported ones too."""
        labels = independent_labels(self.project).filter(kind=self.kind).order_by()
        return labels.filter(assignment__queue=self.queue) if self.queue else labels

    @property
    def team_labels(self) -> QuerySet[Label]:
        return self.labels.filter(assignment__isnull=False)

    @cached_property
    def versions(self) -> dict[int, tuple[int, int]]:
        """For each recording, something that changes whenever its labels do."""
        rows = (
            self.labels.values_list("recording_id").annotate(Count("id"), Sum("id")).order_by("recording_id")
        )
        return {recording: (count, ids) for recording, count, ids in rows}

    def kept(self, name: str, work_out: Callable[["Scope"], Kept]) -> Kept:
        """Until the labels change. The entry is overwritten, so that a busy day does not fill the cache."""
        key, version = self.cache_key(name), hash(tuple(self.versions.items()))
        kept: tuple[int, Kept] | None = cache.get(key)
        if kept is None or kept[0] != version:
            kept = version, work_out(self)
            cache.set(key, kept, timeout=None)
        return kept[1]

    def cache_key(self, name: str) -> str:
        parts = [
            self.project.pk,
            self.project.created_at.timestamp(),
            self.kind,
            self.queue and self.queue.pk,
        ]
        return ":".join(map(str, ["dashboard", name, *parts]))
