"""Routes for someone who is not signed in yet. They read only JSON, which another site's form cannot send."""

from contextlib import AbstractContextManager
from typing import Annotated

from django.conf import settings
from django.contrib.auth import login
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from workspace import invitations, recovery, single_sign_on, throttle
from workspace.api.account import LinkKey
from workspace.api.base import Endpoint, origin_of
from workspace.audit.trail import note
from workspace.errors import Refused
from workspace.models import Invitation, User


class Open(Endpoint):
    permission_classes = [AllowAny]

    def enter(self, user: User, reply: object) -> Response:
        login(self.request, user)
        response = Response(reply)
        throttle.remember_browser(response, user)
        return response


def _trying_a_name(invitation: Invitation) -> AbstractContextManager[None]:
    """Names are unique, so a refusal tells of an account. An invitation is no tool for listing them."""
    return throttle.guess(throttle.Limit(f"names for {invitation.digest}", 10))


class Acceptance(LinkKey):
    username: str | None = None
    """For a new account. Leave it out to join as who you are signed in as."""
    password: str = ""


class Joined(Struct):
    username: str
    project: str


class AcceptInvitation(Open):
    @extend_schema(request=Acceptance, responses=Joined)
    def post(self, request: Request) -> Response:
        """Accept an invitation. A new account is signed in."""
        acceptance = self.body(Acceptance)
        invitation = invitations.invitation_for(acceptance.key)
        note(invitation)
        if acceptance.username is None:
            if not request.user.is_authenticated:
                raise Refused("Choose a name, or sign in first.", field="username")
            invitations.accept(invitation, self.caller)
            return Response(Joined(self.caller.username, invitation.project.slug))
        with _trying_a_name(invitation):
            user = invitations.newcomer(acceptance.username, acceptance.password)
        invitations.accept(invitation, user)
        return self.enter(user, Joined(user.username, invitation.project.slug))


class ProviderAcceptance(LinkKey):
    username: str


class AcceptThroughProvider(Open):
    @extend_schema(request=ProviderAcceptance, responses={204: None})
    def post(self, request: Request) -> Response:
        """Begin to accept an invitation by single sign-on. The same browser then opens /single-sign-on/."""
        acceptance = self.body(ProviderAcceptance)
        single_sign_on.require_provider()
        invitation = invitations.invitation_for(acceptance.key)
        with _trying_a_name(invitation):
            name = invitations.newcomer(acceptance.username, None).username
        request.session[single_sign_on.PURPOSE] = {"invitation": invitation.digest, "username": name}
        return Response(status=204)


class Forgotten(Struct):
    account: Annotated[str, Meta(max_length=254, pattern=r"^[^\x00]*$")]
    """Its name or its mail address."""


class ForgottenPassword(Open):
    @extend_schema(request=Forgotten, responses={204: None})
    def post(self, request: Request) -> Response:
        """Ask for a reset link by mail. The answer is the same whether or not there is such an account."""
        account = self.body(Forgotten).account
        if not settings.SENDS_MAIL:
            raise Refused("This server sends no mail, so ask your lead for a reset link.")
        throttle.spend(throttle.Limit(f"resets from {throttle.source_of(request)}", 10))
        recovery.mail_reset_links(account, origin_of(request))
        return Response(status=204)


class Reset(LinkKey):
    password: str


class SignedInAs(Struct):
    username: str


class ResetPassword(Open):
    @extend_schema(request=Reset, responses=SignedInAs)
    def post(self, request: Request) -> Response:
        """Choose a password with a reset link, and sign in. Every other way into the account ends."""
        reset = self.body(Reset)
        user = recovery.reset_password(reset.key, reset.password).user
        return self.enter(user, SignedInAs(user.username))
