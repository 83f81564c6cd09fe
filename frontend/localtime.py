"""Pages show times in the reader's zone, which their browser leaves in a cookie."""

from datetime import datetime, tzinfo
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest
from django.utils import timezone


def zone_of(request: HttpRequest) -> tzinfo | None:
    try:
        return ZoneInfo(unquote(request.COOKIES["timezone"]))
    except (KeyError, ValueError, OSError, ZoneInfoNotFoundError):
        return None


def start_of_today() -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
