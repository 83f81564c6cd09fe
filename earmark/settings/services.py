"""The database, the broker and the files. Each is in the data folder, unless one variable names another."""

import os
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from earmark.settings.site import EARMARK_HOME

_DATABASE = "postgresql://USER:PASSWORD@HOST:5432/NAME"
_BROKER = "redis://:PASSWORD@HOST:6379/0"
_STORAGE = "s3://BUCKET/FOLDER or https://KEY:SECRET@HOST/BUCKET/FOLDER"


def _address(variable: str, text: str, schemes: tuple[str, ...], example: str, library: str) -> SplitResult:
    """A refusal never repeats the address, which holds a password."""
    try:
        address = urlsplit(text)
        sound = address.scheme in schemes and address.port != 0 and not address.fragment
    except ValueError:
        sound = False
    if not sound:
        raise SystemExit(f"{variable} must look like {example}, with any / ? # or @ in a password %-encoded.")
    if find_spec(library) is None:
        raise SystemExit(f'{variable} needs the services extra: in a clone, run pip install ".[services]".')
    return address


def database_at(url: str) -> dict[str, Any]:
    address = _address("DATABASE_URL", url, ("postgres", "postgresql"), _DATABASE, "psycopg2")
    if not address.path.strip("/"):
        raise SystemExit(f"DATABASE_URL must name a database, as in {_DATABASE}.")
    # libpq would otherwise wait minutes for a server that is down, and hours for one that has vanished.
    patience = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
    return {
        "ENGINE": "workspace.postgres",
        "NAME": unquote(address.path.strip("/")),
        "USER": unquote(address.username or ""),
        "PASSWORD": unquote(address.password or ""),
        "HOST": unquote(address.hostname or ""),
        "PORT": address.port or "",
        # Django's pool does not work with psycopg2, so each thread keeps a connection.
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": patience | {"application_name": "earmark"} | dict(parse_qsl(address.query)),
    }


def storage_at(url: str) -> dict[str, Any]:
    address = _address("STORAGE_URL", url, ("s3", "https", "http"), _STORAGE, "storages")
    host, path = address.netloc.rpartition("@")[2], unquote(address.path).strip("/")
    bucket, _, folder = (f"{host}/{path}" if address.scheme == "s3" else path).partition("/")
    if not (host and bucket):
        raise SystemExit(f"STORAGE_URL must name a bucket, as in {_STORAGE}.")
    options = {
        "bucket_name": bucket,
        "location": folder,
        "endpoint_url": None if address.scheme == "s3" else f"{address.scheme}://{host}",
        "region_name": dict(parse_qsl(address.query)).get("region"),
    }
    if address.username:
        options |= {"access_key": unquote(address.username), "secret_key": unquote(address.password or "")}
    return {"BACKEND": "workspace.bucket.BucketStorage", "OPTIONS": options}


DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": EARMARK_HOME / "earmark.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue at BEGIN, so a transaction never fails halfway for want of the lock.
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            # macOS leaves a plain sync in the disk's cache, and SQLite asks for more only under fullfsync.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;"
            "PRAGMA secure_delete=ON; PRAGMA journal_size_limit=67108864",
        },
    }
}
if _url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = database_at(_url)

BROKER_URL = f"sqla+sqlite:///{EARMARK_HOME / 'broker.sqlite3'}"
if _url := os.environ.get("BROKER_URL"):
    _address("BROKER_URL", _url, ("redis", "rediss"), _BROKER, "redis")
    BROKER_URL = _url
CELERY_APP = "earmark.celery.app"

MEDIA_ROOT = EARMARK_HOME
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _url := os.environ.get("STORAGE_URL"):
    STORAGES["default"] = storage_at(_url)
