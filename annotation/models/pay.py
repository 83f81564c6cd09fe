"""Time, rates and statements."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.labelling import Assignment, Queue
from workspace.models import Project, User

# SQLite gives a decimal of up to 15 digits back exactly. Its sums would be floats, so Python does those.
EXACT_DIGITS = 15


class RateUnit(models.TextChoices):
    LABEL = "label", "label"
    MEDIA_HOUR = "media_hour", "hour of media"
    ACTIVE_HOUR = "active_hour", "active hour"


class Rate(models.Model):
    """It is ended or replaced but never edited, so work keeps the rate at which it was done."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rates")
    queue = models.ForeignKey(Queue, models.CASCADE, null=True, related_name="rates")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    unit = models.CharField(max_length=20, choices=RateUnit)
    amount = models.DecimalField(max_digits=EXACT_DIGITS, decimal_places=4)
    currency = models.CharField(max_length=3)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)


class Statement(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="statements")
    number = models.PositiveIntegerField()
    since = models.DateTimeField()
    until = models.DateTimeField()
    closed_at = models.DateTimeField(default=timezone.now)
    lines = models.JSONField()
    """A list of `annotation.pay.lines.PayLine`, with the names as they were at closing."""

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_statement_a_number")]


class Work(models.Model):
    """A stretch of one person's work on one task. It holds no text, and outlives the task."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="work")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="work")
    """None once its recording is erased."""
    rate = models.ForeignKey(Rate, models.RESTRICT, null=True, related_name="+", db_index=False)
    statement = models.ForeignKey(Statement, models.RESTRICT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()
    labels = models.PositiveSmallIntegerField(default=0)
    """1 where the task was first submitted."""
    media_ms = models.BigIntegerField(default=0)
    active_ms = models.BigIntegerField(default=0)
    running_ms = models.BigIntegerField(default=0)
    """All of this person's active time so far, in any project."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment"], condition=Q(labels=1), name="a_label_is_paid_once")
        ]
        indexes = [models.Index(fields=["user", "id"], name="work_of_a_person")]


class Adjustment(models.Model):
    """A bonus or a deduction. It is the only way to put a closed statement right."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="adjustments")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    amount = models.DecimalField(max_digits=EXACT_DIGITS, decimal_places=4)
    currency = models.CharField(max_length=3)
    reason = models.CharField(max_length=100)
    statement = models.ForeignKey(Statement, models.RESTRICT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class Budget(models.Model):
    queue = models.OneToOneField(Queue, models.CASCADE, related_name="budget")
    amount = models.DecimalField(max_digits=EXACT_DIGITS, decimal_places=4)
    currency = models.CharField(max_length=3)
    pauses = models.BooleanField()
    countdown = models.DecimalField(max_digits=EXACT_DIGITS, decimal_places=6, null=True)
    """What is left until it pauses the queue, so that a submit need not add up the past. None once it has."""
