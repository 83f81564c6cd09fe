"""Failures of the disk, the database or the storage, which pass and are no fault of the work in hand."""

import errno
import sqlite3

from django.db import Error, InterfaceError

DISK_FULL = "The server's disk is full."
AWAY = "The database or the storage is not answering."

SQLITE_AWAY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
POSTGRES_DISK_FULL = "53100"
# A lost connection, too few resources, a shutdown, and a lock that was waited for too long.
POSTGRES_AWAY = ("08", "53", "57", "55P03")


def outage_of(error: BaseException | None) -> str | None:
    """A sentence for a person, or None for any other error."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, ConnectionError | InterfaceError):
        return AWAY
    cause = error.__cause__ if isinstance(error, Error) else None
    if code := getattr(cause, "sqlite_errorcode", None):
        # The higher bits only add detail.
        return DISK_FULL if code == sqlite3.SQLITE_FULL else AWAY if (code & 0xFF) in SQLITE_AWAY else None
    if code := getattr(cause, "pgcode", None):
        return DISK_FULL if code == POSTGRES_DISK_FULL else AWAY if code.startswith(POSTGRES_AWAY) else None
    # A server that has vanished sends no code, and psycopg2 then raises either of these.
    return AWAY if type(cause).__name__ in ("OperationalError", "DatabaseError") else None
