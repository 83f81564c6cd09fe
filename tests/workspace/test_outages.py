"""A full disk, and a database that has gone. benchmarks/faults causes both on a running server."""

import errno
import sqlite3

import psycopg2
import pytest
from django.db import DatabaseError, connection

from annotation.models import Release
from annotation.releases import stored, write
from tests.cast import recording, run_jobs
from workspace.jobs.lifecycle import cancel_job
from workspace.outages import AWAY, DISK_FULL, outage_of


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


def as_django_raises(cause):
    error = DatabaseError()
    error.__cause__ = cause
    return error


def sqlite_error(script):
    with pytest.raises(sqlite3.OperationalError) as caught:
        sqlite3.connect(":memory:").executescript(script)
    return as_django_raises(caught.value)


def test_an_outage_is_told_from_a_mistake_of_ours(db):
    full = "PRAGMA max_page_count = 2; CREATE TABLE notes AS SELECT zeroblob(100000)"
    assert outage_of(sqlite_error(full)) == DISK_FULL
    assert outage_of(as_django_raises(psycopg2.DatabaseError("server closed the connection"))) == AWAY
    with pytest.raises(DatabaseError) as mistake, connection.cursor() as cursor:
        cursor.execute("SELECT * FROM nowhere")
    assert [outage_of(each) for each in (mistake.value, FileNotFoundError(), KeyError())] == [None] * 3


def test_a_submit_that_meets_a_full_disk_is_told_to_try_again(team, monkeypatch):
    team.ingest(recording("talk"))
    assignment = team.annotator.claim(team.queue())
    team.annotator.raise_request_exception = False
    with monkeypatch.context() as disk:
        disk.setattr("annotation.assignments.insert", no_space)
        assert team.annotator.submit(assignment, status=503) == {
            "detail": "The server's disk is full. Try again in a moment.",
            "code": "service_unavailable",
        }
    assert team.annotator.submit(assignment)["revision"] == 1


def test_a_release_that_meets_a_full_disk_says_so_and_leaves_nothing(team, monkeypatch, settings):
    team.ingest(recording("talk"))
    monkeypatch.setattr(write.layout, "write_manifest", no_space)
    job = team.lead.call("get", f"jobs/{team.release()['job']}/")
    assert (job["status"], job["attempt"], job["error"].startswith(DISK_FULL)) == ("failed", 1, True)
    assert not any((settings.EARMARK_HOME / "releases").iterdir())


@pytest.mark.parametrize("sequel", ["another attempt", "another release", "an erasure"])
def test_what_a_killed_release_had_written_is_removed(team, sequel):
    team.ingest(recording("talk"))
    release = stored.start_release(team.project, stored.NewRelease())
    part = release.files.path.with_name(f".{release.pk}-part")
    (part / "release").mkdir(parents=True)
    if sequel != "another attempt":
        cancel_job(release.job)
    if sequel == "another release":
        team.release()
    if sequel == "an erasure":
        team.lead.call("post", f"recordings/{team.project.recordings.get().pk}/erase/", {"reason": "Asked."})
    run_jobs()
    assert not part.exists()


def test_a_release_that_is_cancelled_as_it_finishes_is_never_shown(team, monkeypatch):
    team.ingest(recording("talk"))
    monkeypatch.setattr(stored, "remove_parts", lambda _: cancel_job(Release.objects.get().job))
    release = team.release()
    assert (release["status"], release["manifest"]) == ("cancelled", None)
