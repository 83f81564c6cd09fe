import secrets

from django.db import models

from annotation.models.hierarchies import Hierarchy
from annotation.models.labelling import Queue, Task
from annotation.models.releases import Release
from workspace.models import Job


class Study(models.Model):
    """What a Best-Worst Scaling queue compares. It is apart from the queue's rules, which judges are sent."""

    queue = models.OneToOneField(Queue, models.CASCADE, related_name="study")
    systems = models.JSONField()
    """Their names."""
    release = models.ForeignKey(Release, models.SET_NULL, null=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    """It writes the summaries."""

    class Meta:
        verbose_name_plural = "studies"


def _secret_seed() -> int:
    return secrets.randbits(63)


class Lineup(models.Model):
    """The summaries that a task puts before its judges."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="lineup")
    summaries = models.JSONField(default=list)
    """For Best-Worst Scaling: a text for each of the study's systems, in their order."""
    seed = models.BigIntegerField(default=_secret_seed)
    """Of each judge's order, which they must not be able to work out."""
    hierarchy = models.ForeignKey(Hierarchy, models.CASCADE, null=True, related_name="+")
    """For ratings."""
