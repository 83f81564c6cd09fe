"""Checks each part of an installation by using it."""

import secrets
import shutil
import sqlite3
from collections.abc import Callable
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from django.conf import settings
from django.core import checks, mail
from django.db import connection
from django.db.models import Q
from django.utils import timezone
from msgspec import Struct

from annotation.models import Release
from annotation.releases.format import MANIFEST
from corpus.models import Recording
from earmark.balance import web_processes
from earmark.celery import app
from earmark.logs import without_secrets
from earmark.server import THREADS_A_PROCESS
from models_bench.registry import MODELS_EXTRA
from workspace.database import on_postgres
from workspace.errors import Refused
from workspace.files import files_are_shared, stored_folder
from workspace.home import prepare_database
from workspace.jobs.lifecycle import queue_of, silent_jobs
from workspace.jobs.uploads import GIGABYTE, SPARE_BYTES
from workspace.models import Job, JobStatus
from workspace.wording import listed

LONGEST_WAIT = timedelta(minutes=1)


class Finding(Struct):
    part: str
    state: Literal["ok", "warning", "failed"]
    detail: str


class Concern(Exception):
    """It works, but someone should look."""


def examine() -> list[Finding]:
    database = _finding("database", _database)
    parts = {"broker": _broker, "storage": _storage, "address": _address, "mail": _mail, "models": _models}
    if database.state != "failed":
        parts |= {"files": _files, "workers": _workers}
    return [_finding("data folder", _data_folder), database, *map(_finding, parts, parts.values())]


def _finding(part: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(part, "ok", check())
    except Concern as concern:
        return Finding(part, "warning", str(concern))
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        return Finding(part, "failed", without_secrets(cause).splitlines()[0].rstrip(".") + ".")


def _data_folder() -> str:
    home = settings.EARMARK_HOME
    free = shutil.disk_usage(home).free
    room = f"{home} has {free / GIGABYTE:,.1f} GB free."
    if free < SPARE_BYTES:
        raise Refused(room)
    if free < GIGABYTE:
        raise Concern(room)
    if home.stat().st_mode & 0o077:
        raise Concern(f"Other users of this machine can open {home}; `chmod 700` it.")
    return room


def _database() -> str:
    prepare_database()
    with connection.cursor() as cursor:

        def ask(statement: str) -> str:
            cursor.execute(statement)
            return str(cursor.fetchone()[0])

        if not on_postgres():
            if (damage := ask("PRAGMA quick_check(1)")) != "ok":
                raise Refused(f"The database is damaged; restore a backup. {' '.join(damage.split())}")
            if ask("PRAGMA journal_mode") != "wal":
                raise Refused("SQLite cannot keep a write-ahead log here; use a local disk.")
            return f"SQLite {sqlite3.sqlite_version} is intact, and syncs every commit."
        for setting in ("fsync", "synchronous_commit"):
            if ask(f"SHOW {setting}") == "off":
                raise Refused(f"PostgreSQL has {setting} off, so a crash could lose acknowledged labels.")
        allowed, needed = (
            int(ask("SHOW max_connections")),
            web_processes() * THREADS_A_PROCESS + _worker_connections(),
        )
        room = f"allows {allowed} connections, and this machine may use {needed}"
        if allowed < needed:
            raise Concern(f"PostgreSQL {room}; raise max_connections.")
        return f"PostgreSQL {ask('SHOW server_version').split()[0]} syncs every commit. It {room}."


def _worker_connections() -> int:
    """A job has one and its supervisor another. The rest are for the sweeps and for commands."""
    return 2 * sum(width for width, _ in settings.JOB_LANES.values()) + 6


def _broker() -> str:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
        broker.default_channel.queue_declare(queue_of("data"))  # type: ignore[attr-defined]
    if settings.BROKER_URL.startswith("redis"):
        return "Redis answers."
    if on_postgres():
        return "It is a file here, so other machines' workers take up to two seconds to notice a job."
    return "It is a file in the data folder."


def _storage() -> str:
    folder, content = stored_folder(f"doctor-{secrets.token_hex(8)}"), secrets.token_bytes()
    folder.write("probe", content)
    try:
        if (folder.read("probe"), folder.sizes()) != (content, {"probe": len(content)}):
            raise Refused("A file did not read back as it was written.")
    finally:
        folder.remove()
    if files_are_shared() and not on_postgres():
        return "The bucket can be written, listed and read. Other machines need DATABASE_URL too."
    return f"The {'bucket' if files_are_shared() else 'data folder'} can be written, listed and read."


def _address() -> str:
    if not settings.PUBLIC_URL:
        return "PUBLIC_URL is not set, which suits one machine."
    if not settings.PUBLIC_URL.startswith("https:"):
        raise Concern("PUBLIC_URL is not HTTPS, so passwords cross the network as plain text.")
    found = checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True)
    if faults := [str(each.id) for each in found if not each.is_silenced()]:
        raise Concern(f"`earmark check --deploy` reports {listed(faults)}.")
    return f"{settings.PUBLIC_URL} passes Django's deploy check."


def _mail() -> str:
    if not settings.SENDS_MAIL:
        return "SMTP_URL is not set, so leads pass links on by hand."
    with mail.get_connection():
        return f"{settings.EMAIL_HOST} accepts a connection."


def _models() -> str:
    if all(map(find_spec, MODELS_EXTRA)):
        return "The models extra is installed."
    return "The models extra is not installed, so this machine cannot train."


def _files() -> str:
    stored = {f"media/{name}" for name in stored_folder("media").sizes()}
    with_files = Recording.objects.filter(~Q(media="") | ~Q(media_path=""))
    lost = [
        f"the media of {key}"
        for key, name, path in with_files.values_list("key", "media", "media_path")
        if not (name in stored if name else Path(path).is_file())
    ]
    releases = Release.objects.filter(manifest__isnull=False, withdrawn="").select_related("project")
    lost += [
        f"release {each.number} of {each.project.slug}" for each in releases if not each.files.has(MANIFEST)
    ]
    if lost:
        raise Concern(f"Not found: {listed(lost)}.")
    return "All media and releases are there."


def _workers() -> str:
    """A worker leaves no trace while it is idle, so only a job that is left waiting tells."""
    at_work = Job.objects.filter(status=JobStatus.RUNNING).exclude(pk__in=silent_jobs())
    waiting = Job.objects.filter(status=JobStatus.QUEUED, created_at__lt=timezone.now() - LONGEST_WAIT)
    stalled = (waiting | silent_jobs()).exclude(lane__in=at_work.values("lane"))
    if lanes := sorted({*stalled.values_list("lane", flat=True)}):
        raise Refused(f"Jobs are waiting for a worker; run `earmark worker --lanes {' '.join(lanes)}`.")
    return "No job is left waiting."
