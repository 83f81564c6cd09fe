"""How people sign in, and the mail that helps them to."""

import os
from urllib.parse import parse_qs, unquote, urlsplit

from earmark.settings.site import PUBLIC_URL

AUTH_USER_MODEL = "workspace.User"
AUTHENTICATION_BACKENDS = ["workspace.sessions.Backend"]
SESSION_ENGINE = "workspace.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "frontend.views.errors.stale_form"

# Earmark does not speak HTTPS itself, so such an address means that there is a proxy.
_proxies = os.environ.get("TRUSTED_PROXIES") or ("1" if PUBLIC_URL.startswith("https:") else "0")
if not _proxies.isdecimal():
    raise SystemExit("TRUSTED_PROXIES must be the number of proxies in front of the server, such as 1.")
TRUSTED_PROXIES = int(_proxies)

_SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
SENDS_MAIL = bool(os.environ.get("SMTP_URL"))
if SENDS_MAIL:
    try:
        _smtp = urlsplit(os.environ["SMTP_URL"])
        _usual_port = _SMTP_PORTS[_smtp.scheme]
        EMAIL_HOST, EMAIL_PORT = _smtp.hostname or "localhost", _smtp.port or _usual_port
        [DEFAULT_FROM_EMAIL] = parse_qs(_smtp.query.replace("+", "%2B"))["from"]
    except (KeyError, ValueError):
        raise SystemExit(
            "SMTP_URL must look like smtp://name:password@mail.example.org?from=earmark@example.org."
        ) from None
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_smtp.username or ""), unquote(_smtp.password or "")
    EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp.scheme == "smtp", _smtp.scheme == "smtps"
    EMAIL_TIMEOUT = 20
    if not PUBLIC_URL:
        raise SystemExit("SMTP_URL needs PUBLIC_URL, which is the address in the links that are mailed.")

OIDC_ISSUER = os.environ.get("OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("OIDC_CLIENT_SECRET", "")
OIDC_NAME = os.environ.get("OIDC_NAME") or urlsplit(OIDC_ISSUER).hostname
if OIDC_ISSUER:
    if not (OIDC_CLIENT_ID and OIDC_CLIENT_SECRET):
        raise SystemExit("OIDC_ISSUER needs OIDC_CLIENT_ID and OIDC_CLIENT_SECRET.")
    if not OIDC_ISSUER.startswith("https://") and urlsplit(OIDC_ISSUER).hostname not in (
        "127.0.0.1",
        "localhost",
        "::1",
    ):
        raise SystemExit("OIDC_ISSUER must start with https://.")
