"""Taking a backup. Its tables are of one instant, and nobody waits for it."""

import math
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.migrations.loader import MigrationLoader
from django.db.models import FileField, FloatField, Model, QuerySet
from django.utils import timezone

from annotation.models import Release
from annotation.releases.format import MANIFEST as RELEASE_MANIFEST
from corpus.models import Recording
from earmark import __version__
from earmark.backups.format import (
    APPS_LEFT_OUT,
    FORMAT_VERSION,
    MANIFEST,
    Manifest,
    Table,
    file_entry,
    kept_fields,
    kept_models,
    table_entry,
)
from models_bench.models import Run
from workspace.errors import Refused
from workspace.files import StoredFolder, stored_folder
from workspace.jobs.lifecycle import silent_jobs
from workspace.models import Job, JobStatus
from workspace.progress import QUIET, Progress
from workspace.snapshots import last_id, snapshot
from workspace.wording import counted

TRIES = 5
SECONDS_BETWEEN_TRIES = 2.0
ROWS_AT_ONCE = 500


class Wanted(NamedTuple):
    """A file that a row of the snapshot counts on."""

    name: str
    open: Callable[[], BinaryIO]
    users: QuerySet[Model] | None = None
    """The rows that name it, if they do so one file at a time."""


class Overtaken(Exception):
    """Files changed after the snapshot, so that they no longer belong with its rows."""


def write_backup(out: Path, progress: Progress = QUIET) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if out.exists():
        raise Refused(f"{out} exists already; give the backup a new name.")
    if not out.parent.is_dir():
        raise Refused(f"There is no folder {out.parent}.")
    for _ in range(TRIES):
        with tempfile.TemporaryDirectory(prefix=".partial-backup-", dir=out.parent) as scratch:
            unfinished = Path(scratch, out.name)
            unfinished.touch(mode=0o600)
            try:
                with ZipFile(unfinished, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    manifest = _fill(archive, progress)
            except Overtaken:
                progress.log("Files were erased or replaced meanwhile, so the backup starts again.")
                time.sleep(SECONDS_BETWEEN_TRIES)
                continue
            with unfinished.open("r+b") as file:
                os.fsync(file.fileno())
            unfinished.replace(out)
            return manifest
    raise Refused(f"Files were erased or replaced during each of {TRIES} tries; try again later.")


def _fill(archive: ZipFile, progress: Progress) -> Manifest:
    models = list(kept_models(apps))
    leaves = MigrationLoader(None).graph.leaf_nodes()
    migrations = {app: name for app, name in leaves if app not in APPS_LEFT_OUT}
    manifest = Manifest(FORMAT_VERSION, __version__, timezone.now(), migrations, {}, {}, [])
    # Files are copied afterwards, since an open snapshot keeps the database from clearing away old rows.
    with snapshot():
        erasures = _erasures()
        for done, model in enumerate(models):
            progress.advance("Saving tables", done, len(models))
            manifest.tables[model._meta.db_table] = _save_table(archive, model)
        wanted = [each for model in models for each in _named_files(model)]
        folders = [each for model in models for each in _folders(model)]
        if in_place := Recording.objects.exclude(media_path="").count():
            manifest.warnings.append(
                f"It lacks the media of {counted(in_place, 'recording')} registered in place."
            )
    for row, name, folder in folders:
        if not (inside := _files_in(row, folder)):
            manifest.warnings.append(f"{name} has no files.")
        wanted += [Wanted(f"{name}/{each}", partial(folder.open, each)) for each in inside]
    for done, each in enumerate(wanted):
        progress.advance("Saving files", done, len(wanted))
        if each.name not in manifest.files:
            _save_file(archive, each, manifest)
    if _erasures() != erasures:
        raise Overtaken
    archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    return manifest


def _erasures() -> list[tuple[int, str, int]]:
    """They alone change finished releases. One whose worker has died changes nothing for now."""
    jobs = Job.objects.filter(name__in=settings.JOBS_THAT_MUST_FINISH)
    if jobs.filter(status=JobStatus.RUNNING).exclude(pk__in=silent_jobs()).exists():
        raise Overtaken
    return list(jobs.values_list("id", "status", "attempt"))


def _save_table(archive: ZipFile, model: type[Model]) -> Table:
    fields, count, encode = kept_fields(model), 0, msgspec.json.Encoder().encode
    has_floats = any(isinstance(field, FloatField) for field in fields.values())
    rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields.values()))
    with archive.open(table_entry(model._meta.db_table), "w", force_zip64=True) as file:
        for row in rows.iterator(ROWS_AT_ONCE):
            file.write(encode(list(map(_spelled_out, row)) if has_floats else row) + b"\n")
            count += 1
    return Table(list(fields), count, last_id(model))


def _spelled_out(value: object) -> object:
    """JSON has no infinity."""
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _named_files(model: type[Model]) -> Iterator[Wanted]:
    rows = model._base_manager.order_by()
    for field in model._meta.fields:
        if isinstance(field, FileField):
            for name in filter(None, rows.values_list(field.name, flat=True).distinct()):
                opening = cast(Callable[[], BinaryIO], partial(default_storage.open, name))
                yield Wanted(name, opening, rows.filter(**{field.name: name}))


def _folders(model: type[Model]) -> Iterator[tuple[Model, str, StoredFolder]]:
    """Of each row that has `files`, unless they are still being written or only wait to be ingested."""
    if model is Job or not isinstance(getattr(model, "files", None), property):
        return
    for row in model._base_manager.all():
        if (isinstance(row, Release) and not row.manifest) or (isinstance(row, Run) and row.job.unfinished):
            continue
        folder = cast(Run, row).files
        if isinstance(row, Release):
            # One that a command wrote elsewhere goes where the others are.
            row.path = ""
        yield row, cast(Run, row).files.path.relative_to(stored_folder("").path).as_posix(), folder


def _files_in(row: Model, folder: StoredFolder) -> list[str]:
    names = set(folder.sizes())
    if isinstance(row, Release) and row.manifest:
        # A command's folder may hold other things too.
        names &= {RELEASE_MANIFEST, *row.manifest["files"]}
    return sorted(names)


def _save_file(archive: ZipFile, wanted: Wanted, manifest: Manifest) -> None:
    # Not compressed: media and weights would take long and gain nothing.
    entry = ZipInfo(file_entry(wanted.name), manifest.taken_at.timetuple()[:6])
    try:
        with wanted.open() as source, archive.open(entry, "w", force_zip64=True) as target:
            shutil.copyfileobj(source, target, 2**20)
    except FileNotFoundError:
        if wanted.users is None or not wanted.users.exists():
            raise Overtaken from None
        manifest.warnings.append(f"{wanted.name} is missing from the storage.")
    else:
        manifest.files[wanted.name] = entry.file_size
