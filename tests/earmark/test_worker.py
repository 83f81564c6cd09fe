"""Jobs under a real server and worker, which are stopped and killed."""

import json

import psutil
import pytest

from tests.cast import recording, summary, write_bundle
from tests.served import Caller, Home, cache_tiny_encoder, living, wait_for

pytest.importorskip("torch", reason="training needs the models extra")

STEPS = 100
LOSE_A_MESSAGE = """
from workspace.models import Job
print(Job.objects.create(project_id=1, name="score", lane="scoring", arguments={"release": 1}).pk)
"""


class Site:
    """A server with one release, and its lead."""

    def __init__(self, home):
        talks = [recording(key, annotations=[summary("a", [1, 2])]) for key in "abc"]
        home.run("ingest", "streams", write_bundle(home.folder / "talks.jsonl", talks))
        self.home, self.server = home, home.serve()
        self.tiny = cache_tiny_encoder(home.folder)
        token = home.report("user", "lead", "--project", "streams", "--role", "lead")["token"]
        self.lead = Caller(self.server.url, token)
        self.lead.ended(self.lead.call("post", "projects/streams/releases/", {})["job"])

    def train_past_a_checkpoint(self, steps):
        settings = self.tiny | {"steps": steps}
        run = self.lead.call("post", "releases/1/runs/", {"model": "vqvae", "settings": settings})
        wait_for(lambda: len(self.curve(run)) > settings["checkpoint_every"], "a checkpoint")
        return run

    def curve(self, run):
        return [point["step"] for point in self.lead.call("get", f"runs/{run['id']}/training/")["curve"]]

    def with_torch(self):
        return [each for each in living([self.server.process, *self.server.descendants()]) if has_torch(each)]


def has_torch(process):
    try:
        return any("libtorch" in region.path for region in process.memory_maps())
    except psutil.NoSuchProcess:
        return False


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Home(tmp_path_factory.mktemp("site"), JOB_STALE_SECONDS=3, JOB_HEARTBEAT_SECONDS=0.2) as home:
        site = Site(home)
        with site.lead:
            yield site


def test_a_job_whose_message_was_lost_is_run_all_the_same(site):
    job_id = int(site.home.run("shell", "--no-imports", "-c", LOSE_A_MESSAGE))
    assert site.lead.ended(job_id)["status"] == "succeeded"


def test_training_holds_up_no_short_job_alone_has_torch_and_ends_when_cancelled(site):
    run = site.train_past_a_checkpoint(steps=10**6)
    upload = {"files": ("late.jsonl", json.dumps(recording("late")))}
    ingest = site.lead.call("post", "projects/streams/ingest/", files=upload)
    assert site.lead.ended(ingest["id"])["status"] == "succeeded"

    site.lead.call("put", "password/", {"password": "a long and unusual phrase"})
    site.lead.get(f"{site.lead.url}/sign-in/")
    form = {"username": "lead", "password": "a long and unusual phrase"}
    site.lead.post(
        f"{site.lead.url}/sign-in/", form | {"csrfmiddlewaretoken": site.lead.cookies["csrftoken"]}
    )
    for page in ("agreement/", "models/", f"runs/{run['id']}/"):
        assert (
            site.lead.get(f"{site.lead.url}/projects/streams/{page}", allow_redirects=False).status_code
            == 200
        )
    (trainer,) = site.with_torch()
    assert trainer in site.server.worker().children(recursive=True)

    site.lead.call("post", f"jobs/{run['job']}/cancel/")
    wait_for(lambda: not living([trainer]), "the training process to end")
    assert site.lead.ended(run["job"])["status"] == "cancelled"


def test_training_resumes_from_its_checkpoint_and_ends_once_after_the_worker_is_killed(site):
    run = site.train_past_a_checkpoint(STEPS)
    worker = site.server.worker()
    orphans = worker.children(recursive=True)
    worker.kill()
    wait_for(lambda: not living(orphans), "the worker's processes to end with it")

    job = site.lead.ended(run["job"])
    assert (job["status"], job["attempt"], job["log"].count("Resuming after step")) == ("succeeded", 2, 1)
    assert site.curve(run) == list(range(1, STEPS + 1))
    jobs = site.lead.call("get", "projects/streams/jobs/?name=score")["results"]
    (scoring,) = [each for each in jobs if f"run {run['id']} " in each["title"]]
    assert site.lead.ended(scoring["id"])["status"] == "succeeded"
    entries = site.lead.call("get", "releases/1/leaderboard/")
    assert [each["key"] for each in entries if each["origin"] == "run"] == [str(run["id"])]


def test_the_worker_starts_a_round_of_retraining_and_moves_it_on_by_itself(site):
    new = {"model": "vqvae", "settings": site.tiny | {"steps": 10**6}, "every_labels": 3}
    rule = site.lead.call("post", "projects/streams/retraining/", new)

    def round_with(field):
        rounds = site.lead.call("get", f"retraining/{rule['id']}/rounds/")["results"]
        return next((each for each in rounds if each[field]), None)

    training = wait_for(lambda: round_with("run"), "a round to reach its training")
    assert (training["reason"], training["outcome"]) == ("3 new labels", "")
    site.lead.call("post", f"jobs/{training['job']}/cancel/")
    assert wait_for(lambda: round_with("outcome"), "the round to end")["explanation"] == "It was cancelled."


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_server_leaves_no_process_behind(tmp_path, ending):
    with Home(tmp_path) as home:
        server = home.serve()
        with Caller(server.url) as stranger:
            assert stranger.get(stranger.url).url == f"{stranger.url}/sign-in/?next=/"
        wait_for(server.worker().children, "the worker to start")
        family = server.descendants()
        getattr(server.process, ending)()
        wait_for(lambda: not living(family), "the server's processes to end")
