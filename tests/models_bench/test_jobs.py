"""Training and scoring through the API. Killed workers are in tests/earmark/test_worker.py."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import recording, run_jobs, summary
from tests.served import cache_tiny_encoder
from workspace.models import Job

BASELINES = {"random", "lead", "longest", "textrank", "oracle"}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    pytest.importorskip("torch", reason="training needs the models extra")
    folder = tmp_path_factory.mktemp("encoder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder / "hub"))
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        yield {"model": "vqvae", "settings": cache_tiny_encoder(folder)}


def talk(key, split):
    return recording(key, split=split, annotations=[summary("a", [0, 1, 7, 8, 9])])


@pytest.fixture
def release(team):
    team.ingest(talk("a", "train"), talk("b", "validation"), talk("c", "test"))
    return f"releases/{team.release()['id']}/"


def f1_by_name(team, release):
    entries = team.researcher.call("get", f"{release}leaderboard/")
    return {each["name"]: each["scores"]["at"]["5"]["f1"]["value"] for each in entries}


def ended(team, job_id):
    run_jobs()
    return team.researcher.call("get", f"jobs/{job_id}/")


def upload(team, release, text):
    body = {"file": SimpleUploadedFile("mine.jsonl", text.encode())}
    return ended(
        team, team.researcher.call("post", f"{release}predictions/", body, 202, format="multipart")["id"]
    )


def test_a_new_release_has_the_baselines_on_its_leaderboard_best_first(team, release):
    f1 = f1_by_name(team, release)
    assert f1.keys() >= BASELINES
    assert list(f1.values()) == sorted(f1.values(), reverse=True)
    assert (f1["oracle"], f1["lead"]) == pytest.approx((1, 0.4))


def test_uploaded_predictions_join_the_leaderboard(team, release):
    upload(team, release, json.dumps({"recording": "c", "clip": 0, "extract": [0, 1, 7, 8, 2]}))
    assert f1_by_name(team, release)["mine.jsonl"] == pytest.approx(0.8)


def test_bad_predictions_are_refused_under_their_own_name(team, release, settings):
    job = upload(team, release, "not JSON")
    assert (job["status"], "mine.jsonl" in job["error"]) == ("failed", True)
    assert str(settings.EARMARK_HOME) not in job["error"]
    assert "mine.jsonl" not in f1_by_name(team, release)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"model": "lead"}, "lead"),
        ({"model": "vqvae", "settings": {"encoder": "/tmp"}}, "only `earmark train` takes a folder"),
        ({"model": "vqvae", "settings": {"unlabelled": "/tmp"}}, "only `earmark train` takes a folder"),
        ({"model": "vqvae", "preset": "huge"}, "huge"),
        ({"model": "vqvae", "settings": {"step": 5}}, "step"),
        ({"model": "vqvae", "settings": {"steps": "many"}}, "steps"),
    ],
)
def test_a_bad_run_is_refused_before_it_becomes_a_job(team, release, tiny, body, cause):
    assert cause in team.researcher.call("post", f"{release}runs/", body, 400)["detail"]
    assert not Job.objects.filter(name="train").exists()


def test_a_cancelled_run_is_resumed_and_scored_once_even_if_its_job_runs_twice(team, release, tiny):
    run = team.researcher.call("post", f"{release}runs/", tiny, 202)
    team.researcher.call("post", f"runs/{run['id']}/resume/", status=409)
    team.researcher.call("post", f"jobs/{run['job']}/cancel/")
    team.researcher.call("post", f"{release}leaderboard/", {"run": run["id"]}, 409)
    resumed = team.researcher.call("post", f"runs/{run['id']}/resume/", status=202)
    run_jobs()
    Job.objects.filter(pk=resumed["job"]).update(status="queued")
    assert ended(team, resumed["job"])["status"] == "succeeded"
    assert (
        len(team.researcher.call("get", f"runs/{run['id']}/training/")["curve"]) == tiny["settings"]["steps"]
    )
    entries = team.researcher.call("get", f"{release}leaderboard/")
    assert [each["name"] for each in entries if each["origin"] == "run"] == [f"vqvae run {run['id']}"]
    assert team.researcher.open(f"/projects/streams/jobs/{run['job']}/").status_code == 200


def test_a_run_is_not_scored_on_a_recording_that_it_was_trained_on(team, release, tiny):
    run = team.researcher.call("post", f"{release}runs/", tiny, 202)
    team.researcher.call("post", "projects/streams/split-plan/", {}, 201)
    team.ingest(talk("a", "test"), talk("c", "train"))
    later = f"releases/{team.release()['id']}/"
    job = ended(team, team.researcher.call("post", f"{later}leaderboard/", {"run": run["id"]}, 202)["id"])
    assert (job["status"], "trained on" in job["error"]) == ("failed", True)
    assert f"vqvae run {run['id']}" in f1_by_name(team, release).keys() - f1_by_name(team, later).keys()
