"""Links that expire and work once. Opening one only shows a page, so a mail scanner cannot use it up."""

from datetime import timedelta
from typing import TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from workspace.credentials import digest_of, new_secret
from workspace.errors import NotFound
from workspace.models import OneTimeLink

Link = TypeVar("Link", bound=OneTimeLink)

GONE = "This link has expired, or was used or withdrawn. Ask for a new one."


def issue(link: OneTimeLink, lifetime: timedelta) -> str:
    """Stores the link, and gives its key this once. Any earlier key of the same row stops working."""
    key = new_secret()
    link.digest, link.expires_at = digest_of(key), timezone.now() + lifetime
    link.save()
    return key


def look_up(links: QuerySet[Link], key: str) -> Link:
    return with_digest(links, digest_of(key))


def with_digest(links: QuerySet[Link], digest: str) -> Link:
    link = links.filter(digest=digest).first()
    if link is None or link.expired:
        raise NotFound(GONE)
    return link


def use_up(link: OneTimeLink) -> None:
    """Of two requests that race, only one deletes the row. Call it in a transaction."""
    deleted, _ = type(link)._default_manager.filter(digest=link.digest).delete()
    if not deleted:
        raise NotFound(GONE)
