"""What each earlier version stored opens whole, and what a later one stored is refused."""

import gzip
import json
import shutil
import zipfile

import pytest

from annotation.releases import format as releases
from annotation.releases.verify import verify_release
from earmark.backups import format as backups
from models_bench import run_folder
from tests.served import REPOSITORY, Home
from tests.stored.samples import SAMPLES, migration_digests, predictions, scores
from workspace.errors import Refused
from workspace.progress import QUIET

VERSIONS = sorted(each.parent for each in SAMPLES.glob("*/expected.json"))
each_version = pytest.mark.parametrize("sample", VERSIONS, ids=lambda each: each.name)

LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("workspace", "{latest}")]
    operations = [migrations.RunSQL("UPDATE workspace_project SET name = 'Upgraded'")]
"""


def expected(sample):
    return json.loads((sample / "expected.json").read_text())


def unpacked(sample, name, folder):
    shutil.unpack_archive(sample / f"{name}.zip", folder)
    return folder


def require_its_migrations(sample):
    """CI skips nothing, so there this fails."""
    if not expected(sample)["migrations"].items() <= migration_digests().items():
        pytest.skip(
            f"a migration of {sample.name} was edited; if that is unreleased, run `make stored-formats`"
        )


def rows_of(release):
    files = sorted(release.glob("*/*.jsonl"))
    return {each.relative_to(release): list(map(json.loads, each.read_text().splitlines())) for each in files}


def within(old, new):
    """A later version may add fields and tables."""
    if isinstance(old, dict):
        return old.keys() <= new.keys() and all(within(each, new[name]) for name, each in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == (pytest.approx(new) if isinstance(new, float) else new)


def assert_whole(home, sample):
    """A backup reads every row, and a release shows that they still mean the same."""
    tables = home.report("backup", "--out", home.folder / "again.zip")["tables"]
    rows = expected(sample)["rows"]
    assert {name: min(tables[name]["rows"], count) for name, count in rows.items()} == rows
    home.run("release", "demo", "--media", "--out", home.folder / "new")
    old = rows_of(unpacked(sample, "release", home.folder / "old"))
    assert any(old.values())
    assert within(old, rows_of(home.folder / "new"))


def test_each_current_format_has_a_sample():
    def versions(archive, entry):
        for sample in VERSIONS:
            with zipfile.ZipFile(sample / f"{archive}.zip") as file:
                yield json.loads(file.read(entry))["format_version"]

    assert releases.FORMAT_VERSION in versions("release", releases.MANIFEST)
    assert run_folder.FORMAT_VERSION in versions("run", f"run/{run_folder.RECORD}")
    assert backups.FORMAT_VERSION in versions("backup", backups.MANIFEST)
    assert migration_digests().keys() in [expected(each)["migrations"].keys() for each in VERSIONS]


@each_version
def test_a_database_opens_whole(sample, tmp_path):
    require_its_migrations(sample)
    with Home(tmp_path, {"DATABASE_URL": ""}) as home:
        home.data.mkdir()
        (home.data / "earmark.sqlite3").write_bytes(
            gzip.decompress((sample / "database.sqlite3.gz").read_bytes())
        )
        # The database only names its media files, which lay beside it.
        (unpacked(sample, "backup", tmp_path / "backup") / "files/media").rename(home.data / "media")
        assert_whole(home, sample)


@each_version
def test_a_backup_restores_whole(sample, tmp_path):
    require_its_migrations(sample)
    with Home(tmp_path) as home:
        files = home.report("restore", sample / "backup.zip")["files"]
        assert {name.partition("/")[0] for name in files} >= {"media", "releases", "runs"}
        assert {name: (home.data / name).stat().st_size for name in files} == files
        assert_whole(home, sample)


@each_version
def test_a_release_verifies_and_scores_as_it_did(sample, tmp_path):
    release = unpacked(sample, "release", tmp_path / "release")
    assert verify_release(release, QUIET).intact
    with Home(tmp_path) as home:
        assert within(expected(sample)["scores"], scores(home, release))


@each_version
def test_a_run_predicts_as_it_did(sample, tmp_path):
    pytest.importorskip("torch", reason="a run needs the models extra")
    run = unpacked(sample, "run", tmp_path) / "run"
    assert len(run_folder.read_curve(run)) == run_folder.read_run(run).steps
    with Home(tmp_path) as home:
        assert predictions(home) == expected(sample)["predictions"]


@pytest.mark.parametrize(
    ("archive", "file", "read"),
    [("release", releases.MANIFEST, releases.read_manifest), ("run", "run/run.json", run_folder.read_run)],
)
def test_a_newer_release_or_run_is_refused(tmp_path, archive, file, read):
    path = unpacked(VERSIONS[0], archive, tmp_path) / file
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 1000}))
    with pytest.raises(Refused, match="format that this version of Earmark does not know"):
        read(path.parent)


def test_a_later_version_migrates_a_backup_and_this_one_then_refuses_its_database(tmp_path):
    with (
        Home(tmp_path / "now") as now,
        Home(tmp_path / "later", MIGRATION_MODULES={"workspace": "steps"}) as later,
    ):
        steps = shutil.copytree(REPOSITORY / "workspace/migrations", later.folder / "steps")
        (steps / "9999_later.py").write_text(LATER_MIGRATION.format(latest=max(steps.glob("0*.py")).stem))
        now.run("user", "lead", "--project", "streams", "--role", "lead")
        now.run("backup", "--out", tmp_path / "now.zip")
        later.run("migrate")
        later.run("restore", tmp_path / "now.zip")
        assert later.run("shell", "-v0", "-c", "print(Project.objects.get().name)") == "Upgraded\n"

        (steps / "9999_later.py").unlink()
        assert later.refusal("select", "streams").startswith(
            "A newer version of Earmark has used this database."
        )
