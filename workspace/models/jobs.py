import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from workspace.files import StoredFolder, stored_folder
from workspace.models.people import Project, User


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
    """Names its files."""
    keeps_files = models.BooleanField(default=False)
    """Its files outlast it, since a person has yet to say what becomes of them."""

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
        indexes = [
            models.Index(fields=["status", "lane"]),
            models.Index(
                fields=["finished_at"], condition=models.Q(keeps_files=True), name="waiting_uploads"
            ),
        ]

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED

    @property
    def must_finish(self) -> bool:
        return self.name in settings.JOBS_THAT_MUST_FINISH

    @property
    def files(self) -> StoredFolder:
        """Holds the files that were uploaded for the job, until it ends."""
        return stored_folder(f"jobs/{self.key}")
