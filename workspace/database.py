"""What Earmark needs of the database that the ORM does not give."""

import fcntl
import threading
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property, wraps
from inspect import signature
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models import Model, QuerySet
from django.db.models.sql import Query, UpdateQuery

Row = TypeVar("Row", bound=Model)
Key = int | str
Given = ParamSpec("Given")
Result = TypeVar("Result")
Work = Callable[Concatenate[Any, Given], Result]

# Stand for the arguments while a query is compiled. Django drops a condition that is past its column's range.
FIRST_PLACEHOLDER = 2**31 - 100
WAIT_SECONDS = 120
# In one statement, for the oldest SQLite that Django accepts.
MOST_PARAMETERS = 999
# One of PostgreSQL's advisory locks. A person's is their id.
WRITERS_LOCK = -1
DEADLOCK = "40P01"

_next_in_process = threading.Lock()


class Compiled(Generic[Row]):
    """Decorates a function from ids or other keys to a queryset, and builds its SQL only once.

    Building a query takes ten times as long as running a simple one. `select_related` does not carry over.
    """

    def __init__(self, build: Callable[..., QuerySet[Row, Any]]) -> None:
        self._build = build

    def objects(self, *keys: Key) -> list[Row]:
        model, names, annotations, converters = self._reading
        with self._executed(keys) as cursor:
            rows = list(map(list, cursor.fetchall()))
        found = []
        for row in rows:
            for at, convert, column in converters:
                row[at] = convert(row[at], column, connection)
            found.append(model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)]))
            vars(found[-1]).update(zip(annotations, row[len(names) :], strict=True))
        return found

    def first(self, *keys: Key) -> Row | None:
        return next(iter(self.objects(*keys)), None)

    def value(self, *keys: Key) -> int | None:
        """The first column of the first row."""
        with self._executed(keys) as cursor:
            row = cursor.fetchone()
        return row[0] if row else None

    def _query(self) -> Query:
        count = len(signature(self._build).parameters)
        return self._build(*range(FIRST_PLACEHOLDER, FIRST_PLACEHOLDER + count)).query

    @cached_property
    def _sql(self) -> tuple[str, tuple[Any, ...]]:
        return self._query().sql_with_params()

    @cached_property
    def _reading(self) -> tuple[type[Row], list[str], list[str], list[tuple[int, Any, Any]]]:
        """The model, a row's fields and annotations, and what turns the database's values into Python's."""
        compiler: Any = self._query().get_compiler(DEFAULT_DB_ALIAS)
        compiler.setup_query()
        columns = [column for column, _, _ in compiler.select]
        converters = [
            (at, convert, column)
            for at, (chain, column) in compiler.get_converters(columns).items()
            for convert in chain
        ]
        names = [column.target.attname for column, _, alias in compiler.select if alias is None]
        return compiler.query.model, names, list(compiler.query.annotation_select), converters

    @contextmanager
    def _executed(self, keys: tuple[Key, ...]) -> Iterator[CursorWrapper]:
        sql, parameters = self._sql
        # A text column has turned its placeholder into text.
        given = {str(placeholder): key for placeholder, key in enumerate(keys, FIRST_PLACEHOLDER)}
        with connection.cursor() as cursor:
            cursor.execute(sql, [given.get(str(each), each) for each in parameters])
            yield cursor


class CompiledUpdate(Compiled[Row]):
    """Gives `values` to the rows of the queryset, which must have no join."""

    def __init__(self, build: Callable[..., QuerySet[Row]], **values: object) -> None:
        super().__init__(build)
        self._values = values

    def __call__(self, *keys: Key) -> int:
        """How many rows it changed."""
        with self._executed(keys) as cursor:
            return int(cursor.rowcount)

    def _query(self) -> Query:
        query: Any = super()._query().chain(UpdateQuery)
        query.add_update_values(self._values)
        return cast(Query, query)


def by_id(model: type[Row], pk: int) -> Row:
    return _by_id(model).objects(pk)[0]  # type: ignore[no-any-return]


@cache
def _by_id(model: type[Model]) -> Compiled[Any]:
    return Compiled(lambda pk: model._default_manager.filter(pk=pk))


def insert_copies(template: Model, columns: Sequence[str], rows: Sequence[tuple[int | None, ...]]) -> None:
    """Stores `template` once for each row, which gives `columns` their values: ids, numbers or booleans.

    `bulk_create` makes and prepares an object for each, and so holds the write lock several times as long.
    """
    table, quoted = template._meta, connection.ops.quote_name
    others = [each for each in table.concrete_fields if not each.primary_key and each.column not in columns]
    same = [each.get_db_prep_save(each.pre_save(template, True), connection) for each in others]
    names = [quoted(name) for name in (*columns, *(str(each.column) for each in others))]
    start = f"INSERT INTO {quoted(table.db_table)} ({', '.join(names)}) VALUES "
    blanks, size = f"({', '.join(['%s'] * len(names))})", MOST_PARAMETERS // len(names)
    with connection.cursor() as cursor:
        for first in range(0, len(rows), size):
            some = rows[first : first + size]
            values = [value for row in some for value in (*row, *same)]
            cursor.execute(start + ", ".join([blanks] * len(some)), values)


@contextmanager
def atomic_in_turn() -> Iterator[None]:
    """A transaction that waits in line, as all do on PostgreSQL.

    SQLite's own waiting is to sleep and try again, so under load the lock stands idle and some wait seconds.
    """
    with ExitStack() as held:
        # Inside a transaction the database's lock is held already, and waiting here could deadlock.
        if not connection.in_atomic_block and not on_postgres():
            # A file lock wakes all who wait for it, so only one thread of each process does.
            held.enter_context(_next_in_process)
            line = held.enter_context((settings.EARMARK_HOME / "write.lock").open("ab", buffering=0))
            fcntl.flock(line, fcntl.LOCK_EX)
        with transaction.atomic():
            yield


def on_postgres() -> bool:
    return connection.vendor == "postgresql"


class Turn(threading.local):
    person: int | None = None
    """Whose work this thread is doing beside others', if it is."""
    tables: Container[str] = ()


turn = Turn()


class NeedsToBeAlone(BaseException):
    """Not an `Exception`, so that nothing on the way out takes it for a failure."""


def beside_others(*own: type[Model]) -> Callable[[Work[Given, Result]], Work[Given, Result]]:
    """Makes a transaction of a function whose first argument is a person, and which writes rows of `own`.

    On PostgreSQL it runs beside other people's, though never beside the same person's or any other
    transaction. If it writes to another table, opens a transaction or calls `go_alone`, it is undone and run
    again by itself. So only its writes to `own` need care: the person's own rows, or conditional updates.
    """
    tables = {model._meta.db_table for model in own}

    def decorate(work: Work[Given, Result]) -> Work[Given, Result]:
        @wraps(work)
        def run(person: Any, /, *positional: Given.args, **named: Given.kwargs) -> Result:
            if on_postgres() and not connection.in_atomic_block:
                turn.person, turn.tables = person.pk, tables
                try:
                    with transaction.atomic():
                        result = work(person, *positional, **named)
                        # What waits for the commit has transactions of its own.
                        turn.person = None
                        return result
                except NeedsToBeAlone:
                    pass
                except OperationalError as error:
                    if getattr(error.__cause__, "pgcode", None) != DEADLOCK:
                        raise
                finally:
                    turn.person = None
            with atomic_in_turn():
                return work(person, *positional, **named)

        return run

    return decorate


def go_alone() -> None:
    """Within `beside_others`, comes before work that changes or counts on other people's rows."""
    if turn.person is not None:
        raise NeedsToBeAlone


def scrub() -> None:
    """Deleted rows linger until this is done: in SQLite's write-ahead log, or in PostgreSQL's tables."""
    if connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        if on_postgres():
            # The planner's statistics hold samples of the rows too.
            tables = map(connection.ops.quote_name, connection.introspection.django_table_names(True))
            cursor.execute(f"VACUUM (ANALYZE, INDEX_CLEANUP ON) {', '.join(tables)}")
            return
        # SQLite reports a checkpoint that a reader held up in its result, and not as an error.
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if cursor.fetchone()[0]:
            raise OperationalError("The write-ahead log could not be emptied, since it is being read.")
