"""The log, which goes to standard error."""

import os

_FORMATTERS = {"text": "earmark.logs.TextFormatter", "json": "earmark.logs.JsonFormatter"}
_format = os.environ.get("EARMARK_LOG") or "text"
if _format not in _FORMATTERS:
    raise SystemExit("EARMARK_LOG must be text or json.")
_events = {"level": "INFO" if _format == "json" else "WARNING"}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"chosen": {"()": _FORMATTERS[_format]}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "chosen"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "earmark.requests": _events,
        "workspace.jobs": _events,
        # A refused request is the caller's news, not the operator's.
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
