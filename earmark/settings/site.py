"""The data folder and the public address."""

import os
from urllib.parse import urlsplit

from workspace.home import secret_key
from workspace.location import find_home

EARMARK_HOME = find_home()
try:
    SECRET_KEY = secret_key(EARMARK_HOME)
except OSError as error:
    raise SystemExit(f"The data folder {EARMARK_HOME} cannot be used: {error.strerror}.") from None

PUBLIC_URL = os.environ.get("PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise SystemExit("PUBLIC_URL must be an address with no path, such as https://earmark.example.org.")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
