"""The data folder: everything that Earmark stores lives under `EARMARK_HOME`."""

import os
import secrets
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
from platformdirs import user_data_path

DEFAULT_PORT = 8000


def find_home() -> Path:
    return Path(os.environ.get("EARMARK_HOME") or user_data_path("earmark")).expanduser().resolve()


def secret_key(home: Path) -> str:
    """Makes the data folder and its key on first use."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / "secret-key"
    with FileLock(home / "setup.lock"):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def prepare_database() -> None:
    """Creates or upgrades the database. Commands that start together take turns."""
    with FileLock(settings.EARMARK_HOME / "setup.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def remember_address(address: str) -> None:
    (settings.EARMARK_HOME / "address").write_text(address)


def last_address() -> str:
    """Where the server last listened, for the links that commands print."""
    path = settings.EARMARK_HOME / "address"
    return str(path.read_text()) if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
