"""Routes for releases."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Release
from annotation.releases.checks import start_comparing, start_verifying
from annotation.releases.stored import NewRelease, start_release, zipped
from workspace.access import Ability, find
from workspace.api.base import Download, Endpoint, Listing
from workspace.api.jobs import JobSerializer
from workspace.models import JobStatus
from workspace.shapes import Id


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    status = serializers.ChoiceField(JobStatus.choices, source="job.status")

    class Meta:
        model = Release
        fields = ["id", "number", "note", "job", "status", "options", "manifest", "withdrawn"]


class Releases(Listing[Release]):
    """The project's releases."""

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


class Verify(ReleaseEndpoint):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Check a release's files and splits, as a job. Its result has `intact` and `problems`."""
        return Response(JobSerializer(start_verifying(self.release(), self.caller)).data, status=202)


class Comparing(Struct, forbid_unknown_fields=True):
    before: Id
    """Another release of the same project."""


class Compare(ReleaseEndpoint):
    @extend_schema(request=Comparing, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Find what changed from another release to this one, as a job. Its result has the differences."""
        after = self.release()
        before = find(
            after.project.releases.all(), self.caller, Ability.RESEARCH, pk=self.body(Comparing).before
        )
        return Response(JobSerializer(start_comparing(before, after, self.caller)).data, status=202)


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
