from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from corpus.models import Clip, Recording
from workspace.models import Project, User


class Queue(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="queues")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=30)
    filters = models.JSONField()
    rules = models.JSONField()
    overlap = models.PositiveIntegerField(null=True)
    """None is everyone in the pool."""
    sample = models.FloatField()
    """The share of tasks that get `overlap` labels. The rest get one."""
    seed = models.PositiveIntegerField()
    lease_minutes = models.PositiveIntegerField()
    all_annotators = models.BooleanField()
    """Whether the pool is whoever is an annotator of the project, or only `pool`."""
    pool = models.ManyToManyField(User, related_name="pooled_queues")
    apart = models.BooleanField(default=True)
    """For a kind that follows another: whether the people of that kind's queues stay out of this one."""
    shared_among = models.JSONField(default=list)
    """The pool's ids when whole recordings were last shared out."""
    paused = models.BooleanField(default=False)
    guideline_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class Guidelines(models.Model):
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    markdown = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "version"], name="one_text_a_version")]


HAS_ROOM = Q(taken__lt=F("overlap"), set_aside=False)


class Task(models.Model):
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="tasks")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="tasks")
    clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="tasks")
    """None where the task is the whole recording."""
    basis = models.ForeignKey("Label", models.RESTRICT, null=True, related_name="+")
    """The revision of a label that this task builds on."""
    shared = models.BooleanField()
    """Whether it is in the queue's sample."""
    overlap = models.PositiveIntegerField()
    taken = models.PositiveIntegerField(default=0)
    """Slots held by open assignments and by labels."""
    labelled = models.PositiveIntegerField(default=0)
    reopened = models.BooleanField(default=False)
    """It gained room after it was queued, so people may have passed it while it was full."""
    set_aside = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["queue", "clip"], name="one_task_a_clip"),
            models.UniqueConstraint(
                fields=["queue", "recording"], condition=Q(clip=None), name="one_task_a_recording"
            ),
            models.CheckConstraint(condition=Q(taken__lte=F("overlap")), name="overlap_is_never_exceeded"),
            models.CheckConstraint(condition=Q(labelled__lte=F("taken")), name="every_label_holds_a_slot"),
        ]
        indexes = [
            models.Index(fields=["queue", "id"], condition=HAS_ROOM, name="tasks_with_room"),
            models.Index(
                fields=["queue", "id"], condition=HAS_ROOM & Q(reopened=True), name="reopened_tasks"
            ),
        ]


class Share(models.Model):
    """Keeps a task of a whole recording for one person."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "user"], name="one_share_a_person")]


class Status(models.TextChoices):
    OPEN = "open"
    LAPSED = "lapsed"
    SUBMITTED = "submitted"
    SKIPPED = "skipped"


class SkipReason(models.TextChoices):
    MEDIA = "media", "The media does not play"
    TRANSCRIPT = "transcript", "The transcript is unusable"
    LANGUAGE = "language", "Another language"
    UNSURE = "unsure", "Unsure how to label it"
    OTHER = "other", "Another reason"


class Assignment(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="assignments", db_index=False)
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="assignments", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="assignments", db_index=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.OPEN)
    claimed_at = models.DateTimeField(default=timezone.now)
    lease_until = models.DateTimeField()
    draft = models.JSONField(null=True)
    draft_version = models.PositiveIntegerField(default=0)
    active_ms = models.BigIntegerField(default=0)
    skip_reason = models.CharField(max_length=20, choices=SkipReason, blank=True)
    skip_note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "user"], name="one_assignment_a_person")]
        indexes = [
            models.Index(fields=["user", "queue", "task"], name="how_far_a_person_is"),
            models.Index(fields=["queue", "status", "user"], name="assignments_by_status"),
        ]


class Label(models.Model):
    """One revision of submitted work. A correction adds a row, and only clears `current` on the old one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="labels", db_index=False)
    kind = models.CharField(max_length=30)
    recording = models.ForeignKey(Recording, models.RESTRICT, related_name="labels")
    clip = models.ForeignKey(Clip, models.RESTRICT, null=True, related_name="labels")
    assignment = models.ForeignKey(
        Assignment, models.RESTRICT, null=True, related_name="labels", db_index=False
    )
    """None for an imported label."""
    annotator = models.CharField(max_length=200)
    revision = models.PositiveIntegerField(default=1)
    current = models.BooleanField(default=True)
    content = models.JSONField()
    figures = models.JSONField()
    """What agreement and statistics need, measured once so that they never read the transcripts."""
    first_stored_at = models.DateTimeField()
    """When its first revision arrived. Labels rank by this, so a correction keeps its place."""
    submitted_at = models.DateTimeField()
    active_ms = models.BigIntegerField(default=0)
    guideline_version = models.PositiveIntegerField(null=True)
    suggestion_shown = models.BooleanField(default=False)
    model_made = models.BooleanField(default=False)
    imported_basis = models.JSONField(null=True)
    """The content of the label that an imported one was made on, where its file gives that."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "revision"], name="one_row_a_revision")]
        indexes = [models.Index(fields=["project", "kind"], name="labels_of_a_kind")]


class ErasedWork(models.Model):
    """A submitted assignment whose recording was erased. Its author still has to be paid for it."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="erased_work")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    claimed_at = models.DateTimeField()
    active_ms = models.BigIntegerField()


class RecordingAbstract(models.Model):
    """An imported abstract, whole. Clips get only the sentences that link to them."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="abstracts")
    annotator = models.CharField(max_length=200)
    sentences = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "annotator"], name="one_abstract_a_person")
        ]
