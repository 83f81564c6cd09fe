"""What page views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from frontend.localtime import zone_of
from frontend.navigation import navigation
from workspace.access import Ability, can, membership_in
from workspace.models import Membership, User
from workspace.shapes import parse

Arguments = ParamSpec("Arguments")
Shape = TypeVar("Shape")
Row = TypeVar("Row", bound=Model)

ROWS_A_PAGE = 50


class SignedIn(HttpRequest):
    user: User


class InProject(SignedIn):
    membership: Membership


def page(view: Callable[Concatenate[SignedIn, Arguments], HttpResponse]) -> Callable[..., HttpResponse]:
    """Pages only read. What they change goes through the API."""

    @wraps(view)
    def in_local_time(request: Any, *positional: Any, **named: Any) -> HttpResponse:
        with timezone.override(zone_of(request)):
            return view(request, *positional, **named)

    return login_required(require_safe(in_local_time))


def project_page(
    ability: Ability,
) -> Callable[[Callable[Concatenate[InProject, Arguments], HttpResponse]], Callable[..., HttpResponse]]:
    """For pages under a project's address. The view finds the caller's membership on the request."""

    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @wraps(view)
        def checked(request: Any, slug: str, **arguments: object) -> HttpResponse:
            request.membership = membership_in(request.user, slug, ability)
            return view(request, **arguments)

        return page(cast(Callable[..., HttpResponse], checked))

    return decorate


def show(request: InProject, name: str, section: str, /, **context: object) -> HttpResponse:
    """Renders `pages/<name>.html` in the project's frame, with `section` lit in the navigation."""
    membership = request.membership
    frame = {
        "project": membership.project,
        "role": membership.role,
        "section": section,
        "navigation": navigation(membership),
        "can": {ability.name.lower(): can(membership, ability) for ability in Ability},
        "api": f"/api/v1/projects/{membership.project.slug}/",
    }
    return render(request, f"pages/{name}.html", frame | context)


def query(request: HttpRequest, shape: type[Shape]) -> Shape:
    """A form leaves its empty fields in the address, and they mean nothing."""
    return parse({name: value for name, value in request.GET.items() if value}, shape, from_text=True)


def paged(request: HttpRequest, rows: QuerySet[Row], size: int = ROWS_A_PAGE) -> "Page[Row]":
    return Paginator(rows, size).get_page(request.GET.get("page"))
