"""Routes for exports. Each is sent as it is made, a recording at a time."""

from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from annotation.exports.bundle import BundleOptions, export_bundle
from annotation.exports.labels_csv import CsvOptions, export_csv
from annotation.kinds.registry import DATASET_KINDS, dataset_kind_named
from workspace.access import Ability
from workspace.api.base import Download
from workspace.shapes import parse

REPLACE_SPEAKERS = OpenApiParameter(
    "replace_speakers", bool, description="Number each recording's speakers. Names in the text stay."
)


class Bundle(Download):
    @extend_schema(parameters=[REPLACE_SPEAKERS], responses={(200, "application/jsonl"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The whole project as a bundle, with annotators' names."""
        project = self.project(Ability.MANAGE)
        options = parse(request.query_params.dict(), BundleOptions, from_text=True)
        return _attachment(export_bundle(project, options), f"{project.slug}.jsonl", "application/jsonl")


class LabelsCsv(Download):
    @extend_schema(
        parameters=[
            OpenApiParameter("kind", str, enum=list(DATASET_KINDS), default="summary"),
            OpenApiParameter("real_names", bool, description="Annotators' names, for leads only."),
            REPLACE_SPEAKERS,
        ],
        responses={(200, "text/csv"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The current labels of one kind as CSV."""
        options = parse(request.query_params.dict(), CsvOptions, from_text=True)
        project = self.project(Ability.MANAGE if options.real_names else Ability.RESEARCH)
        name = f"{project.slug}-{dataset_kind_named(options.kind).table}.csv"
        return _attachment(export_csv(project, options), name, "text/csv; charset=utf-8")


def _attachment(pieces: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(pieces, content_type=content_type, headers=headers)
