"""API tokens, passwords, and the sign-in links that commands print."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.crypto import constant_time_compare

from workspace.compiled import Compiled
from workspace.errors import Refused
from workspace.models import Token, User, utc_today
from workspace.people import end_other_ways_in

LINK_LIFETIME = timedelta(days=3)
LINK_SALT = "sign-in link"


def new_secret() -> str:
    return secrets.token_hex(24)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, name: str, *, from_command: bool = False) -> tuple[Token, str]:
    """The secret is returned this once and cannot be read again."""
    secret = new_secret()
    return user.tokens.create(name=name, digest=digest_of(secret), from_command=from_command), secret


def token_holder(secret: str) -> User | None:
    """One query, and one more on the token's first use each day."""
    digest = digest_of(secret)
    user = _holder.first(digest)
    if user and vars(user)["active_on"] != utc_today():
        Token.objects.filter(digest=digest).update(active_on=utc_today())
    return user


@Compiled
def _holder(digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=digest).annotate(active_on=F("tokens__active_on"))


def _password_mark(user: User) -> str:
    return user.get_session_auth_hash()[:16]


def sign_in_link(user: User, origin: str) -> str:
    """Works until it expires or the person sets a password. `PUBLIC_URL` overrides `origin`."""
    key = signing.dumps([user.pk, _password_mark(user)], salt=LINK_SALT)
    return f"{settings.PUBLIC_URL or origin}/sign-in/{key}/"


def link_holder(key: str) -> User | None:
    try:
        user_id, mark = signing.loads(key, salt=LINK_SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id).first()
    return user if user and constant_time_compare(mark, _password_mark(user)) else None


def choose_password(user: User, password: str) -> None:
    """Stores nothing. Hashing is slow on purpose, so do it before a transaction begins."""
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(error.messages[0], field="password") from None
    user.set_password(password)


@transaction.atomic
def store_password(user: User) -> None:
    """Ends the person's sessions, links and tokens, and their single sign-on."""
    user.save(update_fields=["password"])
    end_other_ways_in(user)
