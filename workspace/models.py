import re
import uuid
from pathlib import Path
from typing import ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


class People(BaseUserManager["User"]):
    def named(self, username: str) -> "models.QuerySet[User]":
        """In any letter case, since phones capitalise what is typed. SQLite's `iexact` knows only ASCII."""
        return self.filter(username__iregex=f"^{re.escape(username)}$")

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)

    objects: ClassVar[People] = People()
    USERNAME_FIELD = "username"


class Project(models.Model):
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=20, default="en")
    clip_seconds = models.PositiveIntegerField(default=300)
    created_at = models.DateTimeField(default=timezone.now)


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    LEAD = "lead"
    RESEARCHER = "researcher"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_role_in_a_project")]


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class JobStatus(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (JobStatus.QUEUED, JobStatus.RUNNING)


class Job(models.Model):
    """Long work. This row is the truth about it; the broker only wakes a worker."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    started_by = models.ForeignKey(User, models.SET_NULL, null=True)
    name = models.CharField(max_length=50)
    title = models.CharField(max_length=200)
    lane = models.CharField(max_length=20)
    arguments = models.JSONField(default=dict)
    key = models.UUIDField(default=uuid.uuid4)

    status = models.CharField(max_length=20, choices=JobStatus, default=JobStatus.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    """Counts starts. A process may write to the row only while its own attempt is the latest."""
    interruptions = models.PositiveIntegerField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    log = models.TextField(blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["status", "lane"])]

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED

    @property
    def must_finish(self) -> bool:
        return self.name in settings.JOBS_THAT_MUST_FINISH

    @property
    def folder(self) -> Path:
        """Holds the files that were uploaded for the job, until it ends."""
        return Path(settings.EARMARK_HOME, "jobs", str(self.key))
