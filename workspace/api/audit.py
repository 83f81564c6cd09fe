"""Routes for the audit log."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request

from workspace.access import Ability
from workspace.api.base import Download, Endpoint, Listing, attachment
from workspace.audit.log import AuditFilters, entries
from workspace.models import AuditEntry, AuditKind, Channel
from workspace.shapes import parse
from workspace.spreadsheet import csv_file

COLUMNS = ["at", "person", "channel", "kind", "action", "details", "operation"]
FILTERS = [
    OpenApiParameter("person", str),
    OpenApiParameter("kind", str, enum=AuditKind.values),
    OpenApiParameter("channel", str, enum=Channel.values),
    OpenApiParameter("search", str, description="Words that the action or its details must have."),
    OpenApiParameter("since", OpenApiTypes.DATE, description="The first day, in UTC."),
    OpenApiParameter("until", OpenApiTypes.DATE, description="The last day, in UTC."),
]


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = ["id", *COLUMNS]


class AuditEndpoint(Endpoint):
    def entries(self) -> QuerySet[AuditEntry]:
        project = self.project(Ability.MANAGE)
        given = {name: value for name, value in self.request.query_params.items() if value}
        return entries(project, parse(given, AuditFilters, from_text=True))


@extend_schema_view(get=extend_schema(parameters=FILTERS))
class AuditLog(AuditEndpoint, Listing[AuditEntry]):
    """Who changed or exported what, newest first."""

    queryset = AuditEntry.objects.none()
    serializer_class = AuditEntrySerializer

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return self.entries()


class AuditCsv(AuditEndpoint, Download):
    @extend_schema(parameters=FILTERS, responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The audit log as CSV."""
        stored = self.entries().values_list(*COLUMNS).iterator()
        rows = ([at.isoformat(timespec="seconds"), *rest] for at, *rest in stored)
        return attachment(csv_file(COLUMNS, rows), f"{slug}-audit-log.csv", "text/csv; charset=utf-8")
