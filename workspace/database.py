"""What Earmark needs of the database that the ORM does not give."""

import fcntl
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from inspect import signature
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
Key = int | str

# Stand for the arguments while a query is compiled. No real id comes near them.
FIRST_PLACEHOLDER = 2**62

_next_in_process = threading.Lock()


class Compiled(Generic[Row]):
    """Decorates a function from ids or other keys to a queryset, and builds its SQL only once.

    Building a query takes ten times as long as running a simple one. `select_related` does not carry over.
    """

    def __init__(self, build: Callable[..., QuerySet[Row, Any]]) -> None:
        self._build = build

    def objects(self, *keys: Key) -> list[Row]:
        model, sql, _ = self._compiled
        return list(model._default_manager.raw(sql, self._parameters(keys)))

    def first(self, *keys: Key) -> Row | None:
        return next(iter(self.objects(*keys)), None)

    def value(self, *keys: Key) -> int | None:
        """The first column of the first row."""
        with connection.cursor() as cursor:
            cursor.execute(self._compiled[1], self._parameters(keys))
            row = cursor.fetchone()
        return row[0] if row else None

    @cached_property
    def _compiled(self) -> tuple[type[Row], str, tuple[Any, ...]]:
        rows = self._build(*(FIRST_PLACEHOLDER + n for n in range(len(signature(self._build).parameters))))
        return rows.model, *rows.query.sql_with_params()

    def _parameters(self, keys: tuple[Key, ...]) -> list[Any]:
        # A text column has turned its placeholder into text.
        given = {str(placeholder): key for placeholder, key in enumerate(keys, FIRST_PLACEHOLDER)}
        return [given.get(str(each), each) for each in self._compiled[2]]


def by_id(model: type[Row], pk: int) -> Row:
    return _by_id(model).objects(pk)[0]  # type: ignore[no-any-return]


@cache
def _by_id(model: type[Model]) -> Compiled[Any]:
    return Compiled(lambda pk: model._default_manager.filter(pk=pk))


@contextmanager
def atomic_in_turn() -> Iterator[None]:
    """A transaction that waits in line.

    SQLite's own waiting is to sleep and try again, so under load the lock stands idle and some wait seconds.
    """
    with ExitStack() as held:
        # Inside a transaction the database's lock is held already, and waiting here could deadlock.
        if not connection.in_atomic_block:
            # A file lock wakes all who wait for it, so only one thread of each process does.
            held.enter_context(_next_in_process)
            line = held.enter_context((settings.EARMARK_HOME / "write.lock").open("ab", buffering=0))
            fcntl.flock(line, fcntl.LOCK_EX)
        with transaction.atomic():
            yield


def scrub() -> None:
    """Deleted rows are overwritten in the database, but linger in its write-ahead log until this is done."""
    if not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
