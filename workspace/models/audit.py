from django.db import models
from django.utils import timezone

from workspace.models.people import Project


class AuditKind(models.TextChoices):
    CHANGE = "change"
    EXPORT = "export"


class Channel(models.TextChoices):
    BROWSER = "browser"
    TOKEN = "token", "API token"
    COMMAND = "command", "Command line"


class AuditEntry(models.Model):
    """One thing that someone changed or exported. Rows are only ever added."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audit_log")
    at = models.DateTimeField(default=timezone.now)
    person = models.CharField(max_length=150, blank=True)
    """Empty for a command, which acts for whoever holds the data folder."""
    channel = models.CharField(max_length=20, choices=Channel)
    kind = models.CharField(max_length=20, choices=AuditKind)
    action = models.TextField()
    details = models.TextField(blank=True)
    operation = models.CharField(max_length=200)
    """The route or the command."""

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["project", "-id"])]
