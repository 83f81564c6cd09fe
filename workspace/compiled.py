"""Queries whose SQL is built once, since building one takes ten times as long as running a simple one."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from inspect import signature
from typing import Any, Generic, NamedTuple, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.query import get_related_populators
from django.db.models.sql import Query, UpdateQuery

Row = TypeVar("Row", bound=Model)
Key = int | str

# Stand for the arguments while a query is compiled. Django drops a condition that is past its column's range.
FIRST_PLACEHOLDER = 2**31 - 100
# In one statement, for the oldest SQLite that Django accepts.
MOST_PARAMETERS = 999


class Repeated(str):
    """SQL that runs often. PostgreSQL is asked to keep its plan."""

    keyed: dict[int, int]
    """The places of the parameters that change between runs, and which key each is."""
    unsorted = False
    """Whether its order must come from an index."""


class Reading(NamedTuple):
    """How a row of the database becomes an object."""

    model: type[Any]
    fields: list[str]
    annotations: dict[str, int]
    converters: list[tuple[int, Any, Any]]
    related: list[Any]


class Compiled(Generic[Row]):
    """Decorates a function from ids or other keys to a queryset."""

    _unsorted = False

    def __init__(self, build: Callable[..., QuerySet[Row, Any]]) -> None:
        self._build = build

    def objects(self, *keys: Key) -> list[Row]:
        model, fields, annotations, converters, related = self._reading
        database, found = connections[DEFAULT_DB_ALIAS], []
        with database.cursor() as cursor:
            rows = self._execute(cursor, keys).fetchall()
        for row in map(list, rows):
            for at, convert, column in converters:
                row[at] = convert(row[at], column, database)
            found.append(model.from_db(DEFAULT_DB_ALIAS, fields, row[: len(fields)]))
            vars(found[-1]).update((name, row[at]) for name, at in annotations.items())
            for each in related:
                each.populate(row, found[-1])
        return found

    def first(self, *keys: Key) -> Row | None:
        return next(iter(self.objects(*keys)), None)

    def value(self, *keys: Key) -> int | None:
        """The first column of the first row."""
        with connection.cursor() as cursor:
            row = self._execute(cursor, keys).fetchone()
        return row[0] if row else None

    def _query(self) -> Query:
        count = len(signature(self._build).parameters)
        return self._build(*range(FIRST_PLACEHOLDER, FIRST_PLACEHOLDER + count)).query

    @cached_property
    def _sql(self) -> tuple[Repeated, tuple[Any, ...]]:
        text, parameters = self._query().sql_with_params()
        # A text column has turned its placeholder into text.
        keys = {str(FIRST_PLACEHOLDER + key): key for key in range(len(signature(self._build).parameters))}
        sql = Repeated(text)
        sql.unsorted = self._unsorted
        sql.keyed = {at: keys[str(each)] for at, each in enumerate(parameters) if str(each) in keys}
        return sql, parameters

    @cached_property
    def _reading(self) -> Reading:
        compiler: Any = self._query().get_compiler(DEFAULT_DB_ALIAS)
        compiler.setup_query()
        columns = [column for column, _, _ in compiler.select]
        return Reading(
            model=compiler.query.model,
            fields=[columns[at].target.attname for at in compiler.klass_info["select_fields"]],
            annotations=compiler.annotation_col_map,
            converters=[
                (at, convert, column)
                for at, (chain, column) in compiler.get_converters(columns).items()
                for convert in chain
            ],
            # The stubs are those of a later Django.
            related=get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS),  # type: ignore[call-arg]
        )

    def _execute(self, cursor: Any, keys: tuple[Key, ...]) -> Any:
        sql, fixed = self._sql
        parameters = list(fixed)
        for at, key in sql.keyed.items():
            parameters[at] = keys[key]
        cursor.execute(sql, parameters)
        return cursor


class CompiledFirst(Compiled[Row]):
    """For the first row in the order of an index, whatever PostgreSQL's statistics say.

    They know nothing of a new queue, so it would take the rows to be few, and read and sort them all. It is
    told to avoid sorting, which holds until the transaction ends.
    """

    _unsorted = True


class CompiledUpdate(Compiled[Row]):
    """Gives `values` to the rows of the queryset, which must have no join."""

    def __init__(self, build: Callable[..., QuerySet[Row]], **values: object) -> None:
        super().__init__(build)
        self._values = values

    def __call__(self, *keys: Key) -> int:
        """How many rows it changed."""
        with connection.cursor() as cursor:
            return int(self._execute(cursor, keys).rowcount)

    def _query(self) -> Query:
        query: Any = super()._query().chain(UpdateQuery)
        query.add_update_values(self._values)
        return cast(Query, query)


def insert(row: Row) -> Row:
    """As `save` does with a new row, but it sends no signal."""
    database = connections[DEFAULT_DB_ALIAS]
    fields, start, blanks = _inserting(type(row))
    values = [each.get_db_prep_save(each.pre_save(row, True), database) for each in fields]
    returns = database.features.can_return_columns_from_insert
    with database.cursor() as cursor:
        cursor.execute(_repeated(f"{start}{blanks} RETURNING id" if returns else f"{start}{blanks}"), values)
        row.pk = cursor.fetchone()[0] if returns else cursor.lastrowid
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(row: Model, *names: str) -> None:
    """As `save` does with `update_fields`, but it sends no signal."""
    database = connections[DEFAULT_DB_ALIAS]
    fields, sql = _updating(type(row), names)
    values = [each.get_db_prep_save(each.pre_save(row, False), database) for each in fields]
    with database.cursor() as cursor:
        cursor.execute(sql, [*values, row.pk])


def insert_copies(
    template: Model, columns: Sequence[str], rows: Sequence[tuple[int | bytes | None, ...]]
) -> None:
    """Stores `template` once for each row, which gives `columns` their values: numbers, booleans or bytes.

    `bulk_create` makes and prepares an object for each, and so holds the write lock several times as long.
    """
    others, start, blanks = _inserting(type(template), *columns)
    same = [each.get_db_prep_save(each.pre_save(template, True), connection) for each in others]
    size = MOST_PARAMETERS // (len(columns) + len(others))
    with connection.cursor() as cursor:
        for first in range(0, len(rows), size):
            some = rows[first : first + size]
            values = [value for row in some for value in (*row, *same)]
            cursor.execute(start + ", ".join([blanks] * len(some)), values)


@cache
def _inserting(model: type[Model], *first: str) -> "tuple[list[Field[Any, Any]], str, str]":
    """The fields that follow the `first` columns, the statement up to its rows, and one row's blanks."""
    table, quoted = model._meta, connection.ops.quote_name
    others = [each for each in table.concrete_fields if not each.primary_key and each.column not in first]
    names = [quoted(name) for name in (*first, *(str(each.column) for each in others))]
    start = f"INSERT INTO {quoted(table.db_table)} ({', '.join(names)}) VALUES "
    return others, start, f"({', '.join(['%s'] * len(names))})"


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> "tuple[list[Field[Any, Any]], str]":
    table, quoted = model._meta, connection.ops.quote_name
    fields = [cast("Field[Any, Any]", table.get_field(name)) for name in names]
    changes = ", ".join(f"{quoted(str(each.column))} = %s" for each in fields)
    return fields, _repeated(f"UPDATE {quoted(table.db_table)} SET {changes} WHERE id = %s")


@cache
def _repeated(text: str) -> Repeated:
    """For a statement all of whose parameters change."""
    sql = Repeated(text)
    sql.keyed = {at: at for at in range(text.count("%s"))}
    return sql
