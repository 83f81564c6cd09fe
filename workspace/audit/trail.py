"""The rows that a request looks up and stores, which say what it acted on and in which project."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import ForeignKey, Model
from django.db.models.signals import post_save
from django.dispatch import receiver

from workspace.models import Project


class Touched(NamedTuple):
    row: Model
    id: object
    """A row that is deleted forgets its own."""
    looked_up: bool


@dataclass
class Trail:
    touched: dict[type[Model], Touched] = field(default_factory=dict)
    """The first of each model."""
    body: object = None

    def project_id(self) -> int | None:
        return next(filter(None, (_project_of(each.row) for each in self.touched.values())), None)


_current: ContextVar[Trail | None] = ContextVar("trail", default=None)


@contextmanager
def followed() -> Iterator[Trail]:
    trail = Trail()
    earlier = _current.set(trail)
    try:
        yield trail
    finally:
        _current.reset(earlier)


def note(row: Model, *, looked_up: bool = True) -> None:
    """`workspace.access` calls it. So should any other look-up by which a request finds what it changes."""
    if trail := _current.get():
        trail.touched.setdefault(type(row), Touched(row, row.pk, looked_up))


def note_body(body: object) -> None:
    if trail := _current.get():
        trail.body = body


@receiver(post_save)
def _note_stored(instance: Model, **_: Any) -> None:
    note(instance, looked_up=False)


def _project_of(row: Model, steps: int = 3) -> int | None:
    if isinstance(row, Project):
        return row.pk
    if project_id := getattr(row, "project_id", None):
        return int(project_id)
    keys = [each.name for each in row._meta.fields if isinstance(each, ForeignKey)] if steps else []
    owners = filter(None, (getattr(row, key, None) for key in keys))
    return next(filter(None, (_project_of(owner, steps - 1) for owner in owners)), None)
