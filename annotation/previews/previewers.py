"""Keeping the chosen runs' previews up with a project's recordings."""

from django.db import transaction
from django.db.models import F, QuerySet

from annotation.models import Previewer, PreviewPart
from corpus.models import Clip, Recording
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, Project, User


def clips_to_preview(previewer: Previewer) -> QuerySet[Clip]:
    return Clip.objects.filter(recording__project=previewer.project_id, predicted=None)


def recordings_to_chapter(previewer: Previewer) -> QuerySet[Recording]:
    ended = Recording.objects.filter(project=previewer.project_id, stream=None)
    return ended.exclude(predicted__digest=F("digest"))


def is_behind(previewer: Previewer) -> bool:
    waiting = clips_to_preview if previewer.part == PreviewPart.EXTRACTS else recordings_to_chapter
    return waiting(previewer).exists()


@transaction.atomic
def keep_up(project: Project, by: User | None = None) -> None:
    """Call it when clips have been added. A live recording gets its model loaded before its clip closes."""
    for previewer in project.previewers.filter(job=None):
        if is_behind(previewer) or follows_live(previewer):
            title = f"Preview {previewer.part} with {previewer.name}"
            previewer.job = submit_job(Job(project=project, started_by=by, name="previews", title=title))
            previewer.save(update_fields=["job"])


def follows_live(previewer: Previewer) -> bool:
    live = Recording.objects.filter(project=previewer.project_id, stream__isnull=False)
    return previewer.part == PreviewPart.EXTRACTS and live.exists()


@transaction.atomic
def stand_down(previewer: Previewer) -> bool:
    """Whether its job may end. What is added after this gets a new one."""
    if is_behind(previewer):
        return False
    Previewer.objects.filter(pk=previewer.pk).update(job=None)
    return True
