from django.db import models

from corpus.models import Clip, Recording
from workspace.models import Job, Project


class PreviewPart(models.TextChoices):
    EXTRACTS = "extracts"
    CHAPTERS = "chapters"


class Previewer(models.Model):
    """The run that a project has chosen for one part of its previews. `models_bench` writes its output."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="previewers", db_index=False)
    part = models.CharField(max_length=20, choices=PreviewPart)
    run = models.PositiveBigIntegerField()
    name = models.CharField(max_length=100)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="previewer")
    """None once it has caught up. A job that failed or was cancelled stays, and so is not started again."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "part"], name="one_run_a_part")]


class PredictedExtract(models.Model):
    previewer = models.ForeignKey(Previewer, models.CASCADE, related_name="extracts")
    clip = models.OneToOneField(Clip, models.CASCADE, primary_key=True, related_name="predicted")
    extract = models.JSONField()


class PredictedChapters(models.Model):
    previewer = models.ForeignKey(Previewer, models.CASCADE, related_name="chapters")
    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="predicted")
    digest = models.CharField(max_length=64)
    """The recording's. The row is stale once they differ."""
    segments = models.JSONField()
    """As in a label."""
