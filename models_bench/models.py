from datetime import UTC, datetime
from pathlib import Path
from typing import cast, get_args

from django.db import models
from django.utils import timezone

from annotation.models import Release
from corpus.models import Recording
from models_bench.registry import Task, trainable
from models_bench.run_folder import LEVELS, Level
from models_bench.systems import Board
from workspace.files import StoredFolder, stored_folder
from workspace.models import Job, JobStatus, Project, User

LEVEL_CHOICES = [(level, level) for level in LEVELS]
ROUNDS_KEPT = 5


class Run(models.Model):
    """A training run that was started from a page or the API. Its folder holds what came of it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    release = models.ForeignKey(Release, models.RESTRICT, related_name="runs")
    model = models.CharField(max_length=50)
    level = models.CharField(max_length=20, choices=LEVEL_CHOICES, null=True)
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
    def board(self) -> Board:
        return Board(trainable(self.model).task, cast(Level | None, self.level))

    @property
    def files(self) -> StoredFolder:
        return stored_folder(f"runs/{self.pk}")

    @property
    def folder(self) -> Path:
        """For jobs: it may have to be downloaded."""
        return self.files.fetch()


class Origin(models.TextChoices):
    BASELINE = "baseline"
    RUN = "run"
    UPLOAD = "upload"


class Entry(models.Model):
    """One system's scores on a release's test split."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="entries")
    release = models.ForeignKey(Release, models.CASCADE, related_name="entries")
    task = models.CharField(max_length=20, choices=[(task, task) for task in get_args(Task)])
    table = models.CharField(max_length=20)
    """The release's table that it was scored against."""
    origin = models.CharField(max_length=20, choices=Origin)
    key = models.CharField(max_length=50)
    """The baseline's name, the run's id, or the id of the upload's job."""
    name = models.CharField(max_length=200)
    merit = models.FloatField()
    """The headline figure, negated where lower is better."""
    scores = models.JSONField()
    figures = models.JSONField()
    """With their resamples, so that a comparison reads no release and runs no model."""

    class Meta:
        verbose_name = "leaderboard entry"
        ordering = ["-table", "-task", "-merit", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["release", "task", "table", "origin", "key"], name="one_entry_a_system"
            )
        ]

    @property
    def level(self) -> Level | None:
        return self.table if self.table in LEVELS else None

    @property
    def board(self) -> Board:
        return Board(cast(Task, self.task), self.level)


class ScoredItem(models.Model):
    """How an entry did on one clip, segment or recording. The text stays with the recording."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="items")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    first = models.PositiveIntegerField()
    last = models.PositiveIntegerField()
    figure = models.FloatField()
    reference = models.JSONField()
    predicted = models.JSONField()


class RetrainingRule(models.Model):
    """What a project retrains for one task and level, when, and which run is current."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="retraining_rules")
    task = models.CharField(max_length=20, choices=[(task, task) for task in get_args(Task)])
    table = models.CharField(max_length=20)
    model = models.CharField(max_length=50)
    preset = models.CharField(max_length=50)
    seed = models.PositiveIntegerField()
    settings = models.JSONField()
    every_labels = models.PositiveIntegerField(null=True)
    every_hours = models.PositiveIntegerField(null=True)
    rounds_kept = models.PositiveIntegerField(default=ROUNDS_KEPT)
    set_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    current = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    labels_seen = models.PositiveIntegerField(default=0)
    """The accepted labels when the last round began."""
    checked_at = models.DateTimeField(default=datetime(2000, 1, 1, tzinfo=UTC))

    class Meta:
        ordering = ["-table", "-task"]
        constraints = [models.UniqueConstraint(fields=["project", "task", "table"], name="one_rule_a_board")]

    @property
    def board(self) -> Board:
        return Board(cast(Task, self.task), self.table if self.table in LEVELS else None)

    @property
    def current_run(self) -> Run | None:
        return self.current if self.current and not self.current.release.withdrawn else None


class Outcome(models.TextChoices):
    TOOK_OVER = "took_over", "Took over"
    PASSED_OVER = "passed_over", "Passed over"
    FAILED = "failed"


class Round(models.Model):
    """One retraining. Its scores are on the validation split of its own release."""

    rule = models.ForeignKey(RetrainingRule, models.CASCADE, related_name="rounds")
    reason = models.CharField(max_length=100)
    started_at = models.DateTimeField(default=timezone.now)
    labels = models.PositiveIntegerField(help_text="The accepted labels when it began, in all splits.")
    release = models.ForeignKey(
        Release, models.SET_NULL, null=True, related_name="+", help_text="Null once removed, with the run."
    )
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.RESTRICT, related_name="+", help_text="That of its latest step.")
    outcome = models.CharField(
        max_length=20, choices=Outcome, blank=True, db_index=True, help_text="Empty while it is under way."
    )
    explanation = models.TextField(blank=True)
    figure = models.CharField(max_length=50, blank=True)
    score = models.JSONField(null=True)
    against = models.ForeignKey(
        Run,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The run that was current, unless removed.",
    )
    against_score = models.JSONField(null=True)
    difference = models.JSONField(null=True)
    curve = models.JSONField(null=True)
    """Its run's learning curve, which moves here when the run is removed."""

    class Meta:
        ordering = ["-id"]


def standing_runs(project: Project) -> models.QuerySet[Run]:
    """Those that have finished, on a release that is not withdrawn. Newest first."""
    return project.runs.filter(job__status=JobStatus.SUCCEEDED, release__withdrawn="")
