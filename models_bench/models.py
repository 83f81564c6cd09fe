from pathlib import Path

from django.conf import settings
from django.db import models

from annotation.models import Release
from workspace.models import Job, Project


class Run(models.Model):
    """A training run that was started from a page or the API. Its folder holds what came of it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    release = models.ForeignKey(Release, models.RESTRICT, related_name="runs")
    model = models.CharField(max_length=50)
    preset = models.CharField(max_length=50)
    seed = models.PositiveIntegerField()
    settings = models.JSONField()
    """Only those that differ from the preset."""
    job = models.OneToOneField(Job, models.RESTRICT, related_name="run")

    class Meta:
        ordering = ["-id"]

    @property
    def name(self) -> str:
        return f"{self.model} run {self.pk}"

    @property
    def folder(self) -> Path:
        return Path(settings.EARMARK_HOME, "runs", str(self.pk))


class Origin(models.TextChoices):
    BASELINE = "baseline"
    RUN = "run"
    UPLOAD = "upload"


class Entry(models.Model):
    """One system's scores on a release's test split."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="entries")
    origin = models.CharField(max_length=20, choices=Origin)
    key = models.CharField(max_length=50)
    """The baseline's name, the run's id, or the id of the upload's job."""
    name = models.CharField(max_length=200)
    scores = models.JSONField()

    class Meta:
        verbose_name = "leaderboard entry"
        constraints = [
            models.UniqueConstraint(fields=["release", "origin", "key"], name="one_entry_a_system")
        ]
