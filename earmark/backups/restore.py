"""Filling an empty installation from a backup, which an earlier version may have taken."""

import shutil
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec
from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone

from annotation.releases import format as releases
from earmark.backups.format import (
    APPS_LEFT_OUT,
    Manifest,
    Table,
    file_entry,
    kept_fields,
    kept_models,
    read_manifest,
    table_entry,
)
from workspace.database import on_postgres
from workspace.errors import Refused
from workspace.files import files_are_shared, stored_folder
from workspace.home import bring_up_to_date, setting_up
from workspace.jobs.uploads import scratch_folder
from workspace.models import UNFINISHED, JobStatus
from workspace.progress import QUIET, Progress
from workspace.shapes import plain
from workspace.snapshots import set_last_id

ROWS_AT_ONCE = 100
# These are named by ids, so a stray one would be taken for that of a later row.
NUMBERED_FOLDERS = {"releases", "runs"}
CUT_SHORT = "It had not finished when the backup was taken. Start or resume it again."


def restore_backup(path: Path, progress: Progress = QUIET) -> Manifest:
    """If it fails or is killed, the database stays empty, and it can be run again."""
    try:
        with path.open("rb") as file, ZipFile(file) as archive, setting_up():
            manifest = read_manifest(archive)
            _require_whole(archive, manifest)
            apps = _models_of(manifest)
            _require_no_rows()
            new_files = manifest.files.keys() - _files_present(manifest)
            _make_tables(manifest)
            try:
                _put_files(archive, manifest, progress)
                _put_rows(archive, manifest, apps, progress)
            except BaseException:
                with suppress(OSError):
                    for top, _, rest in (name.partition("/") for name in new_files):
                        stored_folder(top).delete(rest)
                raise
            bring_up_to_date()
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, msgspec.DecodeError) as error:
        raise Refused(f"{path} is damaged, or is not a backup: {str(error).rstrip('.')}.") from None
    if on_postgres():
        with connection.cursor() as cursor:
            # Until then, the planner would take every table for empty.
            cursor.execute("ANALYZE")
    return manifest


def _require_whole(archive: ZipFile, manifest: Manifest) -> None:
    for name in manifest.files:
        parts = name.split("/")
        if len(parts) < 2 or {"", ".", ".."} & {*parts} or "\0" in name:
            raise BadZipFile(f"{name!r} is not the name of a stored file")
    listed = {*map(table_entry, manifest.tables), *map(file_entry, manifest.files)}
    if missing := listed - {*archive.namelist()}:
        raise BadZipFile(f"it lacks {min(missing)}")


def _models_of(manifest: Manifest) -> Apps:
    """As they were when it was taken."""
    loader = MigrationExecutor(connection).loader
    if not manifest.migrations.items() <= loader.graph.nodes.keys():
        raise Refused(
            f"The backup is from a newer Earmark, {manifest.earmark_version}. Upgrade to restore it."
        )
    apps = loader.project_state(list(manifest.migrations.items())).apps
    expected = {model._meta.db_table: {*kept_fields(model)} for model in kept_models(apps)}
    if expected != {name: {*table.columns} for name, table in manifest.tables.items()}:
        raise BadZipFile("its tables are not those that its migrations make")
    return apps


def _require_no_rows() -> None:
    present = {*connection.introspection.table_names()}
    for model in kept_models(current_apps):
        if model._meta.db_table in present and model._base_manager.exists():
            raise Refused("This installation has data already. Restore into a new data folder or database.")


def _files_present(manifest: Manifest) -> set[str]:
    """The storage may have some of the backup's files already, but no others."""
    tops = NUMBERED_FOLDERS | {name.partition("/")[0] for name in manifest.files}
    present = {f"{top}/{name}" for top in tops for name in stored_folder(top).sizes()}
    if strays := present - manifest.files.keys():
        raise Refused(f"The storage holds other files, such as {min(strays)}. Restore into an empty one.")
    return present


def _make_tables(manifest: Manifest) -> None:
    executor, targets = MigrationExecutor(connection), list(manifest.migrations.items())
    wanted = {step for target in targets for step in executor.loader.graph.forwards_plan(target)}
    if any(
        step not in wanted and step[0] not in APPS_LEFT_OUT for step in executor.loader.applied_migrations
    ):
        # A command has made newer tables, which are empty. Not every migration can be undone.
        with connection.schema_editor() as editor:
            for table in [*connection.introspection.django_table_names(True), "django_migrations"]:
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    MigrationExecutor(connection).migrate(targets)


def _put_files(archive: ZipFile, manifest: Manifest, progress: Progress) -> None:
    with scratch_folder() as scratch:
        for done, name in enumerate(manifest.files):
            progress.advance("Restoring files", done, len(manifest.files))
            # Reading an entry to its end checks its CRC.
            with archive.open(file_entry(name)) as source, (scratch / "file").open("wb") as target:
                shutil.copyfileobj(source, target, 2**20)
            top, _, rest = name.partition("/")
            stored_folder(top).take(rest, scratch / "file")


def _put_rows(archive: ZipFile, manifest: Manifest, apps: Apps, progress: Progress) -> None:
    models = list(kept_models(apps))
    try:
        # SQLite would search a table of children for each parent that came after them.
        with connection.constraint_checks_disabled(), transaction.atomic():
            for done, model in enumerate(models):
                progress.advance("Restoring tables", done, len(models))
                name = model._meta.db_table
                try:
                    _put_table(archive, model, manifest.tables[name])
                except Refused as refusal:
                    raise Refused(f"The table {name} does not fit this database. {refusal}") from None
            connection.check_constraints()
            _settle_jobs(apps)
            _settle_releases(apps)
    except (IntegrityError, DataError, ValidationError, ValueError, TypeError) as error:
        raise BadZipFile(str(error).splitlines()[0]) from None


def _put_table(archive: ZipFile, model: type[Model], table: Table) -> None:
    """Not `bulk_create`, which lets a field change its value on the way in."""
    name, quote, count = model._meta.db_table, connection.ops.quote_name, 0
    fields = [kept_fields(model)[column] for column in table.columns]
    insert = f"INSERT INTO {quote(name)} ({', '.join(map(quote, table.columns))}) VALUES "
    one_row, decode = f"({', '.join(['%s'] * len(fields))})", msgspec.json.Decoder(list).decode
    with archive.open(table_entry(name)) as file, connection.cursor() as cursor:
        while lines := list(islice(file, ROWS_AT_ONCE)):
            values = [
                field.get_db_prep_save(field.to_python(value), cursor.db)
                for line in lines
                for field, value in zip(fields, decode(line), strict=True)
            ]
            cursor.execute(insert + ", ".join([one_row] * len(lines)), values)
            count += len(lines)
    if count != table.rows:
        raise BadZipFile(f"{name} has {count} rows and should have {table.rows}")
    if table.last_id:
        set_last_id(model, table.last_id)


def _settle_jobs(apps: Apps) -> None:
    """A backup holds neither their uploads nor their half-written folders. An erasure needs none."""
    jobs = apps.get_model("workspace", "Job").objects
    unfinished = jobs.filter(status__in=UNFINISHED)
    unfinished.filter(name__in=settings.JOBS_THAT_MUST_FINISH).update(status=JobStatus.QUEUED)
    unfinished.exclude(name__in=settings.JOBS_THAT_MUST_FINISH).update(
        status=JobStatus.FAILED, error=CUT_SHORT, stage="", finished_at=timezone.now()
    )
    jobs.filter(keeps_files=True).update(keeps_files=False)


def _settle_releases(apps: Apps) -> None:
    """One that a command wrote keeps its folder if that is here, so that an erasure still reaches it."""
    for release in apps.get_model("annotation", "Release").objects.exclude(path=""):
        with suppress(Refused):
            if plain(releases.read_manifest(Path(release.path))) == release.manifest:
                if not files_are_shared():
                    stored_folder(f"releases/{release.pk}").remove()
                continue
        release.path = ""
        release.save(update_fields=["path"])
