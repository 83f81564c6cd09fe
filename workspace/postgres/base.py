"""SQLite runs one transaction at a time, and code that checks and then writes counts on that.

So here each transaction first takes one advisory lock for itself, and a write outside a transaction waits for
that lock. Readers never wait. Only `workspace.database.beside_others` shares the lock.
"""

import re
import select
from collections.abc import Mapping
from functools import cached_property
from typing import Any, cast

import psycopg2.errors
import psycopg2.extensions
from django.db.backends.postgresql import base, schema
from django.db.models import Field, Model
from psycopg2.extensions import AsIs
from psycopg2.extras import Json

from workspace.compiled import Repeated
from workspace.database import WAIT_SECONDS, WRITERS_LOCK, NeedsToBeAlone, turn
from workspace.errors import Refused
from workspace.nul import json_without_nul

WRITE = re.compile(r'\s*(?:INSERT INTO|UPDATE|DELETE FROM) "?(\w+)')
# psycopg2 would give a memoryview, where SQLite gives bytes.
BYTES = psycopg2.extensions.new_type(
    psycopg2.BINARY.values,
    "BYTES",
    lambda value, cursor: None if value is None else bytes(psycopg2.BINARY(value, cursor)),
)
SESSION = {
    "lock_timeout": WAIT_SECONDS * 1000,
    # A machine that vanishes must not keep the lock for the two hours that TCP waits by default.
    "tcp_keepalives_idle": 10,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 3,
    "tcp_user_timeout": 30_000,
    # Compiling a query takes longer than any of ours runs.
    "jit": "off",
}


class Connection(psycopg2.extensions.connection):
    @cached_property
    def prepared(self) -> dict[tuple[str, tuple[Any, ...]], str]:
        return {}


class Cursor(psycopg2.extensions.cursor):
    def execute(self, query: Any, values: Any = None) -> None:
        write = WRITE.match(query)
        if write and self.connection.autocommit:
            # Statements that are sent together are one transaction.
            query = f"SELECT pg_advisory_xact_lock_shared({WRITERS_LOCK}); {query}"
        elif write and turn.person is not None and write[1] not in turn.tables:
            raise NeedsToBeAlone
        elif isinstance(query, Repeated) and query.keyed:
            query, values = self._prepared(query, values), [values[at] for at in query.keyed]
        try:
            super().execute(query, values and _storable(values))
        # SQLite would store these, since it holds a column to neither its length nor its range.
        except psycopg2.errors.StringDataRightTruncation as error:
            raise Refused("A text is too long to be stored.") from error
        except psycopg2.errors.NumericValueOutOfRange as error:
            raise Refused("A number is too large to be stored.") from error

    def _prepared(self, query: Repeated, values: list[Any]) -> str:
        """Planning takes longer than running. Fixed values are written in, so partial indexes serve."""
        fixed = tuple([each for at, each in enumerate(values) if at not in query.keyed])
        prepared = cast(Connection, self.connection).prepared
        if (query, fixed) not in prepared:
            numbers = {at: AsIs(f"${number}") for number, at in enumerate(query.keyed, 1)}
            name = f"repeated_{len(prepared)}"
            # It outlasts the transaction, even one that is undone.
            super().execute(
                f"PREPARE {name} AS {query}", [numbers.get(at, each) for at, each in enumerate(values)]
            )
            planning = "SET LOCAL enable_sort = off; " if query.unsorted else ""
            prepared[query, fixed] = f"{planning}EXECUTE {name}({', '.join(['%s'] * len(numbers))})"
        return prepared[query, fixed]


def _storable(value: Any) -> Any:
    """PostgreSQL holds no NUL, in text or in JSON. Dropping it from a look-up could find the wrong row."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    if isinstance(value, Json):
        text = json_without_nul(value.dumps(value.adapted).encode()).decode()
        return type(value)(None, dumps=lambda _: text)
    if isinstance(value, Mapping):
        return {name: _storable(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_storable, value))
    return value


class SchemaEditor(schema.DatabaseSchemaEditor):
    def column_sql(
        self, model: type[Model], field: "Field[Any, Any]", include_default: bool = False
    ) -> tuple[Any, Any]:
        """Text sorts and matches as in SQLite, whatever the database's locale."""
        sql, values = super().column_sql(model, field, include_default)
        is_text = sql is not None and sql.startswith(("varchar", "text"))
        return f'{sql} COLLATE "C"' if is_text else sql, values


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = SchemaEditor

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(
            conn_params | {"connection_factory": Connection, "cursor_factory": Cursor}
        )
        psycopg2.extensions.register_type(BYTES, connection)
        return connection

    def init_connection_state(self) -> None:
        super().init_connection_state()
        self._run("; ".join(f"SET {name} = {value}" for name, value in SESSION.items()))

    def is_usable(self) -> bool:
        """Django asks before each request. A server that has gone leaves something to be read."""
        if self.connection and not (self.connection.closed or self.errors_occurred):
            socket = select.poll()
            socket.register(self.connection, select.POLLIN)
            if not socket.poll(0):
                return True
        return super().is_usable()

    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        """Django turns autocommit off to begin a transaction."""
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if autocommit:
            return
        locks = f"pg_advisory_xact_lock({WRITERS_LOCK})"
        if turn.person is not None:
            locks = f"pg_advisory_xact_lock_shared({WRITERS_LOCK}), pg_advisory_xact_lock({turn.person:d})"
        try:
            self._run(f"SELECT {locks}")
        except BaseException:
            # Django does not yet know of the transaction, so it would never end it.
            self.close()
            raise

    def savepoint(self) -> str | None:
        """A function that owns a transaction expects to be alone, wherever it is called from."""
        if turn.person is not None:
            raise NeedsToBeAlone
        return super().savepoint()

    def _run(self, sql: str) -> None:
        with self.wrap_database_errors, self.connection.cursor() as cursor:
            cursor.execute(sql)
