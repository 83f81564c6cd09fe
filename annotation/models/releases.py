from pathlib import Path

from django.conf import settings
from django.db import models

from workspace.models import Job, Project


class Release(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    note = models.CharField(max_length=200, blank=True)
    options = models.JSONField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="release")
    manifest = models.JSONField(null=True)
    """None until the folder is complete."""
    path = models.TextField(blank=True)
    """Where `earmark release` wrote it. Others are in the data folder."""
    withdrawn = models.TextField(blank=True)
    """The reason, once a recording in it was erased."""

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_release_a_number")]

    @property
    def folder(self) -> Path:
        return Path(self.path) if self.path else Path(settings.EARMARK_HOME, "releases", str(self.pk))
