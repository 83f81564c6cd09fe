"""The database, the broker and the files."""

import os

from earmark.settings.site import EARMARK_HOME

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": EARMARK_HOME / "earmark.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue at BEGIN, so a transaction never fails halfway for want of the lock.
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }
}

BROKER_URL = os.environ.get("BROKER_URL") or f"sqla+sqlite:///{EARMARK_HOME / 'broker.sqlite3'}"
CELERY_APP = "earmark.celery.app"

MEDIA_ROOT = EARMARK_HOME
