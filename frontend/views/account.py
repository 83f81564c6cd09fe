"""Signing in, and a person's own pages."""

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from frontend.views.page import SignedIn, page
from workspace.api.people import SIGNED_IN_BY_LINK, must_give_current_password
from workspace.credentials import link_holder
from workspace.errors import Forbidden
from workspace.projects import can_create_projects


@require_safe
def sign_in_by_link(request: HttpRequest, key: str) -> HttpResponse:
    user = link_holder(key)
    if user is None:
        raise Forbidden(
            "This sign-in link no longer works. Sign in with your password, or ask your lead for a new link."
        )
    login(request, user)
    request.session[SIGNED_IN_BY_LINK] = True
    return redirect("home")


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
    }
    return render(request, "pages/account.html", context)
