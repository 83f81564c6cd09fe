"""Keeps hierarchical summaries, and finds those that still fit their recordings."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from annotation.hierarchies.levels import Levels
from annotation.models import Hierarchy
from corpus.models import Recording
from workspace.errors import Conflict, Refused
from workspace.models import Project
from workspace.shapes import plain

JOB = "hierarchy"


def hierarchies_of(project: Project) -> QuerySet[Hierarchy]:
    """Newest first, without those whose transcript has changed since."""
    return project.hierarchies.filter(digest=F("recording__digest"))


def hierarchy_of(recording: Recording, version: int | None = None) -> Hierarchy | None:
    """The latest, or the one whose id is `version`. Look the recording up with `skimmable_recording`."""
    fitting = recording.hierarchies.filter(digest=recording.digest)
    return (fitting if version is None else fitting.filter(pk=version)).first()


@transaction.atomic
def store_hierarchy(
    recording: Recording, levels: Levels, made_by: str, settings: dict[str, Any] | None = None
) -> Hierarchy:
    """`recording` is as it was before its utterances were read. Storing the latest again adds nothing."""
    _check(levels, recording.utterance_count)
    if not Recording.objects.select_for_update().filter(pk=recording.pk, digest=recording.digest).first():
        raise Conflict(f"{recording.key} was changed or erased while it was being summarized.")
    fields = {
        "digest": recording.digest,
        "content": plain(levels),
        "made_by": made_by[-200:],
        "settings": settings or {},
    }
    latest = recording.hierarchies.first()
    if latest and all(getattr(latest, name) == value for name, value in fields.items()):
        return latest
    return recording.hierarchies.create(project_id=recording.project_id, **fields)


def _check(levels: Levels, utterances: int) -> None:
    for items, longer in ((levels.long, []), (levels.medium, levels.long), (levels.short, levels.medium)):
        for item in items:
            real = all(0 <= at < utterances for at in item.utterances) and all(
                0 <= at < len(longer) for at in item.parts
            )
            if not (real and item.utterances):
                raise Refused("Every item of a summary must lead to utterances of its recording.")
