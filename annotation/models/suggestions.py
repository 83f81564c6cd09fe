from django.db import models
from django.utils import timezone

from annotation.models.labelling import Queue, Task
from corpus.models import Clip, Recording
from workspace.models import Job, User


class Suggester(models.Model):
    """What a lead chose to make a queue's suggestions. `models_bench` reads the choice and writes them."""

    queue = models.OneToOneField(Queue, models.CASCADE, related_name="suggester")
    model = models.JSONField(null=True)
    segmenter = models.JSONField(null=True)
    control_share = models.FloatField()
    second_share = models.FloatField()
    made_by = models.CharField(max_length=200, blank=True)
    """The runs or baselines that the choice last stood for."""
    stale = models.BooleanField(default=True)
    """Something has changed since its job last looked."""
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="suggester")
    """None once it has caught up."""


class Proposal(models.Model):
    """What a model would answer, in the shape of a label."""

    content = models.JSONField()
    figures = models.JSONField()
    made_by = models.CharField(max_length=200)
    edition = models.CharField(max_length=100)
    """What it was made on. It is void once its task's differs."""

    class Meta:
        abstract = True


class Suggestion(Proposal):
    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="suggestion")
    priority = models.FloatField(null=True)
    """Highest where the model is in most doubt, and lowest for likely chit-chat. None if it cannot say."""


class Offer(Proposal):
    """Someone opened a task that could have a suggestion. It outlives the task, as their memory does."""

    kind = models.CharField(max_length=30)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="offers")
    clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="+")
    queue = models.ForeignKey(Queue, models.SET_NULL, null=True, related_name="offers")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    shown = models.BooleanField()
    """False in the control share."""
    made_at = models.DateTimeField(default=timezone.now)
