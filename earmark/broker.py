"""kombu's transport for the broker's SQLite file, made cheap enough to poll often."""

import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    """It looks in a queue only if the file has changed since that queue was found empty."""

    def __init__(self, *positional: Any, **named: Any) -> None:
        super().__init__(*positional, **named)
        self._found_empty_at: dict[str, int] = {}

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        [(version,)] = self._watcher.execute("PRAGMA data_version")
        if self._found_empty_at.get(queue) == version:
            raise Empty
        try:
            return super()._get(queue)
        except Empty:
            self._found_empty_at[queue] = version
            raise

    @cached_property
    def _watcher(self) -> sqlite3.Connection:
        """A connection of its own, since `data_version` counts only the changes that others make."""
        path = str(self.session.get_bind().engine.url.database)
        return sqlite3.connect(path, timeout=60, check_same_thread=False)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    # This transport hands its options to SQLAlchemy, so the interval can be set only here.
    polling_interval = 0.04
    connection_errors = (*sqlalchemy.Transport.connection_errors, sqlite3.OperationalError)
