"""How transactions take turns, and how deleted rows are wiped."""

import fcntl
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.db.models import Model

Given = ParamSpec("Given")
Result = TypeVar("Result")
Work = Callable[Concatenate[Any, Given], Result]

WAIT_SECONDS = 120
# One of PostgreSQL's advisory locks. A person's is their id.
WRITERS_LOCK = -1
DEADLOCK = "40P01"

_next_in_process = threading.Lock()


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
