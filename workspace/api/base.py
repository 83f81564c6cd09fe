"""What API views share."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, get_args

import msgspec
from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import register_converter
from django.urls.converters import IntConverter
from django.utils.http import content_disposition_header
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import generics, pagination, serializers
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from workspace import access
from workspace.access import Ability
from workspace.audit import trail
from workspace.audit.log import operation_of, record_call
from workspace.audit.operations import UNRECORDED
from workspace.errors import Refused
from workspace.models import Project, User
from workspace.shapes import parse

Shape = TypeVar("Shape")
Row = TypeVar("Row", bound=Model)

RECORDED_METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE"}


class IdConverter(IntConverter):
    """No more digits than the database's integers hold."""

    regex = "[0-9]{1,18}"


register_converter(IdConverter, "id")


class Endpoint(APIView):
    """Each write or download that succeeds goes into the audit log, worded from its docstring."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method not in RECORDED_METHODS or request.resolver_match is None:
            return super().dispatch(request, *args, **kwargs)
        operation = operation_of(request.method, request.resolver_match.route)
        if operation in UNRECORDED:
            return super().dispatch(request, *args, **kwargs)
        with trail.followed() as followed:
            response = super().dispatch(request, *args, **kwargs)
        is_file = isinstance(self, Download) or "attachment" in response.get("Content-Disposition", "")
        if response.status_code < 400 and (request.method != "GET" or is_file):
            description = getattr(self, request.method.lower()).__doc__
            sent = self.request.data if followed.body and isinstance(self.request.data, dict) else {}
            record_call(self.request, self.caller, operation, description, followed, sent)
        return response

    @property
    def caller(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def project(self, ability: Ability) -> Project:
        return access.project_for(self.caller, self.kwargs["slug"], ability)

    def body(self, shape: type[Shape]) -> Shape:
        body = parse(self.request.data or {}, shape)
        trail.note_body(body)
        return body


class Download(Endpoint):
    """Answers with a file, whatever the caller says that it accepts."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        return super().perform_content_negotiation(request, force=True)


def attachment(pieces: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(pieces, content_type=content_type, headers=headers)


def origin_of(request: HttpRequest) -> str:
    """What a link to this server starts with."""
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


def uploads(request: Request, field: str) -> "list[UploadedFile[bytes]]":
    try:
        files: list[UploadedFile[bytes]] = request.FILES.getlist(field)
    except TooManyFilesSent:
        raise Refused(
            f"Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files at once.", field=field
        ) from None
    if not files:
        raise Refused("Choose a file.", field=field)
    return files


class Pages(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        """REST framework writes `nullable`, which OpenAPI 3.1 no longer has."""
        paged = super().get_paginated_response_schema(schema)
        for link in ("next", "previous"):
            paged["properties"][link] = {"type": ["string", "null"], "format": "uri"}
        return paged


class Listing(Endpoint, generics.ListAPIView[Row]):
    """A paged list. `queryset` gives the rows' type, and `get_queryset` scopes them to the caller."""

    pagination_class = Pages
    filter_backends = [DjangoFilterBackend]


def one_of(name: str, shapes: Iterable[Any]) -> PolymorphicProxySerializer:
    """For the schema. It gets subclasses, since it sets `partial` on each, and that may be a field's name."""
    stand_ins: list[Any] = [
        msgspec.defstruct(shape.__name__, [], bases=(shape,)) for shape in dict.fromkeys(shapes)
    ]
    return PolymorphicProxySerializer(name, stand_ins, resource_type_field_name=None)


def struct_field(shape: Any, **options: Any) -> serializers.JSONField:
    """A JSON column, documented by the Struct that it stores, or by a union of them."""
    if choices := get_args(shape):
        name = "Or".join(choice.__name__ for choice in choices)
        shape = one_of(name, choices)
    describe: Callable[[Any], Any] = extend_schema_field(shape)
    return describe(type("StructField", (serializers.JSONField,), {}))(read_only=True, **options)  # type: ignore[no-any-return]
