"""The data folder, `EARMARK_HOME`, and what a process does before it first uses the database."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from workspace.errors import Refused

DEFAULT_PORT = 8000
# One of PostgreSQL's advisory locks. `workspace.database` has the others.
SETUP_LOCK = -2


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
    """Creates or upgrades the database."""
    with setting_up():
        bring_up_to_date()


def bring_up_to_date() -> None:
    """Call it within `setting_up`."""
    executor = MigrationExecutor(connection)
    if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
        raise Refused(
            "A newer version of Earmark has used this database. Upgrade, or restore an older backup."
        )
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, skip_checks=True)
    share_secret_key()


def share_secret_key() -> None:
    """What one machine signs, another must accept. So the key of the first to use PostgreSQL serves all."""
    if connection.vendor == "postgresql":
        keys = apps.get_model("workspace", "SigningKey").objects
        settings.SECRET_KEY = (keys.first() or keys.create(secret=settings.SECRET_KEY)).secret


@contextmanager
def setting_up() -> Iterator[None]:
    """Commands that start together take turns, on whatever machine."""
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise Refused(f"The database cannot be opened: {str(error).splitlines()[0].rstrip('.')}.") from None
    if connection.vendor != "postgresql":
        with FileLock(settings.EARMARK_HOME / "setup.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        if cursor.fetchone()[0] != "UTF8":
            raise Refused("The database must use UTF-8; make it with createdb -E UTF8 -T template0.")
        cursor.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SETUP_LOCK])


def remember_address(address: str) -> None:
    (settings.EARMARK_HOME / "address").write_text(address)


def last_address() -> str:
    """Where the server last listened, for the links that commands print."""
    path = settings.EARMARK_HOME / "address"
    return str(path.read_text()) if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
