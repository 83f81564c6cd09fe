"""Stored folders, on the disk and in a bucket, and what is kept in them."""

import io
import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from annotation.ingest import Source, ingest
from annotation.models import Release
from corpus.streaming import LARGEST_PIECE
from earmark.settings import storage_at
from tests.annotation.ingest.folders import send, vtt
from tests.cast import command, recording, run_jobs, silence, summary
from tests.services import new_storage
from workspace.files import drop_copies, drop_dead_copies, stored_folder


@pytest.fixture(params=["disk", pytest.param("bucket", marks=pytest.mark.services)])
def folder(request):
    if request.param == "bucket":
        request.getfixturevalue("bucket")
    yield stored_folder("things/1")
    drop_copies()


def test_files_are_written_read_listed_and_removed_without_touching_a_namesake(folder, tmp_path):
    neighbour = stored_folder("things/10")
    neighbour.write("a", b"theirs")
    (tmp_path / "upload").write_bytes(b"12345")
    folder.write("a", b"old")
    folder.write("a", b"new")
    folder.write("empty", b"")
    folder.take("inner/é +%.b", tmp_path / "upload")
    assert folder.sizes() == {"a": 3, "empty": 0, "inner/é +%.b": 5}
    assert (folder.read("a"), folder.read("empty"), folder.has("inner")) == (b"new", b"", False)
    folder.delete("a")
    folder.delete("a")
    for reading in (folder.read, folder.open):
        with pytest.raises(FileNotFoundError):
            reading("a")
    folder.remove()
    assert (folder.sizes(), neighbour.sizes()) == ({}, {"a": 6})


def test_an_open_file_reads_and_seeks_like_any_other(folder):
    random = Random(0)
    content = random.randbytes(5_000_000)
    folder.write("sound", content)
    with folder.open("sound") as file, io.BytesIO(content) as plain:
        for _ in range(12):
            place, length = random.randrange(5_100_000), random.choice([0, 1, 9000, 3_000_000, -1])
            assert (file.seek(place), file.read(length)) == (plain.seek(place), plain.read(length))
        assert file.seek(-3, os.SEEK_END) == len(content) - 3


def test_what_is_changed_in_a_fetched_folder_and_published_is_what_the_next_fetch_gets(folder):
    for name in ("kept", "changed", "dropped"):
        folder.write(name, b"old")
    path = folder.fetch()
    (path / "changed").write_bytes(b"new")
    (path / "dropped").unlink()
    (path / "added").write_bytes(b"new")
    assert (folder.fetch() / "changed").read_bytes() == b"new"
    folder.publish()
    drop_copies()
    fetched = {each.name: each.read_bytes() for each in stored_folder("things/1").fetch().iterdir()}
    assert fetched == {"kept": b"old", "changed": b"new", "added": b"new"}


def test_a_listing_goes_past_a_thousand_files(bucket):
    folder, names = stored_folder("many"), [str(number) for number in range(1005)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: folder.write(name, b"x"), names))
    assert folder.sizes() == dict.fromkeys(names, 1)


def test_only_a_dead_processs_copies_are_swept_away(settings):
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as dead:
        pass
    copies = settings.EARMARK_HOME / "copies"
    for process in (dead.pid, os.getpid()):
        (copies / f"{process}-1").mkdir(parents=True)
    drop_dead_copies()
    assert [each.name for each in copies.iterdir()] == [f"{os.getpid()}-1"]


@pytest.mark.services
def test_a_bucket_that_is_missing_is_not_taken_for_an_empty_one(settings):
    missing = new_storage().replace("/tests/", "/missing/")
    settings.STORAGES = settings.STORAGES | {"default": storage_at(missing)}
    with pytest.raises(OSError, match="The storage answered NoSuchBucket"):
        stored_folder("things").sizes()


def test_media_in_a_bucket_plays_from_earmarks_own_address_and_only_for_members(team, bucket):
    sound = silence(600)
    team.ingest(recording("talk"))
    team.upload({"talk.wav": sound})
    link = team.annotator.claim(team.queue())["media"]["url"]
    assert link.startswith("/api/v1/recordings/")
    piece = team.annotator.get(link, headers={"Range": "bytes=1000-"})
    assert (piece.status_code, piece.content) == (206, sound[1000 : 1000 + LARGEST_PIECE])
    assert b"".join(team.annotator.get(link).streaming_content) == sound
    assert [each.get(link).status_code for each in (team.colleague, team.outsider)] == [404, 404]


def test_media_cannot_stay_in_place_where_other_machines_must_play_it(team, bucket):
    team.ingest(recording("talk"))
    (team.folder / "talk.wav").write_bytes(silence(1))
    report = ingest(team.project, [Source(team.folder / "talk.wav", "talk.wav", keeping="in place")])
    assert "other machines could not read it in place" in report.files[0].error


def test_an_upload_waits_in_the_bucket_and_leaves_nothing_once_ingested(team, bucket, settings):
    path = f"uploads/{send(team, {'talk.vtt': vtt('Hello there.')}, 'uploads')['id']}/"
    assert team.lead.call("get", path)["files"][0]["utterances"][0]["text"] == "Hello there."
    team.lead.call("post", f"{path}ingest/", status=202)
    run_jobs()
    assert (team.project.recordings.get().key, stored_folder("jobs").sizes()) == ("talk", {})
    assert not list(settings.EARMARK_HOME.glob("copies/*"))


def test_releases_in_a_bucket_download_whole_and_are_withdrawn_everywhere(team, bucket):
    team.ingest(*(recording(key, annotations=[summary("a", [1])]) for key in "abc"))
    team.upload({"a.wav": silence(1)})
    team.release(media=True)
    outside = team.folder / "outside"
    command("release", "streams", "--out", outside, "--media")
    written = {str(each.relative_to(outside)): each.read_bytes() for each in outside.rglob("*.*")}
    for release in Release.objects.all():
        download = team.researcher.get(f"/api/v1/releases/{release.pk}/download/")
        archive = zipfile.ZipFile(io.BytesIO(b"".join(download.streaming_content)))
        assert {name.partition("/")[2]: archive.read(name) for name in archive.namelist()} == written

    team.lead.call(
        "post", f"recordings/{team.project.recordings.get(key='a').pk}/erase/", {"reason": "Asked."}
    )
    run_jobs()
    assert stored_folder("media").sizes() == {}
    assert [each.name for each in outside.rglob("*.*")] == ["manifest.json"]
    for release in Release.objects.all():
        assert list(release.files.sizes()) == ["manifest.json"]
        assert json.loads(release.files.read("manifest.json"))["withdrawn"] == "Asked."
