"""Copies recordings' media into a release."""

import shutil
from collections import Counter
from pathlib import Path, PurePosixPath

from annotation.releases.format import ReleasedFile, listing_of
from corpus.media import media_file, open_media
from corpus.models import Recording


class MediaCopies:
    """Each file is named by its hash, so it is there once and its name gives nothing away."""

    def __init__(self, folder: Path, left_out: Counter[tuple[str, str]]) -> None:
        self.files: dict[str, ReleasedFile] = {}
        self._folder, self._left_out = folder, left_out
        self._names: dict[str, str] = {}

    def copy(self, recording: Recording) -> str:
        """Its media's path in the release, or nothing where it has no file."""
        origin = media_file(recording)
        if origin in self._names:
            return self._names[origin]
        source = open_media(recording)
        if source is None:
            if recording.has_media:
                self._left_out["media files", "the file has gone" if origin else "only a link is known"] += 1
            return ""
        partial = self._folder / "media" / "partial"
        partial.parent.mkdir(exist_ok=True)
        with source, partial.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        listing = listing_of(partial)
        name = self._names[origin] = f"media/{listing.sha256}{PurePosixPath(origin).suffix.lower()}"
        partial.replace(self._folder / name)
        self.files[name] = listing
        return name
