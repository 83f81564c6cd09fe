"""Serves a media file with range requests, without which a browser cannot seek."""

import re

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

from corpus.media import media_type
from workspace.errors import NotFound

ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")
# A player asks for "everything from here" and reads it slowly. Pieces keep it from holding a thread.
LARGEST_PIECE = 2**21


def media_response(request: HttpRequest, media: FieldFile) -> HttpResponseBase:
    if not media.name or not media.storage.exists(media.name):
        raise NotFound("This recording has no media.")
    size, tag = media.size, f'"{media.name}"'
    headers = {
        "Content-Type": media_type(media.name) or "application/octet-stream",
        "Accept-Ranges": "bytes",
        "ETag": tag,
        "Cache-Control": "private, max-age=86400",
    }
    wanted = _byte_range(request.headers.get("Range", ""), size)
    if wanted is None or request.headers.get("If-Range", tag) != tag:
        whole = FileResponse(media.open("rb"), content_type=headers.pop("Content-Type"), headers=headers)
        whole.block_size = 2**18
        return whole
    piece = wanted[:LARGEST_PIECE]
    if not piece:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    with media.open("rb") as file:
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
