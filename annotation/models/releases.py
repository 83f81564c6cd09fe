from pathlib import Path

from django.db import models

from workspace.files import StoredFolder, files_are_shared, stored_folder
from workspace.models import Job, Project


class Release(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    note = models.CharField(max_length=200, blank=True)
    options = models.JSONField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="release")
    manifest = models.JSONField(null=True)
    """None until the folder is complete."""
    path = models.TextField(blank=True)
    """Where `earmark release` wrote it. Other machines cannot read that, so a bucket gets a copy."""
    withdrawn = models.TextField(blank=True)
    """The reason, once a recording in it was erased."""

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_release_a_number")]

    @property
    def files(self) -> StoredFolder:
        if self.path and not files_are_shared():
            return StoredFolder(Path(self.path))
        return stored_folder(f"releases/{self.pk}")

    @property
    def folder(self) -> Path:
        """For jobs: it may have to be downloaded."""
        return self.files.fetch()
