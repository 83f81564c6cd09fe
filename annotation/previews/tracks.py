"""Previews as WebVTT tracks, for other players."""

from collections.abc import Iterable, Iterator
from html import escape

from annotation.previews.shapes import Previews


def extracts_track(previews: Previews) -> Iterator[bytes]:
    """A cue for each clip that has an extract, with an utterance on each line."""
    yield b"WEBVTT\n"
    for clip in previews.clips:
        lines = (line.text for line in clip.extract)
        yield _cue(f"clip-{clip.number}", clip.start_ms, clip.end_ms, lines, clip.credit)


def chapters_track(previews: Previews) -> Iterator[bytes]:
    yield b"WEBVTT\n"
    for number, chapter in enumerate(previews.chapters, start=1):
        title = chapter.title.strip() or f"Chapter {number}"
        credit = previews.chapters_credit
        yield _cue(f"chapter-{number}", chapter.start_ms, chapter.end_ms, [title], credit)


def _cue(name: str, start_ms: int, end_ms: int, lines: Iterable[str], credit: str) -> bytes:
    text = "\n".join(filter(None, map(_one_line, lines)))
    if not text or end_ms <= start_ms:
        return b""
    return f"\nNOTE {_one_line(credit)}\n\n{name}\n{_time(start_ms)} --> {_time(end_ms)}\n{text}\n".encode()


def _one_line(text: str) -> str:
    """A blank line or an arrow would end the cue, and a tag would be markup."""
    return escape(" ".join(text.split()), quote=False)


def _time(ms: int) -> str:
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
