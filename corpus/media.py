"""Audio and video files: which recording a file belongs to, and where it is kept."""

import hashlib
import unicodedata
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Literal

from django.core.files import File
from django.core.files.storage import default_storage
from msgspec import Struct

from corpus.models import Recording

# The type that a file is served with comes from this list, never from the sender.
MEDIA_TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/quicktime",
    ".webm": "video/webm",
    ".mkv": "video/x-matroska",
    ".ogv": "video/ogg",
    ".m4a": "audio/mp4",
    ".aac": "audio/aac",
    ".mp3": "audio/mpeg",
    ".weba": "audio/webm",
    ".ogg": "audio/ogg",
    ".oga": "audio/ogg",
    ".opus": "audio/ogg",
    ".flac": "audio/flac",
    ".wav": "audio/wav",
}


def media_type(name: str) -> str | None:
    return MEDIA_TYPES.get(PurePosixPath(name).suffix.lower())


class Playable(Struct):
    url: str
    type: Literal["audio", "video"]


def playable(recording: Recording) -> Playable | None:
    if not recording.media.name:
        return None
    is_video = str(media_type(recording.media.name)).startswith("video")
    # The address changes with the file, so a browser can cache it.
    version = PurePosixPath(recording.media.name).stem[:12]
    return Playable(f"/api/v1/recordings/{recording.pk}/media/?v={version}", "video" if is_video else "audio")


def folded(name: str) -> str:
    """macOS decomposes accents in file names, and few people mind letter case in them."""
    return unicodedata.normalize("NFC", name).casefold()


def base_name(path: str) -> str:
    return folded(PureWindowsPath(path).name)


class MediaMatcher:
    """Finds the recordings that a media file's name points to."""

    def __init__(self, recordings: list[Recording]) -> None:
        self._by_file: dict[str, list[Recording]] = {}
        self._by_key: dict[str, list[Recording]] = {}
        for recording in recordings:
            self._by_file.setdefault(base_name(recording.media_name), []).append(recording)
            self._by_key.setdefault(folded(recording.key), []).append(recording)

    def recordings_for(self, name: str) -> list[Recording]:
        """Those that name the file, or else the one whose id is its name without the ending."""
        file = base_name(name)
        return self._by_file.get(file) or self._by_key.get(PurePosixPath(file).stem, [])


def attach_media(recording: Recording, path: Path, name: str) -> bool:
    """Copies the file into the data folder, once for equal content. Says whether anything changed."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        stored = f"media/{digest}{PurePosixPath(name).suffix.lower()}"
        if recording.media.name == stored:
            return False
        # A copy that was cut short has the wrong size.
        if not default_storage.exists(stored) or default_storage.size(stored) != path.stat().st_size:
            default_storage.delete(stored)
            stored = default_storage.save(stored, File(file))
    recording.media.name, recording.media_name = stored, PureWindowsPath(name).name
    recording.save(update_fields=["media", "media_name"])
    return True
