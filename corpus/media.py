"""A recording's audio or video: a file that Earmark stores, a file registered in place, or a link."""

import errno
import hashlib
import re
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO, Literal, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from msgspec import Struct

from corpus.media_types import WEB_ADDRESS, media_type
from corpus.models import MediaKind, Recording
from workspace.errors import Refused
from workspace.files import files_are_shared, sync

Keeping = Literal["copy", "move", "in place"]

YOUTUBE_VIDEO = re.compile(
    r"https?://(?:youtu\.be/|(?:www\.|m\.)?youtube(?:-nocookie)?\.com/"
    r"(?:watch\?(?:[^#]*&)?v=|embed/|live/|shorts/))([\w-]{11})(?![\w-])",
    re.IGNORECASE | re.ASCII,
)
YOUTUBE_PLAYER = "https://www.youtube-nocookie.com/embed/"


class Playable(Struct):
    url: str
    type: MediaKind


def playable(recording: Recording) -> Playable | None:
    if not recording.has_media:
        return None
    kind = MediaKind(recording.media_kind)
    if link := recording.media_url:
        video = YOUTUBE_VIDEO.match(link)
        return Playable(YOUTUBE_PLAYER + video[1] if video else link, kind)
    # The address changes with the file, so a browser can cache it.
    return Playable(f"/api/v1/recordings/{recording.pk}/media/?v={media_version(recording)}", kind)


def media_file(recording: Recording) -> str:
    """Where its stored or in-place file is. It ends as the file's type does."""
    return recording.media.name or recording.media_path


def media_version(recording: Recording) -> str:
    return hashlib.sha256(media_file(recording).encode()).hexdigest()[:12]


def open_media(recording: Recording) -> BinaryIO | None:
    """Its stored or in-place file, for the caller to close. None for a link, or a file that has gone."""
    with suppress(FileNotFoundError):
        if recording.media.name:
            return cast(BinaryIO, default_storage.open(recording.media.name))
        if recording.media_path:
            return Path(recording.media_path).open("rb")
    return None


def link_kind(name: str) -> str:
    """What a link plays, judged without fetching it. Empty if `name` is no link."""
    if not WEB_ADDRESS.fullmatch(name):
        return ""
    if YOUTUBE_VIDEO.match(name):
        return MediaKind.YOUTUBE
    # A video element plays sound alone too, so it suits an address that does not say.
    is_audio = str(media_type(re.split("[?#]", name)[0])).startswith("audio")
    return MediaKind.AUDIO if is_audio else MediaKind.VIDEO


def link_media(recording: Recording, url: str) -> None:
    """The link takes the place of any file. An empty one removes a link, and leaves a file."""
    if url and not link_kind(url):
        raise Refused("The media link must start with https:// or http://.", field="media_url")
    if url != recording.media_url:
        _set_media(recording, url, link_kind(url))


def name_media(recording: Recording, name: str) -> bool:
    """Takes the link or file name that a transcript or a table gives. Says whether anything changed.

    Neither displaces a file, and a name does not displace a link.
    """
    kind = link_kind(name)
    if name in ("", recording.media_name) or recording.has_media_file or (recording.has_media and not kind):
        return False
    _set_media(recording, name, kind)
    return True


def attach_media(recordings: list[Recording], path: Path, name: str, kind: str, keeping: Keeping) -> int:
    """Makes the file the media of each recording. Returns how many did not have it already."""
    if keeping == "in place" and files_are_shared():
        raise OSError(errno.EXDEV, "other machines could not read it in place, so let ingest copy it")
    stored, in_place = (
        ("", str(path.absolute())) if keeping == "in place" else (_store(path, name, keeping), "")
    )
    changing = [each for each in recordings if media_file(each) != (stored or in_place)]
    for recording in changing:
        # A bundle may tell two files of one name apart by their folders, so its name for them stays.
        named = PureWindowsPath(recording.media_name).name == PureWindowsPath(name).name
        shown = recording.media_name if named else PureWindowsPath(name).name
        _set_media(recording, shown, kind, stored=stored, in_place=in_place)
    return len(changing)


class _Movable(File):  # type: ignore[type-arg]
    """Django's storage moves a file that has this method, where it would copy another."""

    def temporary_file_path(self) -> str:
        # What moves is a second name for the same bytes, so a job that runs again still finds its file.
        path = Path(str(self.name))
        second = path.with_name(f".{uuid.uuid4()}")
        try:
            second.hardlink_to(path)
        except OSError:
            return str(path)
        return str(second)


def _store(path: Path, name: str, keeping: Keeping) -> str:
    """Equal content is stored once."""
    with path.open("rb") as file:
        stored = (
            f"media/{hashlib.file_digest(file, 'sha256').hexdigest()}{PurePosixPath(name).suffix.lower()}"
        )
        # A copy that was cut short has the wrong size.
        if default_storage.exists(stored) and default_storage.size(stored) == path.stat().st_size:
            return stored
        default_storage.delete(stored)
        stored = default_storage.save(stored, _Movable(file) if keeping == "move" else File(file))
    if not files_are_shared():
        kept = Path(default_storage.path(stored))
        sync(kept, kept.parent)
    return stored


def _set_media(recording: Recording, name: str, kind: str, *, stored: str = "", in_place: str = "") -> None:
    replaced = recording.media.name
    recording.media, recording.media_path = stored, in_place
    recording.media_name, recording.media_kind = name, kind
    recording.save(update_fields=["media", "media_path", "media_name", "media_kind"])
    if replaced:
        transaction.on_commit(partial(_delete_if_unused, replaced))


def _delete_if_unused(stored: str) -> None:
    if not Recording.objects.filter(media=stored).exists():
        default_storage.delete(stored)
