import msgspec
from django.db import models
from django.utils import timezone

from annotation.hierarchies.levels import Levels
from corpus.models import Recording
from workspace.models import Project


class Hierarchy(models.Model):
    """A recording's hierarchical summary. A row never changes, so links and ratings can point into it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="hierarchies")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="hierarchies")
    digest = models.CharField(max_length=64)
    """The recording's, when it was read. Once they differ, its positions may point at other words."""
    content = models.JSONField()
    made_by = models.CharField(max_length=200)
    """The summarizer, or whoever else wrote it."""
    settings = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name = "hierarchical summary"
        verbose_name_plural = "hierarchical summaries"

    @property
    def levels(self) -> Levels:
        return msgspec.convert(self.content, Levels)
