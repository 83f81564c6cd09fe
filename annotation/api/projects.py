"""Routes for projects."""

from django.db import transaction
from django.db.models import F, QuerySet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.project_settings import ClipSeconds, ProjectChanges, change_project
from workspace.access import Ability
from workspace.api.base import Endpoint, Listing
from workspace.api.jobs import JobSerializer
from workspace.errors import Forbidden
from workspace.models import Project, Role
from workspace.projects import can_create_projects, create_project
from workspace.shapes import Name


class ProjectSerializer(serializers.ModelSerializer[Project]):
    # The column's own pattern would allow only ASCII, as the schema's readers understand it.
    slug = serializers.CharField()
    role = serializers.ChoiceField(Role.choices, help_text="Yours.")

    class Meta:
        model = Project
        fields = ["slug", "name", "language", "clip_seconds", "role"]


class NewProject(Struct, forbid_unknown_fields=True):
    name: Name
    language: Name | None = None
    clip_seconds: ClipSeconds | None = None


class ProjectEndpoint(Endpoint):
    def projects(self) -> QuerySet[Project]:
        return Project.objects.filter(memberships__user=self.caller).annotate(role=F("memberships__role"))

    def answer(self, project: Project, status: int = 200) -> Response:
        return Response(ProjectSerializer(self.projects().get(pk=project.pk)).data, status=status)


class Projects(ProjectEndpoint, Listing[Project]):
    """The projects that you are a member of."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return self.projects().order_by("name")

    @extend_schema(request=NewProject, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Start a project, as its lead. Anyone who leads a project may."""
        if not can_create_projects(self.caller):
            raise Forbidden("Only someone who leads a project can start another.")
        new = self.body(NewProject)
        with transaction.atomic():
            project = create_project(new.name, lead=self.caller)
            change_project(project, ProjectChanges(language=new.language, clip_seconds=new.clip_seconds))
        return self.answer(project, status=201)


class OneProject(ProjectEndpoint):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """A project's settings, and your role in it."""
        return self.answer(self.project(Ability.BELONG))

    @extend_schema(request=ProjectChanges, responses={200: ProjectSerializer, 202: JobSerializer})
    def patch(self, request: Request, slug: str) -> Response:
        """Change a project. A new clip length for stored recordings is applied by a job."""
        project = self.project(Ability.MANAGE)
        job = change_project(project, self.body(ProjectChanges), self.caller)
        return Response(JobSerializer(job).data, status=202) if job else self.answer(project)
