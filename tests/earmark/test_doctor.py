from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.utils import timezone

from benchmarks.services import LOOPBACK, free_ports
from earmark.doctor import examine
from tests.cast import command, recording, silence
from tests.served import Home
from workspace.models import Job


def troubles():
    return {each.part: each.detail for each in examine() if each.state != "ok"}


def test_it_finds_lost_media_and_a_lane_with_no_worker(team):
    team.ingest(recording("talk"))
    team.upload({"talk.wav": silence(1)})
    assert {each["state"] for each in command("doctor")} == {"ok"}

    default_storage.delete(team.project.recordings.get().media.name)
    job = {"project": team.project, "name": "train", "lane": "training"}
    Job.objects.create(**job, created_at=timezone.now() - timedelta(hours=1))
    assert troubles() == {
        "files": "Not found: the media of talk.",
        "workers": "Jobs are waiting for a worker; run `earmark worker --lanes training`.",
    }
    with pytest.raises(CommandError, match="failed: workers"):
        command("doctor")
    Job.objects.create(**job, status="running", heartbeat_at=timezone.now() + timedelta(hours=1))
    assert list(troubles()) == ["files"]


def test_a_damaged_database_is_reported_and_other_commands_say_so_in_a_sentence(tmp_path):
    with Home(tmp_path, {"DATABASE_URL": ""}) as home:
        home.data.mkdir(mode=0o700)
        (home.data / "earmark.sqlite3").write_bytes(b"Not a database. " * 100)
        assert home.refusal("doctor") == "These checks failed: database."
        assert home.refusal("select", "streams") == "The database cannot be opened: file is not a database."


@pytest.mark.services
def test_it_names_each_service_that_is_down(tmp_path):
    closed = f"ann:private-password@{LOOPBACK}:{free_ports(1)[0]}"
    urls = {"DATABASE_URL": "postgresql", "BROKER_URL": "redis", "STORAGE_URL": "http"}
    with Home(tmp_path, {name: f"{scheme}://{closed}/1" for name, scheme in urls.items()}) as home:
        assert home.refusal("doctor") == "These checks failed: database, broker and storage."
