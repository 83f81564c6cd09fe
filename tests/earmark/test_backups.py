import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connections

from annotation.models import Label
from corpus.models import Recording
from earmark.backups import write
from earmark.backups.format import MANIFEST, kept_models
from earmark.backups.restore import CUT_SHORT, restore_backup
from earmark.backups.write import write_backup
from earmark.demo.project import load_demo
from models_bench.models import Entry
from tests.cast import ABSTRACT, command, recording, run_jobs, silence, summary, write_bundle
from tests.served import Caller, Home, wait_for
from tests.services import new_storage
from workspace.errors import Refused
from workspace.files import stored_folder
from workspace.models import Job, Project
from workspace.progress import Progress

pytestmark = pytest.mark.django_db(transaction=True)

SQLITE = {"DATABASE_URL": ""}
TALLY = """
from annotation.models import *
print(list(Label.objects.order_by("id").values_list("id", flat=True)))
assert Label.objects.count() == Assignment.objects.filter(status="submitted").count()
assert Label.objects.count() == sum(Task.objects.values_list("labelled", flat=True))
assert Label.objects.count() == sum(Work.objects.values_list("labels", flat=True))
assert Assignment.objects.count() == sum(Task.objects.values_list("taken", flat=True))
"""


def everything():
    rows = {model: list(model._base_manager.order_by("pk").values()) for model in kept_models(apps)}
    return rows, {top: stored_folder(top).sizes() for top in ("media", "releases", "runs")}


def contents(folder):
    return {each.relative_to(folder): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def lose_everything():
    call_command("flush", interactive=False, verbosity=0)
    for top in ("media", "releases", "runs", "jobs"):
        stored_folder(top).remove()


class Meanwhile(Progress):
    """Does `work` once, in another thread, when a stage is one step in."""

    def __init__(self, stage, work):
        self.stage, self.work = stage, work

    def advance(self, stage, done, total):
        def work():
            with closing(connections["default"]):
                self.work()

        if stage == self.stage and done == min(1, total - 1):
            self.stage = None
            with ThreadPoolExecutor(1) as pool:
                pool.submit(work).result()


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def talks(team):
    team.ingest(*(recording(key, annotations=[summary("a", [1])]) for key in "abc"))
    team.upload({"a.wav": silence(1)})


def test_every_row_and_file_comes_back_as_it_was_and_no_id_is_given_twice(backup):
    load_demo()
    run_jobs()
    Entry.objects.update(merit=float("-inf"))
    gone = Project.objects.create(slug="gone").pk
    Project.objects.filter(pk=gone).delete()
    before = everything()
    assert write_backup(backup).warnings == []
    assert backup.stat().st_mode & 0o077 == 0
    lose_everything()
    restore_backup(backup)
    assert everything() == before
    assert Project.objects.create(slug="new").pk == gone + 1


def test_a_label_that_is_stored_during_a_backup_neither_waits_nor_gets_half_in(team, talks, backup):
    queue = team.queue()
    before = everything()
    write_backup(
        backup, Meanwhile("Saving tables", lambda: team.annotator.submit(team.annotator.claim(queue)))
    )
    assert Label.objects.filter(annotator="annotator").exists()
    lose_everything()
    restore_backup(backup)
    assert everything() == before


def test_what_is_erased_during_a_backup_is_not_in_it(team, talks, backup, monkeypatch):
    def erase():
        team.lead.call("post", f"recordings/{Recording.objects.get(key='a').pk}/erase/", {"reason": "Asked."})
        run_jobs()

    monkeypatch.setattr(write, "SECONDS_BETWEEN_TRIES", 0)
    if connections["default"].vendor == "sqlite":
        # The erasure waits for the backup's snapshot to end, and here the backup waits for the erasure.
        monkeypatch.setitem(connections["default"].settings_dict["OPTIONS"], "timeout", 0.1)
    team.release()
    assert list(write_backup(backup, Meanwhile("Saving tables", erase)).files) == [
        f"releases/{team.project.releases.get().pk}/manifest.json"
    ]
    lose_everything()
    restore_backup(backup)
    assert sorted(Recording.objects.values_list("key", flat=True)) == ["b", "c"]


def test_unfinished_jobs_fail_but_an_erasure_goes_on(team, talks, backup):
    team.lead.call("post", f"recordings/{Recording.objects.get(key='b').pk}/erase/", {"reason": "Asked."})
    team.lead.call("post", "projects/streams/releases/", {})
    write_backup(backup)
    lose_everything()
    restore_backup(backup)
    run_jobs()
    assert list(Job.objects.values_list("name", "status", "error")[:2]) == [
        ("release", "failed", CUT_SHORT),
        ("erase", "succeeded", ""),
    ]


def test_a_release_in_a_commands_folder_is_kept_and_a_lost_file_is_named(team, talks, backup):
    outside, lost = team.folder / "outside", Recording.objects.get(key="a").media.name
    command("release", "streams", "--out", outside)
    written = contents(outside)
    (outside / "notes.txt").write_text("Not part of it.")
    default_storage.delete(lost)
    assert write_backup(backup).warnings == [f"{lost} is missing from the storage."]
    lose_everything()
    restore_backup(backup)
    assert Project.objects.get(slug="streams").releases.get().folder == outside

    lose_everything()
    shutil.rmtree(outside)
    restore_backup(backup)
    assert (contents(team.project.releases.get().folder), outside.exists()) == (written, False)


def test_nothing_is_ever_overwritten(team, talks, backup):
    write_backup(backup)
    with pytest.raises(Refused, match="exists already"):
        write_backup(backup)
    with pytest.raises(Refused, match="has data already"):
        restore_backup(backup)
    lose_everything()
    stored_folder("releases/7").write("manifest.json", b"{}")
    with pytest.raises(Refused, match=r"such as releases/7/manifest\.json"):
        restore_backup(backup)


def test_files_go_from_a_bucket_to_a_bucket(team, bucket, talks, backup):
    team.release(media=True)
    before = everything()
    write_backup(backup)
    lose_everything()
    restore_backup(backup)
    assert everything() == before


def test_a_restore_that_fails_keeps_the_files_that_were_there(team, talks, backup):
    (media,) = write_backup(backup).files
    call_command("flush", interactive=False, verbosity=0)
    with pytest.raises(Refused, match="damaged"):
        restore_backup(rewritten(backup, "tables/corpus_clip.jsonl", lambda _: b"{"))
    assert default_storage.exists(media)


def rewritten(backup, entry, change):
    copy = backup.with_name("changed.zip")
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == entry else old.read(name))
    return copy


def test_a_damaged_or_newer_backup_is_refused_and_leaves_nothing(team, talks, backup):
    write_backup(backup)
    lose_everything()
    empty, whole = everything(), backup.read_bytes()

    def refused(path, why):
        with pytest.raises(Refused, match=why):
            restore_backup(path)
        assert everything() == empty

    def stating(**fields):
        return rewritten(backup, MANIFEST, lambda text: json.dumps(json.loads(text) | fields))

    refused(stating(format_version=2), "format that this version of Earmark does not know")
    refused(stating(migrations={"corpus": "9999_later"}), "from a newer Earmark")
    refused(stating(files={"media/../../outside": 1}), "not the name of a stored file")
    refused(stating(tables={}), "its tables are not")
    refused(rewritten(backup, "tables/annotation_label.jsonl", lambda _: b""), "should have 3")
    refused(rewritten(backup, "tables/corpus_clip.jsonl", lambda rows: rows.replace(b"[", b"[9")), "damaged")
    for damaged in (whole[:-100], whole.replace(b"\x80" * 100, b"\x81" * 100, 1), b""):
        backup.write_bytes(damaged)
        refused(backup, "damaged")


def annotate(url, token, queue, acknowledged, stop):
    with Caller(url, token) as annotator:
        while not stop.is_set() and (assignment := annotator.call("post", f"queues/{queue}/claim/")):
            label = {"extract": [assignment["utterances"][0]["index"]], "abstract": ABSTRACT}
            acknowledged.append(
                annotator.call("post", f"assignments/{assignment['id']}/submit/", label)["id"]
            )


@pytest.mark.parametrize(
    "move", ["as it is", pytest.param("to PostgreSQL and S3", marks=pytest.mark.services)]
)
def test_a_backup_taken_under_load_releases_the_same_bytes_for_the_same_labels(tmp_path, backup, move):
    old, new = ({}, SQLITE) if move == "as it is" else (SQLITE, {"STORAGE_URL": new_storage()})
    with Home(tmp_path / "old", old) as original, Home(tmp_path / "new", new) as restored:
        talks = [recording(f"talk-{n}", clips=150, per_clip=2) for n in range(10)]
        (tmp_path / "talk-0.wav").write_bytes(silence(1))
        original.run(
            "ingest", "streams", write_bundle(tmp_path / "talks.jsonl", talks), tmp_path / "talk-0.wav"
        )
        role = ("--project", "streams", "--role", "annotator")
        tokens = [original.report("user", name, *role)["token"] for name in "abc"]
        queue = original.report("queue", "streams", "--task", "summary", "--overlap", 2)["id"]
        server, acknowledged, stop = original.serve("--no-worker"), [], Event()
        with ThreadPoolExecutor(len(tokens)) as pool:
            people = [pool.submit(annotate, server.url, each, queue, acknowledged, stop) for each in tokens]
            try:
                earlier = wait_for(lambda: len(acknowledged) > 20 and set(acknowledged), "some labels")
                original.run("backup", "--out", backup)
            finally:
                stop.set()
        for person in people:
            person.result()

        restored.run("restore", backup)
        kept = json.loads(restored.run("shell", "--no-imports", "-c", TALLY))
        assert earlier < set(kept) < set(acknowledged)
        later = sorted(set(acknowledged) - set(kept))
        original.run("shell", "-c", f"{TALLY}\nLabel.objects.filter(pk__in={later}).delete()")
        for home in (original, restored):
            home.run("release", "streams", "--out", home.folder / "release", "--media")
        assert contents(restored.folder / "release") == contents(original.folder / "release")

        with Caller(restored.serve("--no-worker").url, tokens[0]) as annotator:
            assert annotator.call("post", f"queues/{queue}/claim/")
