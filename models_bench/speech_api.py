"""Routes for transcription, recognised transcripts and the cascade."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.ingest import UploadEndpoint
from annotation.api.releases import ReleaseEndpoint
from corpus.api import RecordingEndpoint
from models_bench.cascade.jobs import latest_cascade, start_study
from models_bench.cascade.results import Cascade
from models_bench.cascade.study import Study
from models_bench.transcribing import (
    Recognising,
    Recognition,
    Transcribing,
    recognition_of,
    start_recognising,
    transcribe_upload,
)
from workspace.access import Ability
from workspace.api.base import Endpoint
from workspace.api.jobs import JobSerializer
from workspace.errors import Conflict


class TranscribeUpload(UploadEndpoint):
    @extend_schema(request=Transcribing, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Ingest the files as they were previewed, and transcribe the media that has no transcript."""
        job = transcribe_upload(self.upload(), self.body(Transcribing), self.caller)
        return Response(JobSerializer(job).data, status=202)


class Recognise(Endpoint):
    @extend_schema(request=Recognising, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Recognise recordings' speech, and keep it beside their transcripts. No label is touched."""
        job = start_recognising(self.project(Ability.RESEARCH), self.body(Recognising), self.caller)
        return Response(JobSerializer(job).data, status=202)


class Recognised(RecordingEndpoint):
    @extend_schema(responses=Recognition)
    def get(self, request: Request, id: int) -> Response:
        """What a recogniser heard, aligned with the recording's transcript."""
        return Response(recognition_of(self.recording(Ability.READ)))


class CascadeStudy(ReleaseEndpoint):
    @extend_schema(responses=Cascade)
    def get(self, request: Request, id: int) -> Response:
        """The figures of the latest study of the cascade on this release."""
        if not (cascade := latest_cascade(self.release())):
            raise Conflict("No study of the cascade has finished on this release.")
        return Response(cascade)

    @extend_schema(request=Study, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Tune a recogniser and teaser models on this release, and score every pairing, as a job."""
        return Response(
            JobSerializer(start_study(self.release(), self.body(Study), self.caller)).data, status=202
        )
