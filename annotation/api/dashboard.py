"""Routes for the dashboard."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.dashboard.evidence import Exhibit, exhibits
from annotation.dashboard.report import (
    Dashboard,
    DashboardQuery,
    FlagQuery,
    dashboard_of,
    flag_named,
    scope_of,
)
from annotation.dashboard.signs import SIGNS
from annotation.kinds.registry import KINDS
from workspace.access import Ability
from workspace.api.base import Endpoint
from workspace.shapes import parse

SCOPE = [OpenApiParameter("kind", enum=list(KINDS)), OpenApiParameter("queue", int)]


class TeamDashboard(Endpoint):
    @extend_schema(parameters=[*SCOPE, OpenApiParameter("width", float, default=0.05)], responses=Dashboard)
    def get(self, request: Request, slug: str) -> Response:
        """Flags, pace, people and agreement for one kind of task or one queue. Days are in UTC."""
        project = self.project(Ability.MANAGE)
        asked = parse(request.query_params.dict(), DashboardQuery, from_text=True)
        return Response(dashboard_of(scope_of(project, asked), asked.width))


class ExhibitList(Struct):
    results: list[Exhibit]


class FlagEvidence(Endpoint):
    @extend_schema(
        parameters=[
            *SCOPE,
            OpenApiParameter("person"),
            OpenApiParameter("sign", enum=list(SIGNS)),
        ],
        responses=ExhibitList,
    )
    def get(self, request: Request, slug: str) -> Response:
        """The labels behind the surest flag that fits, newest first. None once it has cleared."""
        project = self.project(Ability.MANAGE)
        asked = parse(request.query_params.dict(), FlagQuery, from_text=True)
        scope = scope_of(project, asked)
        flag = flag_named(scope, asked)
        return Response(ExhibitList(exhibits(scope, flag.evidence if flag else [])))
