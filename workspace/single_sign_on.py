"""OpenID Connect. An identity is tied to an account by an invitation or by its owner, never by an address."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from workspace import invitations
from workspace.errors import Conflict, Forbidden, NotFound, Refused
from workspace.models import Identity, Invitation, Membership, User

RETURN_PATH = "/single-sign-on/return/"
# In the session: what the next visit to the provider is for, if not just to sign in.
PURPOSE = "single_sign_on_purpose"
PATIENCE_SECONDS = 10

logger = logging.getLogger(__name__)


def require_provider() -> None:
    if not settings.OIDC_ISSUER:
        raise NotFound("This server has no single sign-on.")


def leave_for_provider(request: HttpRequest, origin: str) -> HttpResponse:
    with _provider() as provider:
        response: HttpResponse = provider.authorize_redirect(request, origin + RETURN_PATH)
    return response


def vouched_identity(request: HttpRequest) -> Identity:
    """Authlib checks the state, and the token's signature, issuer, audience, nonce and age."""
    with _provider() as provider:
        claims = provider.authorize_access_token(request)["userinfo"]
        return Identity(issuer=claims["iss"], subject=claims["sub"])


def owner_of(identity: Identity) -> User | None:
    return User.objects.filter(identity__issuer=identity.issuer, identity__subject=identity.subject).first()


def account_of(identity: Identity) -> User:
    if user := owner_of(identity):
        return user
    raise Forbidden(
        f"No account here is connected to that sign-in at {settings.OIDC_NAME}. "
        "Open your invitation, or sign in with your password and connect it on your account page."
    )


@transaction.atomic
def connect(user: User, identity: Identity) -> None:
    if owner_of(identity) not in (None, user):
        raise Conflict(f"That sign-in at {settings.OIDC_NAME} is connected to another account.")
    Identity.objects.filter(user=user).delete()
    identity.user = user
    identity.save()


def disconnect(user: User) -> None:
    if not user.has_usable_password():
        raise Conflict("Set a password first, or you could not sign in again.")
    Identity.objects.filter(user=user).delete()


@transaction.atomic
def join(invitation: Invitation, username: str, identity: Identity) -> Membership:
    """As the account that has this identity, or else as a new one."""
    membership = invitations.accept(invitation, owner_of(identity) or invitations.newcomer(username, None))
    connect(membership.user, identity)
    return membership


@contextmanager
def _provider() -> Iterator[Any]:
    require_provider()
    # Most servers have no provider, and need not carry the library in memory.
    from authlib.common.errors import AuthlibBaseError

    try:
        yield _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)
    except (AuthlibBaseError, OSError, KeyError) as error:
        logger.warning("Single sign-on failed: %r", error)
        raise Refused(f"{settings.OIDC_NAME} did not confirm who you are. Go back and try again.") from None


@cache
def _client(issuer: str, client_id: str, secret: str) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid",
            "code_challenge_method": "S256",
            "default_timeout": PATIENCE_SECONDS,
        },
    )
