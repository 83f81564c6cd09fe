from datetime import datetime

from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.hierarchies.levels import Item
from annotation.hierarchies.stored import hierarchy_of
from annotation.previews.access import skimmable_recording
from workspace.api.base import Endpoint
from workspace.errors import NotFound
from workspace.shapes import Id, parse


class Version(Struct):
    version: Id | None = None


class HierarchicalSummary(Struct):
    version: int
    recording: int
    made_by: str
    """The summarizer. Empty where every item is the transcript's own words."""
    created_at: datetime
    long: list[Item]
    medium: list[Item]
    short: list[Item]


class RecordingHierarchy(Endpoint):
    @extend_schema(
        parameters=[OpenApiParameter("version", int, description="An earlier summary's.")],
        responses=HierarchicalSummary,
    )
    def get(self, request: Request, id: int) -> Response:
        """A recording's Long, Medium and Short summaries. 403 for anyone who could still be given it."""
        recording = skimmable_recording(self.caller, pk=id)
        found = hierarchy_of(recording, parse(request.query_params.dict(), Version, from_text=True).version)
        if found is None:
            raise NotFound("This recording has no such summary of its present transcript.")
        levels = found.levels
        about = found.pk, recording.pk, found.made_by, found.created_at
        return Response(HierarchicalSummary(*about, levels.long, levels.medium, levels.short))
