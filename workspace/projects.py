"""Making and finding projects."""

from django.db import transaction
from django.utils.text import slugify

from workspace.errors import Conflict, NotFound, Refused
from workspace.models import Membership, Project, Role, User
from workspace.wording import listed

LONGEST_NAME = 100


def slug_of(name: str) -> str:
    slug = slugify(name, allow_unicode=True)
    if not slug or max(len(name), len(slug)) > LONGEST_NAME:
        raise Refused(
            f"A project's name needs a letter or a digit, and at most {LONGEST_NAME} characters.",
            field="name",
        )
    return slug


def can_create_projects(user: User) -> bool:
    return user.memberships.filter(role=Role.LEAD).exists()


@transaction.atomic
def create_project(name: str, *, lead: User) -> Project:
    if Project.objects.filter(slug=slug_of(name)).exists():
        raise Conflict(f"There is already a project called {name}.", field="name")
    project = Project.objects.create(name=name.strip(), slug=slug_of(name))
    Membership.objects.create(project=project, user=lead, role=Role.LEAD)
    return project


def project_named(name: str) -> Project:
    """For commands, which act for whoever holds the data folder."""
    project = Project.objects.filter(slug=slug_of(name)).first()
    if project is None:
        known = listed(Project.objects.order_by("slug").values_list("slug", flat=True))
        hint = f"the projects are {known}" if known else "`earmark ingest` makes one"
        raise NotFound(f"There is no project called {name}; {hint}.")
    return project


def stored_or_new(name: str) -> Project:
    """The project of that name, or an unsaved one."""
    return Project.objects.filter(slug=slug_of(name)).first() or Project(
        name=name.strip(), slug=slug_of(name)
    )


def ensure_saved(project: Project) -> None:
    """Brings `project` up to date with its row, making the row if need be. Call it in a transaction."""
    project.pk = Project.objects.filter(slug=project.slug).values_list("pk", flat=True).first()
    if project.pk:
        project.refresh_from_db()
    else:
        project.save()
