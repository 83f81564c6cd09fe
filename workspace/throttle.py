"""Limits on guessing. The counts are in the database, so every process and machine shares them."""

import ipaddress
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from workspace.database import atomic_in_turn
from workspace.errors import Refused
from workspace.models import Attempts, User
from workspace.wording import counted

WINDOW = timedelta(minutes=5)
KNOWN_BROWSER = "known_browser"


class Throttled(Refused):
    status = 429
    code = "throttled"


class Limit(NamedTuple):
    what: str
    most: int

    @property
    def key(self) -> str:
        """Hashed, since people type passwords where their name should go."""
        return salted_hmac("throttle", self.what, algorithm="sha256").hexdigest()


def spend(*limits: Limit) -> None:
    """Counts against all of the limits or, if one is used up, against none."""
    now = timezone.now()
    with atomic_in_turn():
        Attempts.objects.filter(forgotten_at__lte=now).delete()
        for limit in limits:
            row, _ = Attempts.objects.get_or_create(key=limit.key, defaults={"forgotten_at": now + WINDOW})
            if not Attempts.objects.filter(key=row.key, count__lt=limit.most).update(count=F("count") + 1):
                minutes = math.ceil((row.forgotten_at - now).total_seconds() / 60)
                raise Throttled(f"Too many attempts. Try again in {counted(minutes, 'minute')}.")


@contextmanager
def guess(*limits: Limit) -> Iterator[None]:
    """Counts unless the block succeeds. It pays first, so that guesses made at once cannot slip past."""
    spend(*limits)
    yield
    with atomic_in_turn():
        for limit in limits:
            Attempts.objects.filter(key=limit.key, count__gt=0).update(count=F("count") - 1)


def sign_in_limits(request: HttpRequest, name: str) -> list[Limit]:
    """A browser that has been in the account has its own allowance, which no stranger can use up.

    One address cannot use up the account's either.
    """
    name = User.normalize_username(name.strip())
    user = User.objects.named(name).first()
    if user and constant_time_compare(request.COOKIES.get(KNOWN_BROWSER, ""), _browser_mark(user)):
        return [Limit(f"known browser {user.pk}", 10)]
    # Every spelling that finds the account must count as one, the Turkish i's too.
    name, source = name.upper().casefold().replace("\u0307", ""), source_of(request)
    return [Limit(f"from {source} as {name}", 5), Limit(f"from {source}", 50), Limit(f"as {name}", 25)]


def remember_browser(response: HttpResponseBase, user: User) -> None:
    response.set_cookie(
        KNOWN_BROWSER,
        _browser_mark(user),
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _browser_mark(user: User) -> str:
    return salted_hmac(KNOWN_BROWSER, user.password, algorithm="sha256").hexdigest()


def source_of(request: HttpRequest) -> str:
    """The caller's address. Each trusted proxy adds one to the header; the rest of it is hearsay."""
    forwarded = filter(None, map(str.strip, request.headers.get("X-Forwarded-For", "").split(",")))
    stated: str = [*forwarded, request.META.get("REMOTE_ADDR", "")][-settings.TRUSTED_PROXIES - 1 :][0]
    # Some proxies add the port.
    host = stated.rpartition(":")[0] if "]:" in stated or stated.count(":") == 1 else stated
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # One subscriber has a whole /64.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
