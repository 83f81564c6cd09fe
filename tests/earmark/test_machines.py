"""Two web servers and two workers, each in its own data folder, that share only the three services."""

import io
import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from benchmarks.services import free_ports, redis
from tests.cast import recording, silence, summary
from tests.served import Caller, Home, cache_tiny_encoder, wait_for
from tests.services import new_database, new_storage

pytestmark = pytest.mark.services


class Machines:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.shared = {
            "DATABASE_URL": stack.enter_context(new_database()),
            "BROKER_URL": os.environ["TEST_BROKER_URL"],
            "STORAGE_URL": new_storage(),
        }
        self.homes = [self.add("first"), self.add("second")]
        # They start at once, so both find the database empty.
        self.servers = [home.serve("--no-worker") for home in self.homes]
        self.add("worker").start("worker", "--no-training")
        token = self.homes[0].report("user", "lead", "--project", "streams", "--role", "lead")["token"]
        self.first, self.second = (stack.enter_context(Caller(each.url, token)) for each in self.servers)

        talks = [recording(key, annotations=[summary("a", [1, 2])]) for key in "abc"]
        files = [
            ("files", ("talks.jsonl", "\n".join(map(json.dumps, talks)))),
            ("files", ("a.wav", silence(2))),
        ]
        upload = self.first.call("post", "projects/streams/uploads/", files=files)
        self.succeed(upload["id"])
        self.preview = self.second.call("get", f"uploads/{upload['id']}/")
        self.succeed(self.second.call("post", f"uploads/{upload['id']}/ingest/")["id"])
        self.release = self.first.call("post", "projects/streams/releases/", {"media": True})
        self.succeed(self.release["job"])

    def add(self, name, **variables):
        quick = {"JOB_STALE_SECONDS": 3, "JOB_HEARTBEAT_SECONDS": 0.2}
        return self._stack.enter_context(Home(self.folder / name, self.shared | variables, **quick))

    def succeed(self, job_id):
        job = self.second.ended(job_id)
        assert job["status"] == "succeeded", job["error"]
        return job


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    with ExitStack() as stack:
        yield Machines(tmp_path_factory.mktemp("machines"), stack)


def test_what_one_machine_was_given_or_made_every_other_serves(machines):
    first, second, release = machines.first, machines.second, machines.release["id"]
    assert [each["report"]["file"] for each in machines.preview["files"]] == ["talks.jsonl", "a.wav"]
    (heard,) = first.call("get", "projects/streams/recordings/?has_media=true")["results"]
    assert second.get(f"{second.url}/api/v1/recordings/{heard['id']}/media/").content == silence(2)
    archive = zipfile.ZipFile(
        io.BytesIO(second.get(f"{second.url}/api/v1/releases/{release}/download/").content)
    )
    manifest = first.call("get", f"releases/{release}/")["manifest"]
    assert (archive.testzip(), len(archive.namelist())) == (None, len(manifest["files"]) + 1)
    assert machines.succeed(first.call("post", f"releases/{release}/verify/")["id"])["result"]["intact"]
    for kept in ("*.sqlite3", "media", "releases", "jobs"):
        assert not list(machines.folder.glob(f"*/data/{kept}"))


def test_a_browser_that_signed_in_at_one_machine_is_known_to_the_other(machines):
    machines.first.call("put", "password/", {"password": "a long and unusual phrase"})
    with Caller(machines.first.url) as browser:
        browser.get(f"{browser.url}/sign-in/")
        form = {"username": "lead", "password": "a long and unusual phrase"}
        browser.post(f"{browser.url}/sign-in/", form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert browser.get(f"{machines.second.url}/api/v1/projects/").status_code == 200


def test_servers_go_on_after_the_database_has_dropped_their_connections(machines):
    import psycopg2

    def read(_):
        with Caller(machines.first.url) as caller:
            return caller.call("get", "projects/", headers=machines.first.headers)["count"]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(read, range(40))) == {1}
        with closing(psycopg2.connect(machines.shared["DATABASE_URL"])) as database:
            database.cursor().execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND application_name = 'earmark'"
            )
        assert set(pool.map(read, range(40))) == {1}
    machines.succeed(machines.first.call("post", f"releases/{machines.release['id']}/verify/")["id"])


def test_only_a_training_worker_trains_and_another_resumes_from_the_bucket_when_it_is_lost(machines):
    pytest.importorskip("torch", reason="training needs the models extra")
    lead, release = machines.first, machines.release["id"]
    lost, spare = machines.add("gpu"), machines.add("spare-gpu")
    tiny, _ = cache_tiny_encoder(lost.folder), cache_tiny_encoder(spare.folder)
    endless = tiny | {"steps": 1_000_000}
    run = lead.call("post", f"releases/{release}/runs/", {"model": "vqvae", "settings": endless})
    machines.succeed(lead.call("post", f"releases/{release}/verify/")["id"])
    assert lead.call("get", f"jobs/{run['job']}/")["status"] == "queued"

    def curve():
        return [
            point["step"] for point in machines.second.call("get", f"runs/{run['id']}/training/")["curve"]
        ]

    worker = lost.start("worker", "--lanes", "training")
    seen = len(wait_for(lambda: len(steps := curve()) > tiny["checkpoint_every"] and steps, "a checkpoint"))
    wait_for(lambda: len(curve()) > seen, "that checkpoint to be stored")
    worker.process.kill()
    spare.start("worker", "--lanes", "training")
    wait_for(lambda: "Resuming after step" in lead.call("get", f"jobs/{run['job']}/")["log"], "it to resume")
    reached = len(curve())
    steps = wait_for(lambda: len(steps := curve()) > reached and steps, "more steps")
    assert steps == list(range(1, len(steps) + 1))
    lead.call("post", f"jobs/{run['job']}/cancel/")
    job = lead.ended(run["job"])
    assert (job["status"], job["attempt"]) == ("cancelled", 2)


def test_redis_wakes_a_worker_and_jobs_still_run_while_it_is_gone(tmp_path):
    from redis import Redis

    (port,) = free_ports(1)
    with Home(tmp_path, {"BROKER_URL": f"redis://127.0.0.1:{port}/1"}) as home:
        token = home.report("user", "lead", "--project", "streams", "--role", "lead")["token"]
        with Caller(home.serve("--no-worker").url, token) as lead:

            def ingest(key):
                upload = {"files": (f"{key}.jsonl", json.dumps(recording(key)))}
                return lead.call("post", "projects/streams/ingest/", files=upload)["id"]

            with redis(tmp_path, port) as url, Redis.from_url(f"{url}/1") as broker:
                job = ingest("before")
                assert broker.llen("earmark.data") == 1
                home.start("worker", "--lanes", "data")
                assert lead.ended(job)["status"] == "succeeded"
                wait_for(lambda: not broker.llen("earmark.data"), "the worker to take the message")
            assert lead.ended(ingest("meanwhile"))["status"] == "succeeded"
            with redis(tmp_path, port) as url, Redis.from_url(f"{url}/1") as broker:
                assert lead.ended(ingest("after"))["status"] == "succeeded"
                wait_for(lambda: not broker.llen("earmark.data"), "the worker to listen again")
