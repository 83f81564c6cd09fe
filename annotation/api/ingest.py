"""Routes for ingest, its preview, and media."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.ingest import uploads as waiting
from annotation.ingest.choices import Choice, Choices
from annotation.ingest.preview import FilePreview
from annotation.pools import playable_recording
from corpus.streaming import media_response
from workspace.access import Ability, find
from workspace.api.base import Download, Endpoint, uploads
from workspace.api.jobs import JobSerializer
from workspace.errors import Refused
from workspace.jobs.uploads import Receiver, scratch_folder
from workspace.models import Job
from workspace.shapes import Shape, parse


class IngestFiles(serializers.Serializer[None]):
    files = serializers.ListField(child=serializers.FileField())
    paths = serializers.CharField(required=False, help_text="A JSON list: each file's name with its folders.")
    options = serializers.CharField(required=False, help_text="A JSON `Choice`, for every file.")


class Receiving(Endpoint):
    parser_classes = [MultiPartParser]

    def dispatch(self, request: HttpRequest, *positional: Any, **named: Any) -> HttpResponseBase:
        # The CSRF check reads the body before `post` is reached.
        with scratch_folder() as folder:
            request.upload_handlers = [Receiver(folder)]
            return super().dispatch(request, *positional, **named)

    def start(self, *, with_preview: bool) -> Response:
        project, files = self.project(Ability.MANAGE), uploads(self.request, "files")
        paths, choice = self._json_field("paths", list[str]), self._json_field("options", Choice) or Choice()
        return _accepted(
            waiting.start_upload(project, files, paths, choice, self.caller, with_preview=with_preview)
        )

    def _json_field(self, name: str, shape: type[Shape]) -> Shape | None:
        text = self.request.POST.get(name)
        try:
            return parse(msgspec.json.decode(text), shape) if text else None
        except (msgspec.DecodeError, RecursionError):
            raise Refused(f"The field {name} is not valid JSON.", field=name) from None


class Ingest(Receiving):
    @extend_schema(request=IngestFiles, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Ingest transcripts, details, media and archives. The job's result has a report for each file."""
        return self.start(with_preview=False)


class Uploads(Receiving):
    @extend_schema(request=IngestFiles, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Upload files for a preview, storing nothing yet. The job's id is the upload's."""
        return self.start(with_preview=True)


class Upload(Struct):
    status: str
    """Its job's. The files are up to date with the choices once this is `succeeded`."""
    choices: Choices
    files: list[FilePreview]


class UploadEndpoint(Endpoint):
    def upload(self) -> Job:
        return find(Job.objects.filter(name="preview"), self.caller, Ability.MANAGE, pk=self.kwargs["id"])


class OneUpload(UploadEndpoint):
    @extend_schema(responses=Upload)
    def get(self, request: Request, id: int) -> Response:
        """What ingest would do with each file."""
        upload = self.upload()
        return Response(Upload(upload.status, waiting.choices_of(upload), waiting.preview_of(upload)))

    @extend_schema(request=waiting.Choosing, responses={202: JobSerializer})
    def patch(self, request: Request, id: int) -> Response:
        """Say how one file or all are to be read, and preview them again."""
        return _accepted(waiting.choose(self.upload(), self.body(waiting.Choosing)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Discard the files."""
        waiting.discard_upload(self.upload())
        return Response(status=204)


class IngestUpload(UploadEndpoint):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Ingest the files as they were previewed."""
        return _accepted(waiting.ingest_upload(self.upload(), self.caller))


class Media(Download):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY, (206, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """A recording's audio or video file. It takes range requests."""
        return media_response(request, playable_recording(self.caller, id))


def _accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)
