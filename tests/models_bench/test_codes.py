"""The code explorer and sweeps, through the API and their pages."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from models_bench.codes import sweeps
from models_bench.models import Run
from tests.cast import recording, run_jobs, summary
from tests.models_bench.test_jobs import tiny  # noqa: F401
from workspace.models import Job

MARKUP = "<img src=x onerror=alert(1)>"


def talk(key, split, clips=1):
    made = recording(key, clips, split=split, title=f"Talk {key}", annotations=[summary("a", [0, 1, 7])])
    made["utterances"][2]["text"] = f"The password of {key} is {MARKUP} swordfish."
    made["utterances"][3]["text"] = "Right."
    return made


def trained(team, body, *talks):
    team.ingest(*talks)
    run = team.researcher.call("post", f"releases/{team.release()['id']}/runs/", body, 202)
    run_jobs()
    return run["id"]


@pytest.fixture
def quick(tiny):  # noqa: F811
    return tiny | {"settings": tiny["settings"] | {"steps": 3}}


@pytest.fixture
def run(team, quick):
    return trained(
        team,
        quick,
        talk("a", "train", 2),
        talk("b", "validation"),
        talk("c", "validation"),
        talk("d", "test"),
    )


def erase(team, key):
    team.lead.call(
        "post", f"recordings/{team.project.recordings.get(key=key).pk}/erase/", {"reason": "Asked."}
    )
    run_jobs()


def sweep(team, run, **body):
    started = team.researcher.call("post", f"runs/{run}/sweeps/", body, 202)
    run_jobs()
    return team.researcher.call("get", f"sweeps/{started['id']}/")


def test_a_run_shows_its_codes_on_validation_clips(team, run):
    codes = team.researcher.call("get", f"runs/{run}/codes/")
    # Each of the 19 training utterances has 32 positions.
    assert (len(codes["usage"]), sum(codes["usage"]), codes["warning"]) == (64, 19 * 32, None)
    assert [clip["title"] for clip in codes["clips"]] == ["Talk b", "Talk c"]
    clip = team.researcher.call("get", f"runs/{run}/codes/clips/{codes['clips'][0]['id']}/")
    said = clip["utterances"]
    assert [each["text"] for each in said] == [each["text"] for each in talk("b", "")["utterances"]]
    assert [each["index"] for each in said if each["in_reference"]] == [0, 1, 7]
    assert [each["index"] for each in said if each["score"] is None] == [3]
    best = sorted(said, key=lambda each: -(each["score"] or 0))[:5]
    assert {each["index"] for each in said if each["picked"]} == {each["index"] for each in best}
    assert [code["counted"] for code in clip["codes"][:3]] == [False, False, True]
    page = team.researcher.open(f"/projects/streams/runs/{run}/codes/").text
    assert ("password of b" in page, MARKUP in page) == (True, False)
    team.researcher.call("get", f"runs/{run}/codes/clips/99/", status=404)


def test_an_erased_recording_leaves_the_explorer_and_was_never_in_the_run(team, run):
    erased = team.researcher.call("get", f"runs/{run}/codes/")["clips"][0]["id"]
    erase(team, "b")
    assert [clip["title"] for clip in team.researcher.call("get", f"runs/{run}/codes/")["clips"]] == [
        "Talk c"
    ]
    team.researcher.call("get", f"runs/{run}/codes/clips/{erased}/", status=404)
    page = team.researcher.open(f"/projects/streams/runs/{run}/codes/").text
    assert ("password of b" in page, "password of c" in page) == (False, True)
    files = Run.objects.get().files
    assert not any(b"swordfish" in files.read(name) for name in files.sizes())
    assert "withdrawn" in team.researcher.call("post", f"runs/{run}/sweeps/", {}, 409)["detail"]

    # Neither another transcript under its id nor its own words cut differently can take its place.
    erase(team, "c")
    recut = talk("c", "validation")
    recut["utterances"][3]["text"] += " " + recut["utterances"].pop(4)["text"]
    team.ingest(recording("b"), recut)
    [clip] = team.researcher.call("get", f"runs/{run}/codes/")["clips"]
    team.researcher.call("get", f"runs/{run}/codes/clips/{clip['id']}/", status=409)
    assert "This recording has changed" in team.researcher.open(f"/projects/streams/runs/{run}/codes/").text


def test_without_validation_labels_it_explores_training_clips_and_cannot_sweep(team, quick):
    collapsing = {"codebook_start": "normal", "restart_after": None, "filters": 100, "codes": 1024}
    run = trained(team, quick | {"settings": quick["settings"] | collapsing}, talk("a", "train"))
    codes = team.researcher.call("get", f"runs/{run}/codes/")
    assert [clip["title"] for clip in codes["clips"]] == ["Talk a"]
    assert codes["warning"] in team.researcher.open(f"/projects/streams/runs/{run}/codes/").text
    assert "no labelled clip" in team.researcher.call("post", f"runs/{run}/sweeps/", {}, 409)["detail"]


def test_a_sweep_trains_only_other_sizes_and_its_trials_can_be_repeated(team, run, quick):
    done = sweep(team, run, codes=[8, 64, 8], prominent=[4, 20])
    trials = {
        (each["codes"], each["filters"], each["prominent"]): each["f1"]["value"] for each in done["trials"]
    }
    assert (done["status"], set(trials)) == ("succeeded", {(8, 8, 4), (8, 8, 8), (64, 8, 4), (64, 8, 20)})
    assert list(trials.values()) == sorted(trials.values(), reverse=True)
    job = Job.objects.get(pk=done["id"])
    assert ("K 8, D 8: Loading" in job.log, "K 64" in job.log, job.files.sizes()) == (True, False, {})
    assert team.project.entries.filter(origin="run").count() == 1
    assert team.researcher.call("get", f"runs/{run}/sweeps/")["results"] == [done]

    body = quick | {"settings": quick["settings"] | {"codes": 8, "prominent": 4}}
    again = team.researcher.call("post", f"releases/{Run.objects.get().release_id}/runs/", body, 202)["id"]
    run_jobs()
    findings = team.researcher.call("get", f"runs/{again}/training/")["record"]["findings"]
    assert findings["tuning_f1"] == trials[8, 8, 4]


def test_a_sweep_that_is_cut_short_keeps_its_trials_and_goes_on_from_them(team, run, monkeypatch):
    def fail_at_16(*arguments, settings, **options):
        trained_sizes.append(settings["codes"])
        if trained_sizes == [8, 16]:
            raise OSError("The disk is full.")
        return train(*arguments, settings=settings, **options)

    trained_sizes, train = [], sweeps.train
    monkeypatch.setattr(sweeps, "train", fail_at_16)
    failed = sweep(team, run, codes=[8, 16], prominent=[4])
    assert (failed["status"], [each["codes"] for each in failed["trials"]]) == ("failed", [8])
    Job.objects.filter(pk=failed["id"]).update(status="queued")
    run_jobs()
    assert len(team.researcher.call("get", f"sweeps/{failed['id']}/")["trials"]) == 2
    assert trained_sizes == [8, 16, 16]


def test_a_bad_sweep_is_refused_before_it_becomes_a_job(team, run):
    for body, cause in [
        ({"codes": [2]}, "at least 4"),
        ({"prominent": [2]}, "at least 3"),
        ({"filters": ["many"]}, "whole number"),
        ({"steps": [1]}, "no field"),
        ({"codes": [8, 16, 32, 64], "filters": [1, 2, 3, 4]}, "16 pairs"),
    ]:
        assert cause in team.researcher.call("post", f"runs/{run}/sweeps/", body, 400)["detail"]
    Run.objects.update(model="t5")
    assert "Only a vqvae run" in team.researcher.call("post", f"runs/{run}/sweeps/", {}, 409)["detail"]
    assert not Job.objects.filter(name="sweep").exists()


def test_more_sweeps_take_no_more_queries(team, run):
    counts = []
    for _ in range(2):
        sweep(team, run)
        team.researcher.open("/")
        with CaptureQueriesContext(connection) as queries:
            assert team.researcher.open(f"/projects/streams/runs/{run}/sweeps/").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
