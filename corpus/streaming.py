"""Serves a media file with range requests, without which a browser cannot seek."""

import os
import re

from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

from corpus.media import media_file, media_version, open_media
from corpus.media_types import media_type
from corpus.models import Recording
from workspace.errors import NotFound

ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")
# A player asks for "everything from here" and reads it slowly. Pieces keep it from holding a thread.
LARGEST_PIECE = 2**21


def media_response(request: HttpRequest, recording: Recording) -> HttpResponseBase:
    file = open_media(recording)
    if file is None:
        raise NotFound("This recording has no media file.")
    size = file.seek(0, os.SEEK_END)
    tag = f'"{media_version(recording)}-{size}"'
    headers = {
        "Content-Type": media_type(media_file(recording)) or "application/octet-stream",
        "Accept-Ranges": "bytes",
        "ETag": tag,
        "Cache-Control": "private, max-age=86400",
    }
    wanted = _byte_range(request.headers.get("Range", ""), size)
    if wanted is None or request.headers.get("If-Range", tag) != tag:
        file.seek(0)
        whole = FileResponse(file, content_type=headers.pop("Content-Type"), headers=headers)
        whole.block_size = 2**18
        return whole
    with file:
        piece = wanted[:LARGEST_PIECE]
        if not piece:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        file.seek(piece.start)
        headers["Content-Range"] = f"bytes {piece.start}-{piece[-1]}/{size}"
        return HttpResponse(file.read(len(piece)), status=206, headers=headers)


def _byte_range(header: str, size: int) -> range | None:
    """None for a header that RFC 9110 lets a server ignore; empty for a range outside the file."""
    match = ONE_RANGE.fullmatch(header.strip())
    first, last = match.groups() if match else ("", "")
    if not first:
        return range(max(size - int(last), 0), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)
