"""The formats of the log. Every line passes through `without_secrets`, whoever wrote it."""

import logging
import os
import re
from datetime import UTC, datetime
from urllib.parse import unquote, urlsplit

import msgspec

HIDDEN = "[hidden]"
ADDRESSES = ("DATABASE_URL", "BROKER_URL", "STORAGE_URL", "SMTP_URL")
SECRETS = ("OIDC_CLIENT_SECRET", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "PGPASSWORD", "HF_TOKEN")
# A shorter one could be a common word, and its gaps would give it away.
SHORTEST_SECRET = 8

# The first group stays.
PATTERNS = re.compile(
    "|".join(
        [
            r"(/(?:sign-in|invitation|new-password|confirm-address)/)[^\s/?'\"]+",
            r"(://)[^\s/]+(?=@)",
            r"(\?)(?=[\w.%-]+=)[^\s'\"]+",
            r"(\b(?:Token|Bearer|Basic) )[\w.~+/=-]{16,}",
            r"(\b(?:sessionid|csrftoken)=)\w+",
            # PostgreSQL quotes the row that it refused.
            r"(\bDETAIL: +).*",
        ]
    )
)


def without_secrets(text: str) -> str:
    passwords = [urlsplit(os.environ.get(name, "")).password or "" for name in ADDRESSES]
    for secret in [*passwords, *map(unquote, passwords), *(os.environ.get(name, "") for name in SECRETS)]:
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return PATTERNS.sub(lambda found: found[found.lastindex or 0] + HIDDEN, text)


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class JsonFormatter(logging.Formatter):
    """A record's `facts`, given in `extra`, become fields. They must be names and numbers of our own."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": _encodable(record.getMessage()),
            **getattr(record, "facts", {}),
        }
        if request_id := getattr(getattr(record, "request", None), "id", None):
            line["request"] = request_id
        if record.exc_info:
            line["traceback"] = _encodable(self.formatException(record.exc_info))
        return msgspec.json.encode(line).decode()


def _encodable(text: str) -> str:
    return without_secrets(text).encode(errors="replace").decode()
