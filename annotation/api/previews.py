"""Routes for a recording's previews."""

from collections.abc import Callable, Iterator

from django.http import StreamingHttpResponse
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.previews.access import skimmable_recording
from annotation.previews.gather import previews_of
from annotation.previews.shapes import PREFERENCES, Preference, Previews
from annotation.previews.tracks import chapters_track, extracts_track
from corpus.models import Recording
from workspace.api.base import Download, Endpoint, attachment
from workspace.shapes import Count, parse

SOURCE = OpenApiParameter(
    "source",
    enum=PREFERENCES,
    default="best",
    description="`best` takes the reference label, else the chosen run, else the longest utterances.",
)
FROM_CLIP = OpenApiParameter("from_clip", int, description="Leaves out the clips before this one.")
track_schema = extend_schema(parameters=[SOURCE], responses={(200, "text/vtt"): OpenApiTypes.STR})


class PreviewQuery(Struct):
    source: Preference = "best"
    from_clip: Count = 0


class Previewing(Endpoint):
    def previews(self) -> tuple[Recording, Previews]:
        recording = skimmable_recording(self.caller, pk=self.kwargs["id"])
        asked = parse(self.request.query_params.dict(), PreviewQuery, from_text=True)
        return recording, previews_of(recording.project, [recording], asked.source, asked.from_clip)[0]


class RecordingPreviews(Previewing):
    @extend_schema(parameters=[SOURCE, FROM_CLIP], responses=Previews)
    def get(self, request: Request, id: int) -> Response:
        """An extract of each closed clip, and the chapters. 403 if you could be given it to label."""
        return Response(self.previews()[1])


class Track(Previewing, Download):
    def track(self, part: str, write: Callable[[Previews], Iterator[bytes]]) -> StreamingHttpResponse:
        recording, previews = self.previews()
        name = f"{slugify(recording.key, allow_unicode=True) or 'recording'}.{part}.vtt"
        return attachment(write(previews), name, "text/vtt; charset=utf-8")


class ExtractsTrack(Track):
    @track_schema
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """Download a recording's extracts as WebVTT."""
        return self.track("extracts", extracts_track)


class ChaptersTrack(Track):
    @track_schema
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """Download a recording's chapters as WebVTT."""
        return self.track("chapters", chapters_track)
