"""A person's own pages, and the page of a project's people."""

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render

from frontend.views.entry import ways_in
from frontend.views.page import InProject, SignedIn, page, project_page, show
from workspace.access import Ability
from workspace.api.account import must_give_current_password
from workspace.models import Role
from workspace.people import projects_not_led_by
from workspace.projects import can_create_projects
from workspace.recovery import address_check_for


@page
def home(request: SignedIn) -> HttpResponse:
    memberships = list(request.user.memberships.all()[:2])
    return (
        redirect("overview", memberships[0].project.slug) if len(memberships) == 1 else redirect("projects")
    )


@page
def projects(request: SignedIn) -> HttpResponse:
    memberships = request.user.memberships.select_related("project").order_by("project__name")
    context = {"memberships": memberships, "can_create": can_create_projects(request.user)}
    return render(request, "pages/projects.html", context)


@page
def account(request: SignedIn) -> HttpResponse:
    context = {
        "tokens": request.user.tokens.order_by("-id"),
        "ask_current": must_give_current_password(request),
        "connected": hasattr(request.user, "identity"),
        "unconfirmed": request.user.address_checks.first(),
        **ways_in(),
    }
    return render(request, "pages/account.html", context)


@page
def confirm_address(request: SignedIn, key: str) -> HttpResponse:
    context = {"check": address_check_for(request.user, key), "key": key}
    return render(request, "pages/confirm_address.html", context)


@project_page(Ability.MANAGE)
def people(request: InProject) -> HttpResponse:
    project = request.membership.project
    elsewhere = Exists(projects_not_led_by(request.user.pk).filter(memberships__user=OuterRef("user")))
    members = project.memberships.select_related("user").annotate(elsewhere=elsewhere)
    return show(
        request,
        "people",
        "people",
        members=members.order_by("user__username"),
        invitations=project.invitations.order_by("-id"),
        roles=Role.choices,
        **ways_in(),
    )
