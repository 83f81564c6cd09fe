"""Editing a recording's details."""

from typing import Annotated, Literal

from django.db import transaction
from msgspec import Meta, Struct, structs

from corpus.media import link_media
from corpus.models import Recording
from corpus.recordings import save_details
from corpus.splits import place_recordings
from workspace.errors import Refused

Short = Annotated[str, Meta(max_length=200)]


class DetailChanges(Struct, forbid_unknown_fields=True):
    """An empty text clears a detail, and one that is left out stays."""

    title: Annotated[str, Meta(max_length=1000)] | None = None
    description: Annotated[str, Meta(max_length=100_000)] | None = None
    group: Short | None = None
    declared_split: Literal["train", "validation", "test", ""] | None = None
    """It counts only until the recording is placed under a split plan."""
    licence: Short | None = None
    source_url: Annotated[str, Meta(max_length=2000)] | None = None
    media_url: Annotated[str, Meta(max_length=2000)] | None = None
    """Audio, video or a YouTube page for the browser to play. It takes the place of a media file."""


@transaction.atomic
def edit_details(recording: Recording, changes: DetailChanges) -> None:
    if changes.source_url and not changes.source_url.strip().lower().startswith(("http://", "https://")):
        raise Refused(
            "The source must be an address that starts with https:// or http://.", field="source_url"
        )
    recording.refresh_from_db()
    details = structs.asdict(changes)
    if (link := details.pop("media_url")) is not None:
        link_media(recording, link.strip())
    for name, value in details.items():
        if value is not None:
            setattr(recording, name, value.strip())
    recording.title = recording.title or recording.key
    save_details(recording)
    # Refuses a group whose split is not the one that this recording already has.
    if recording.placements.filter(plan=recording.project.split_plans.last()).exists():
        place_recordings(recording.project, [recording.pk])
