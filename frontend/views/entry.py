"""The pages of someone who is not signed in yet."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from workspace import invitations, links, recovery, single_sign_on, throttle
from workspace.api.account import SIGNED_IN_BY_LINK
from workspace.api.base import origin_of
from workspace.audit.log import record_visit
from workspace.credentials import link_holder
from workspace.errors import Forbidden, Refused
from workspace.models import Invitation, User

AT_PROVIDER = "single_sign_on_under_way"
RETURNING = f"GET {single_sign_on.RETURN_PATH}"


def ways_in() -> dict[str, object]:
    return {"sends_mail": settings.SENDS_MAIL, "provider": settings.OIDC_ISSUER and settings.OIDC_NAME}


class SignIn(LoginView):
    template_name = "pages/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, **ways_in())

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form, name = self.get_form(), request.POST.get("username", "").strip()[:150].replace("\0", "")
        try:
            with throttle.guess(*throttle.sign_in_limits(request, name)):
                if not form.is_valid():
                    raise Refused("That name and password do not match.")
        except Refused as refusal:
            context = self.get_context_data(problem=str(refusal), name=name)
            return self.render_to_response(context, status=refusal.status)
        response = self.form_valid(form)
        throttle.remember_browser(response, form.get_user())
        return response


@require_safe
def sign_in_by_link(request: HttpRequest, key: str) -> HttpResponse:
    user = link_holder(key)
    if user is None:
        raise Forbidden("This sign-in link no longer works. Sign in with your password, or reset it.")
    login(request, user)
    request.session[SIGNED_IN_BY_LINK] = True
    return redirect("home")


@require_safe
def invitation(request: HttpRequest, key: str) -> HttpResponse:
    found = invitations.invitation_for(key)
    member = request.user.is_authenticated and found.project.memberships.filter(user=request.user).exists()
    context = {"invitation": found, "key": key, "member": member, **ways_in()}
    return render(request, "pages/invitation.html", context)


@require_safe
def forgotten_password(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/forgotten_password.html", ways_in())


@require_safe
def new_password(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "pages/new_password.html", {"person": recovery.reset_for(key).user, "key": key})


@require_safe
def leave_for_provider(request: HttpRequest) -> HttpResponse:
    response = single_sign_on.leave_for_provider(request, origin_of(request))
    purpose = request.session.pop(single_sign_on.PURPOSE, {})
    request.session[AT_PROVIDER] = purpose | {"next": request.GET.get("next", "")}
    return response


@require_safe
def return_from_provider(request: HttpRequest) -> HttpResponse:
    identity = single_sign_on.vouched_identity(request)
    purpose = request.session.pop(AT_PROVIDER, {})
    if isinstance(request.user, User) and purpose.get("connect") == request.user.get_session_auth_hash():
        single_sign_on.connect(request.user, identity)
        record_visit(request.user, RETURNING, "connected single sign-on")
        return redirect("account")
    if "invitation" in purpose:
        invited = links.with_digest(Invitation.objects.all(), purpose["invitation"])
        user = single_sign_on.join(invited, purpose["username"], identity).user
        record_visit(user, RETURNING, f"accepted invitation {invited.pk} ({invited.role})", invited.project)
        login(request, user)
        return redirect("overview", invited.project.slug)
    login(request, single_sign_on.account_of(identity))
    wanted = purpose.get("next", "")
    stays_here = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return redirect(wanted if stays_here else "home")
