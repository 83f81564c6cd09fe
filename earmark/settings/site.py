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
    if _public.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_SSL_HOST = _public.netloc
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
# These ask for HSTS on every subdomain and in browsers' own lists. That is for a domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
