"""Gold, qualification, review and the inbox."""

from django.db import models
from django.utils import timezone

from annotation.models.labelling import Assignment, Label, Purpose, Queue, Task
from workspace.models import Project, User


class Gold(models.Model):
    """The known answer to a task, which is used for practice, for qualification or as hidden gold."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="gold")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    """The very revision, so that a later correction cannot shift the scores."""
    purpose = models.CharField(max_length=20, choices=Purpose)
    explanation = models.TextField(blank=True)
    """Shown with the answer after practice."""
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class Decision(models.TextChoices):
    WAITING = "waiting", "Waits for a decision"
    ADMITTED = "admitted"
    REFUSED = "refused", "Not admitted"


class Admission(models.Model):
    """Someone in a screened queue who has none is still in practice or qualification."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="admissions", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="admissions")
    decision = models.CharField(max_length=20, choices=Decision)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """None where the score decided."""
    decided_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "user"], name="one_admission_a_person")]


class GuidelinesRead(models.Model):
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "user"], name="one_reading_a_person")]


class Verdict(models.TextChoices):
    ACCEPTED = "accepted"
    EDITED = "edited", "Edited and accepted"
    SENT_BACK = "sent_back", "Sent back"
    REJECTED = "rejected"
    """Without rework: the task goes to someone else."""


class Review(models.Model):
    label = models.ForeignKey(Label, models.CASCADE, related_name="reviews")
    """The revision that the reviewer saw."""
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="reviews")
    verdict = models.CharField(max_length=20, choices=Verdict)
    comments = models.JSONField(default=list)
    """Each has `text`, and `utterance` where it is about one."""
    created_at = models.DateTimeField(default=timezone.now)


class ReviewClaim(models.Model):
    """Keeps two reviewers from being handed the same label."""

    label = models.OneToOneField(Label, models.CASCADE, related_name="review_claim")
    reviewer = models.ForeignKey(User, models.CASCADE, related_name="+")
    until = models.DateTimeField()


class Topic(models.TextChoices):
    QUESTION = "question"
    MEDIA = "media", "Broken media"
    TRANSCRIPT = "transcript", "Bad transcript"


class Question(models.Model):
    """An annotator's question on a task, or their report of a fault in it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="questions")
    topic = models.CharField(max_length=20, choices=Topic)
    text = models.TextField(blank=True)
    utterance = models.PositiveIntegerField(null=True)
    asked_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    dropped = models.BooleanField(default=False)
    """The lead decided that the reported task stays out of circulation."""


class Message(models.Model):
    """A line in someone's inbox."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="messages")
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="+")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="+")
    subject = models.CharField(max_length=200)
    text = models.TextField(blank=True)
    sent_at = models.DateTimeField(default=timezone.now)
    read = models.BooleanField(default=False)
