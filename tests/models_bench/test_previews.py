"""The job that writes a chosen run's previews. A baseline stands in for each run's folder."""

import pytest

from models_bench.models import Run
from models_bench.previews import job as previewing
from tests.cast import recording, run_jobs
from tests.feed import Feed
from workspace.models import Job

CHOICE = "projects/streams/preview-runs/"


@pytest.fixture
def runs(team, monkeypatch):
    pytest.importorskip("torch", reason="choosing a run needs the models extra")
    monkeypatch.setattr(Run, "folder", property(lambda run: run.settings["baseline"]))
    team.ingest(recording("talk", 2))
    release = team.release()["id"]

    def finished(model, baseline, level=None):
        job = Job.objects.create(project=team.project, name="train", status="succeeded")
        settings = {"baseline": baseline}
        return Run.objects.create(
            project=team.project,
            release_id=release,
            model=model,
            level=level,
            seed=0,
            settings=settings,
            job=job,
        )

    return finished("vqvae", "lead"), finished("vqvae", "random"), finished("keyphraser", "tfidf", "chapters")


def previews(team, key="talk"):
    return team.reviewer.call("get", f"recordings/{team.project.recordings.get(key=key).pk}/previews/")


def credits_of(team, key="talk"):
    return [clip["credit"] for clip in previews(team, key)["clips"]]


def test_the_chosen_runs_preview_what_there_is_and_what_is_added(team, runs):
    first, second, chapters = runs
    team.researcher.call("patch", CHOICE, {"extracts": first.pk, "chapters": chapters.pk})
    assert previews(team)["changing"]
    run_jobs()
    shown = previews(team)
    assert [line["index"] for line in shown["clips"][1]["extract"]] == [10, 11, 12, 13, 14]
    assert (credits_of(team), shown["changing"]) == ([f"From {first.name}"] * 2, False)
    assert shown["chapters_credit"] == f"From {chapters.name}"
    assert shown["chapters"][0]["keyphrases"]

    team.researcher.call("patch", CHOICE, {"extracts": second.pk})
    team.ingest(recording("later"), recording("talk", 1))
    assert (credits_of(team), previews(team)["chapters"]) == (["The longest utterances"], [])
    run_jobs()
    assert credits_of(team) == credits_of(team, "later") == [f"From {second.name}"]
    assert previews(team)["chapters"]
    assert team.researcher.call("patch", CHOICE, {"extracts": None}) == {
        "extracts": None,
        "chapters": chapters.pk,
    }
    assert credits_of(team) == ["The longest utterances"]


def test_one_job_stays_for_a_live_recording_and_ends_with_it(team, runs, monkeypatch):
    feed, seen = Feed(team), []
    steps = iter([lambda: feed.say(10, 310), lambda: feed.say(610), feed.end])

    def meanwhile(_):
        seen.append(credits_of(team, "live"))
        next(steps)()

    monkeypatch.setattr(previewing, "sleep", meanwhile)
    team.lead.call("patch", CHOICE, {"extracts": runs[0].pk})
    run_jobs()
    assert [*seen, credits_of(team, "live")] == [[f"From {runs[0].name}"] * count for count in range(4)]
    assert Job.objects.get(name="previews").status == "succeeded"


def test_it_gives_up_on_a_silent_feed_and_comes_back_with_it(team, runs, monkeypatch):
    monkeypatch.setattr(previewing, "CLIPS_OF_PATIENCE", 0)
    feed = Feed(team)
    team.lead.call("patch", CHOICE, {"extracts": runs[0].pk})
    run_jobs()
    feed.say(10, 310)
    run_jobs()
    assert credits_of(team, "live") == [f"From {runs[0].name}"]


def test_a_cancelled_job_stays_so_until_its_run_is_chosen_again(team, runs):
    team.lead.call("patch", CHOICE, {"extracts": runs[0].pk})
    team.lead.call("post", f"jobs/{Job.objects.get(name='previews').pk}/cancel/")
    team.ingest(recording("later"))
    run_jobs()
    assert (credits_of(team, "later"), previews(team)["changing"]) == (["The longest utterances"], False)
    team.lead.call("patch", CHOICE, {"extracts": runs[0].pk})
    run_jobs()
    assert credits_of(team, "later") == [f"From {runs[0].name}"]


def test_only_a_run_of_this_project_for_that_part_can_be_chosen(team, runs):
    assert "chapters" in team.lead.call("patch", CHOICE, {"chapters": runs[0].pk}, 400)
    Run.objects.filter(pk=runs[1].pk).update(model="bart-summarizer")
    team.lead.call("patch", CHOICE, {"extracts": runs[1].pk}, 400)
    team.outsider.call("patch", "projects/other/preview-runs/", {"extracts": runs[0].pk}, 400)


def test_a_run_that_learned_from_an_erased_recording_previews_no_more(team, runs):
    team.ingest(recording("later"))
    team.lead.call("patch", CHOICE, {"extracts": runs[0].pk, "chapters": runs[2].pk})
    run_jobs()

    def erase(key):
        path = f"recordings/{team.project.recordings.get(key=key).pk}/erase/"
        team.lead.call("post", path, {"reason": "Asked."})
        run_jobs()

    team.ingest(recording("unreleased"))
    erase("unreleased")
    assert credits_of(team, "later") == [f"From {runs[0].name}"]
    erase("talk")
    assert (credits_of(team, "later"), previews(team, "later")["chapters"]) == (
        ["The longest utterances"],
        [],
    )
    assert team.lead.call("get", CHOICE) == {"extracts": None, "chapters": None}
