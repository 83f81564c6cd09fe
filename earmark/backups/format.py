"""What is in a backup's zip file. docs/stored-formats.md describes it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zipfile import ZipFile

import msgspec
from django.apps.registry import Apps
from django.db.models import Field, Model
from msgspec import Struct

from workspace.errors import Refused

FORMAT_VERSION = 1
MANIFEST = "backup.json"
# Migrating fills the first two. Without sessions and the key that signs links, a backup lets nobody in.
APPS_LEFT_OUT = {"auth", "contenttypes", "sessions"}
MODELS_LEFT_OUT = {"workspace.signingkey", "workspace.attempts"}


class Table(Struct):
    columns: list[str]
    rows: int
    last_id: int | None
    """The highest ever given out, so that an erased row's id is not given again."""


class Manifest(Struct):
    format_version: int
    earmark_version: str
    taken_at: datetime
    migrations: dict[str, str]
    """Each app's latest. They say what shape the tables have."""
    tables: dict[str, Table]
    files: dict[str, int]
    """Each one's bytes, by its name in the storage."""
    warnings: list[str]


def table_entry(name: str) -> str:
    return f"tables/{name}.jsonl"


def file_entry(name: str) -> str:
    return f"files/{name}"


def kept_models(apps: Apps) -> Iterator[type[Model]]:
    for model in apps.get_models(include_auto_created=True):
        meta = model._meta
        if not (meta.app_label in APPS_LEFT_OUT or meta.label_lower in MODELS_LEFT_OUT or meta.proxy):
            yield model


def kept_fields(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    """By column."""
    fields = model._meta.local_concrete_fields
    return {str(field.column): field for field in fields if not getattr(field, "generated", False)}


def read_manifest(archive: ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise Refused(f"{archive.filename} is not a backup: it has no {MANIFEST}.")
    fields = msgspec.json.decode(archive.read(MANIFEST), type=dict[str, Any])
    if fields.get("format_version") != FORMAT_VERSION:
        raise Refused(f"{archive.filename} has a backup format that this version of Earmark does not know.")
    return msgspec.convert(fields, Manifest)
