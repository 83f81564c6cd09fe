"""Writes this version's sample of each stored format: `make stored-formats`.

They hold the demo project with a second of silence for its media, and a run on a tiny encoder.
"""

import gzip
import json
import os
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import django

from tests.stored.samples import SAMPLES, migration_digests, predictions, scores


def write(out, scratch):
    from django.db import connection

    from annotation.ingest import Source, ingest
    from annotation.models import Release
    from earmark.backups.write import write_backup
    from earmark.demo.project import SLUG, load_demo
    from models_bench.runs import NewRun, start_run
    from tests.cast import run_jobs, silence
    from tests.served import Home, cache_tiny_encoder
    from workspace.home import prepare_database
    from workspace.models import Job, JobStatus, Project

    prepare_database()
    load_demo()
    project, sound = Project.objects.get(slug=SLUG), scratch / "dawn-chorus.wav"
    project.recordings.update(media="", media_name="", media_kind="")
    sound.write_bytes(silence(1))
    ingest(project, [Source(sound, sound.name)])
    run_jobs()
    release = Release.objects.get()
    run = start_run(release, NewRun("vqvae", settings=cache_tiny_encoder(scratch / "run")))
    run_jobs()
    assert not Job.objects.exclude(status=JobStatus.SUCCEEDED).exists()

    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    manifest = write_backup(out / "backup.zip")
    connection.cursor().execute("VACUUM INTO %s", [str(scratch / "database")])
    (out / "database.sqlite3.gz").write_bytes(gzip.compress((scratch / "database").read_bytes()))
    shutil.make_archive(out / "release", "zip", release.folder)
    shutil.copytree(run.folder, scratch / "run" / "run")
    shutil.make_archive(out / "run", "zip", scratch / "run")
    with Home(scratch / "run") as home:
        expected = {
            "migrations": migration_digests(),
            "rows": {name: table.rows for name, table in manifest.tables.items()},
            "scores": scores(home, release.folder),
            "predictions": predictions(home),
        }
    (out / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("TEST_DATABASE_URL", None)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="tests.settings", HF_HUB_CACHE=f"{folder}/run/hub", HF_HUB_OFFLINE="1"
        )
        django.setup()
        write(SAMPLES / version("earmark"), Path(folder))
        print(f"Wrote {SAMPLES / version('earmark')}.")
