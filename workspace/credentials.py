"""API tokens, sign-in links and passwords."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare

from workspace.database import Compiled
from workspace.errors import Refused
from workspace.models import Token, User
from workspace.people import leads_every_project_of

LINK_LIFETIME = timedelta(days=3)
LINK_SALT = "sign-in link"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, name: str) -> tuple[Token, str]:
    """The secret is returned this once and cannot be read again."""
    secret = secrets.token_hex(24)
    return Token.objects.create(user=user, name=name, digest=_digest(secret)), secret


def token_holder(secret: str) -> User | None:
    return _holder.first(_digest(secret))


@Compiled
def _holder(digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=digest)


def _password_mark(user: User) -> str:
    return user.get_session_auth_hash()[:16]


def sign_in_link(user: User, origin: str, *, by: User | None = None) -> str:
    """Works until it expires or the person sets a password. `PUBLIC_URL` overrides `origin`."""
    key = signing.dumps([user.pk, _password_mark(user), by and by.pk], salt=LINK_SALT)
    return f"{settings.PUBLIC_URL or origin}/sign-in/{key}/"


def link_holder(key: str) -> User | None:
    try:
        user_id, mark, lead_id = signing.loads(key, salt=LINK_SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id).first()
    if user is None or not constant_time_compare(mark, _password_mark(user)):
        return None
    # The lead who made a link can follow it too, so it must never reach further than they do.
    return user if lead_id is None or leads_every_project_of(lead_id, user) else None


def set_password(user: User, password: str) -> None:
    """Ends the person's sign-in links and their other browser sessions."""
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(error.messages[0], field="password") from None
    user.set_password(password)
    user.save()
