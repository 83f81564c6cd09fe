"""Routes for releases."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Release
from annotation.releases.stored import NewRelease, start_release, zipped
from workspace.access import Ability, find
from workspace.api.base import Download, Endpoint, Listing
from workspace.models import JobStatus


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    status = serializers.ChoiceField(JobStatus.choices, source="job.status")

    class Meta:
        model = Release
        fields = ["id", "number", "note", "job", "status", "options", "manifest", "withdrawn"]


class Releases(Listing[Release]):
    queryset = Release.objects.select_related("job")
    serializer_class = ReleaseSerializer

    def get_queryset(self) -> QuerySet[Release]:
        return super().get_queryset().filter(project=self.project(Ability.RESEARCH))

    @extend_schema(request=NewRelease, responses={202: ReleaseSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make a release, as a job."""
        release = start_release(self.project(Ability.RESEARCH), self.body(NewRelease), self.caller)
        return Response(ReleaseSerializer(release).data, status=202)


class ReleaseEndpoint(Endpoint):
    def release(self) -> Release:
        return find(Release.objects.all(), self.caller, Ability.RESEARCH, pk=self.kwargs["id"])


class OneRelease(ReleaseEndpoint):
    @extend_schema(responses=ReleaseSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A release, with its manifest once it is finished."""
        return Response(ReleaseSerializer(self.release()).data)


class DownloadRelease(ReleaseEndpoint, Download):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """The release's folder as a zip file."""
        name, archive = zipped(self.release())
        headers = {
            "Content-Length": len(archive),
            "Content-Disposition": content_disposition_header(True, name),
        }
        return StreamingHttpResponse(archive, content_type="application/zip", headers=headers)
