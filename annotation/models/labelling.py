from typing import Literal, cast

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from corpus.models import Clip, Recording
from workspace.json_field import QuickJSONField
from workspace.models import Project, User


class Queue(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="queues")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=30)
    filters = QuickJSONField()
    rules = QuickJSONField()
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
    beside_judges = models.BooleanField(default=False)
    """Its project has had a judging queue, so some people may have to be kept out of this one."""
    shared_among = QuickJSONField(default=list)
    """The pool's ids when whole recordings were last shared out."""
    paused = models.BooleanField(default=False)
    guideline_version = models.PositiveIntegerField(default=0)
    review_share = models.FloatField(default=0)
    """The share of labels that wait for a reviewer."""
    review_first = models.PositiveIntegerField(default=0)
    """How many of each person's first labels wait for one."""
    gold_rate = models.FloatField(default=0)
    scattered = models.BooleanField(default=False)
    """Once gold has been mixed in, tasks go out in no order and under aliases, to hide it."""
    screened = models.BooleanField(default=False)
    """Whether people need an `Admission` before they get work."""
    pass_score = models.FloatField(null=True)
    """The mean score in the qualification round that admits a person. None leaves it to a lead."""
    suggests = models.BooleanField(default=False)
    by_doubt = models.BooleanField(default=False)
    """Tasks go out by their `place`."""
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


HAS_ROOM = Q(taken__lt=F("overlap"), set_aside=False, is_gold=False)
PLACED = Q(place__isnull=False)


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
    is_gold = models.BooleanField(default=False)
    """It has a known answer, and takes no more work. If it is in the queue for that alone, `overlap` is 0."""
    place = models.BigIntegerField(null=True)
    """Its turn, where the queue is ordered by a model's doubt."""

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
            models.Index(fields=["queue", "place"], condition=HAS_ROOM & PLACED, name="placed_tasks"),
            models.Index(
                fields=["queue", "place"],
                condition=HAS_ROOM & PLACED & Q(reopened=True),
                name="reopened_places",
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
    REJECTED = "rejected"
    """A reviewer passed the task on to someone else. One that is sent back is open again."""


class Purpose(models.TextChoices):
    """Only work takes a slot, and only work enters agreement, releases and exports."""

    WORK = "work"
    GOLD = "gold"
    """Its annotator must never be able to tell it from work."""
    PRACTICE = "practice"
    QUALIFICATION = "qualification"


Stage = Literal["practice", "qualification", "work"]


class LabelStatus(models.TextChoices):
    ACCEPTED = "accepted"
    PENDING = "pending", "Waits for review"
    REJECTED = "rejected"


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
    purpose = models.CharField(max_length=20, choices=Purpose, default=Purpose.WORK)
    has_feedback = models.BooleanField(default=False)
    """Its author has been told what a reviewer thinks of it."""
    claimed_at = models.DateTimeField(default=timezone.now)
    lease_until = models.DateTimeField()
    draft = QuickJSONField(null=True)
    draft_version = models.PositiveIntegerField(default=0)
    active_ms = models.BigIntegerField(default=0)
    reported_ms = models.BigIntegerField(default=0)
    """The highest running total that a client has sent. `active_ms` is as much of it as could be counted."""
    clock_mark_ms = models.BigIntegerField(default=0)
    """Its person's active time when it was claimed, less the idling since. See `annotation.pay.ledger`."""
    place = models.BigIntegerField(null=True)
    """Its task's, when it was claimed."""
    skip_reason = models.CharField(max_length=20, choices=SkipReason, blank=True)
    skip_note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "user"], name="one_assignment_a_person")]
        indexes = [
            models.Index(fields=["user", "queue", "task"], name="how_far_a_person_is"),
            models.Index(fields=["user", "queue", "place"], condition=PLACED, name="furthest_place"),
            models.Index(fields=["queue", "status", "user"], name="assignments_by_status"),
        ]

    @property
    def stage(self) -> Stage:
        """The purpose as its annotator may know it."""
        return cast(Stage, "work" if self.purpose == Purpose.GOLD else str(self.purpose))


class Label(models.Model):
    """One revision of submitted work. A correction adds a row, and only clears `current` on the old one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="labels", db_index=False)
    kind = models.CharField(max_length=30)
    recording = models.ForeignKey(Recording, models.RESTRICT, related_name="labels")
    clip = models.ForeignKey(Clip, models.RESTRICT, null=True, related_name="labels")
    assignment = models.ForeignKey(
        Assignment, models.RESTRICT, null=True, related_name="labels", db_index=False
    )
    """None for an imported or an adjudicated label."""
    annotator = models.CharField(max_length=200)
    revision = models.PositiveIntegerField(default=1)
    current = models.BooleanField(default=True)
    purpose = models.CharField(max_length=20, choices=Purpose, default=Purpose.WORK)
    status = models.CharField(max_length=20, choices=LabelStatus, default=LabelStatus.ACCEPTED)
    independent = models.BooleanField(default=True)
    """Its author's last revision before any edit or feedback. Agreement and gold scores count this one."""
    edited_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    """The reviewer or adjudicator who wrote this revision."""
    adjudicated = models.BooleanField(default=False)
    score = models.FloatField(null=True)
    """From 0 to 1 against the known answer, where the purpose is not work."""
    content = QuickJSONField()
    figures = QuickJSONField()
    """What agreement and statistics need, measured once so that they never read the transcripts."""
    first_stored_at = models.DateTimeField()
    """When its first revision arrived. Labels rank by this, so a correction keeps its place."""
    submitted_at = models.DateTimeField()
    active_ms = models.BigIntegerField(default=0)
    guideline_version = models.PositiveIntegerField(null=True)
    suggestion_shown = models.BooleanField(default=False)
    model_made = models.BooleanField(default=False)
    imported_basis = QuickJSONField(null=True)
    """The content of the label that it was made on, where it has no task to say so."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "revision"], name="one_row_a_revision")]
        indexes = [
            models.Index(fields=["project", "id"], name="labels_in_order"),
            models.Index(fields=["project", "kind"], name="labels_of_a_kind"),
            models.Index(
                fields=["project", "id"], condition=Q(status="pending", current=True), name="review_backlog"
            ),
        ]


class RecordingAbstract(models.Model):
    """An imported abstract, whole. Clips get only the sentences that link to them."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="abstracts")
    annotator = models.CharField(max_length=200)
    sentences = QuickJSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "annotator"], name="one_abstract_a_person")
        ]
