"""Writing the audit log, and reading it."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache
from typing import Annotated, Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from msgspec import Meta, Struct

from workspace.audit.operations import EXPORTING_COMMANDS, WORDING
from workspace.audit.sentences import Names, details_of, from_description, options_of
from workspace.audit.trail import Trail
from workspace.models import AuditEntry, AuditKind, Channel, Project, User
from workspace.projects import slug_of

Typed = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00]*$")]


@cache
def operation_of(method: str, route: str) -> str:
    """Such as `PATCH queues/{id}/`."""
    path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route.removeprefix("api/v1/"))
    return f"{method} {path}"


def record_call(
    request: HttpRequest, user: User, operation: str, description: str, trail: Trail, sent: Mapping[str, Any]
) -> None:
    download = request.method == "GET"
    entry = AuditEntry(
        person=user.username,
        channel=Channel.TOKEN if getattr(request, "auth", None) else Channel.BROWSER,
        kind=AuditKind.EXPORT if download else AuditKind.CHANGE,
        action=_action(operation, description, trail, sent, download),
        details=options_of(request.GET.dict())
        if download
        else details_of(trail.body, sent, name_the_rest=request.method == "PATCH"),
        operation=operation,
    )
    project_id = trail.project_id()
    _store(entry, [project_id] if project_id else _projects_of(user))


def record_visit(user: User, operation: str, action: str, project: Project | None = None) -> None:
    """For the one change that a page makes, on the return from single sign-on."""
    entry = AuditEntry(
        person=user.username,
        channel=Channel.BROWSER,
        kind=AuditKind.CHANGE,
        action=action,
        operation=operation,
    )
    _store(entry, [project.pk] if project else _projects_of(user))


def record_command(
    operation: str, description: str, trail: Trail, options: Mapping[str, Any], *, finished: bool
) -> None:
    """One that names no project is about them all."""
    name = options.get("project")
    projects = Project.objects.filter(slug=slug_of(name)) if name else Project.objects.all()
    action = _action(operation, description, trail, {}, download=False)
    entry = AuditEntry(
        channel=Channel.COMMAND,
        kind=AuditKind.EXPORT if operation in EXPORTING_COMMANDS else AuditKind.CHANGE,
        action=action if finished else f"ran `{operation}`, which stopped or refused some of its work",
        details=options_of(options),
        operation=operation,
    )
    _store(entry, projects.values_list("pk", flat=True))


def _action(operation: str, description: str, trail: Trail, sent: Mapping[str, Any], download: bool) -> str:
    wording, names = WORDING.get(operation), Names(trail)
    if wording is None:
        return from_description(description or operation, names, download=download)
    return (wording if isinstance(wording, str) else wording(sent)).format_map(names)


def _projects_of(user: User) -> Iterable[int]:
    """A change to someone's own account concerns each of them."""
    return user.memberships.values_list("project", flat=True)


def _store(entry: AuditEntry, project_ids: Iterable[int]) -> None:
    for project_id in project_ids:
        entry.pk, entry.project_id = None, project_id
        entry.save(force_insert=True)


class AuditFilters(Struct):
    person: Typed | None = None
    kind: AuditKind | None = None
    channel: Channel | None = None
    search: Typed | None = None
    since: date | None = None
    until: date | None = None


def entries(project: Project, filters: AuditFilters) -> QuerySet[AuditEntry]:
    """Newest first. Both days count, in the current time zone."""
    wanted = {
        "person": filters.person,
        "kind": filters.kind,
        "channel": filters.channel,
        "at__date__gte": filters.since,
        "at__date__lte": filters.until,
    }
    rows = project.audit_log.filter(**{lookup: value for lookup, value in wanted.items() if value})
    for word in (filters.search or "").split():
        rows = rows.filter(Q(action__icontains=word) | Q(details__icontains=word))
    return rows
