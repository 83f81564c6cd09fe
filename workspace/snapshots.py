"""Reading a whole database at one instant, and carrying on its ids in another."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import AutoField, Model

from workspace.database import on_postgres


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read sees what the first did. Unlike `atomic`, it takes no lock, so writers go on."""
    with connection.cursor() as cursor:
        cursor.execute(
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if on_postgres() else "BEGIN DEFERRED"
        )
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def last_id(model: type[Model]) -> int | None:
    """The highest that the table has given out, if it numbers its rows and has had any."""
    key, table = model._meta.pk, model._meta.db_table
    if not isinstance(key, AutoField):
        return None
    with connection.cursor() as cursor:
        if on_postgres():
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, key.column]
            )
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        return cursor.fetchone()[0] or None


def set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if on_postgres():
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last]
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
