"""Rounds of retraining, through the API. The test calls `tend` where a worker would."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Release
from annotation.releases.format import read_table
from models_bench.leaderboard import start_scoring
from models_bench.learning_curve import write_part
from models_bench.models import RetrainingRule, Round, Run
from models_bench.previews.choice import PreviewRuns, choose_runs
from models_bench.retraining.rounds import tend
from models_bench.retraining.rules import current_run
from models_bench.runs import NewRun, start_run
from tests.cast import run_jobs, summary
from tests.models_bench.releases import write_release
from tests.models_bench.summarize.meetings import meeting, meetings
from tests.served import cache_tiny_encoder
from workspace.files import stored_folder
from workspace.models import Job

pytest.importorskip("torch", reason="training needs the models extra")
from tests.models_bench.suggestions.steps import suggest

RULES = "projects/streams/retraining/"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder / "hub"))
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        encoder = cache_tiny_encoder(folder)["encoder"]
        yield {"model": "ranker", "settings": {"encoder": encoder, "trees": 60, "networks": 0, "folds": 2}}


@pytest.fixture(autouse=True)
def checked_every_time(settings):
    settings.SECONDS_BETWEEN_RETRAINING_CHECKS = 0


def talk(name, split="train", clips=4):
    """A bundle line with a label on each clip, and on one more that is chit-chat."""
    row, rows = meeting(name, split, clips)
    return {
        "id": name,
        "split": split,
        "utterances": [{"start": 5 * u.start, "end": 5 * u.end, "text": u.text} for u in row.utterances],
        "annotations": [summary("a", [at for each in rows for at in each.reference.extract])],
    }


def one_tree(tiny):
    return {"settings": tiny["settings"] | {"trees": 1}}


def settle():
    for _ in range(4):
        tend()
        run_jobs()


def rounds(team, rule):
    return team.researcher.call("get", f"retraining/{rule['id']}/rounds/")["results"][::-1]


def retrain(team, rule):
    team.researcher.call("post", f"retraining/{rule['id']}/rounds/", status=202)
    settle()
    return rounds(team, rule)[-1]


def current(team):
    run = current_run(team.project, "summaries")
    assert team.researcher.call("get", RULES)["results"][0]["current_run"] == (run and run.pk)
    return run and run.pk


def test_enough_new_labels_start_a_round_and_only_a_better_run_takes_over(team, tiny):
    team.ingest(talk("few", clips=1), talk("held-out", "validation"))
    rule = team.researcher.call("post", RULES, tiny | {"every_labels": 7})
    settle()
    team.ingest(talk("a"))
    settle()
    [first] = rounds(team, rule)
    queue = team.queue()
    assert suggest(team, queue, model="current", by_doubt=True)["made_by"] == f"ranker run {first['run']}"
    assert (first["reason"], first["outcome"], current(team)) == ("7 new labels", "took_over", first["run"])

    team.ingest(talk("b"), talk("c"))
    settle()
    better = rounds(team, rule)[1]
    assert (better["outcome"], better["against"], current(team)) == ("took_over", first["run"], better["run"])
    assert (better["against_score"]["value"], better["score"]["value"]) == (first["score"]["value"], 1)

    followed = queue.tasks.exclude(place=None).values_list("suggestion__made_by", flat=True)
    assert set(followed) == {f"ranker run {better['run']}", None}

    curve = team.researcher.call("get", f"runs/{better['run']}/learning-curve/")["curve"]
    assert [point["recordings"] for point in curve["points"]] == [1, 2, 4]
    assert (curve["points"][-1]["labelled"], curve["points"][-1]["score"]) == (13, better["score"])
    assert curve["doubling"]["value"] > 0
    again = team.researcher.call("post", f"runs/{better['run']}/learning-curve/", status=202)
    assert (again["status"], again["result"]) == ("succeeded", curve)
    page = team.researcher.open("/projects/streams/retraining/").text
    assert f"Run {better['run']}" in page
    assert "100.0 with 13" in page

    equal = retrain(team, rule)
    team.researcher.call("post", RULES, tiny | one_tree(tiny))
    worse = retrain(team, rule)
    assert (equal["difference"]["value"], worse["difference"]["value"] < 0) == (0, True)
    assert (equal["outcome"], worse["outcome"], current(team)) == (
        "passed_over",
        "passed_over",
        better["run"],
    )


def by_itself(team, rule, name):
    team.ingest(talk(name, clips=1))
    settle()
    return rounds(team, rule)[-1]


def on_disk(kind):
    return {int(path.name) for path in stored_folder(kind).path.iterdir()}


def test_old_rounds_lose_their_files_and_keep_their_figures(team, tiny):
    team.ingest(talk("a", clips=1), talk("held-out", "validation"))
    rule = team.researcher.call("post", RULES, tiny | {"every_labels": 1, "rounds_kept": 1})
    first = by_itself(team, rule, "b")
    curve = team.researcher.call("get", f"runs/{first['run']}/learning-curve/")["curve"]
    team.ingest(talk("c"), talk("d"))
    best = by_itself(team, rule, "e")
    team.researcher.call("post", RULES, tiny | {"every_labels": 1, "rounds_kept": 1} | one_tree(tiny))
    by_itself(team, rule, "f")
    assert first["run"] in on_disk("runs")
    kept = [best, *(by_itself(team, rule, name) for name in "gh")]

    assert current(team) == best["run"]
    for kind in ("run", "release"):
        listed = team.researcher.call("get", f"projects/streams/{kind}s/")["results"]
        assert on_disk(f"{kind}s") == {each["id"] for each in listed} == {each[kind] for each in kept}
    assert len(curve["points"]) == 2
    assert rounds(team, rule)[0] == first | {"release": None, "run": None, "curve": curve}
    assert "No run was current." in team.researcher.open("/projects/streams/retraining/").text
    assert list(Job.objects.filter(name="tidy").values_list("status", flat=True)) == ["succeeded"] * 2


def test_a_round_that_is_in_use_or_that_a_person_worked_with_stays(team, tiny):
    team.ingest(talk("a", clips=1), talk("held-out", "test", clips=1))
    rule = team.researcher.call("post", RULES, tiny | one_tree(tiny) | {"every_labels": 1, "rounds_kept": 99})
    first, queue = by_itself(team, rule, "first"), team.queue()

    def post(path, body=None, status=202):
        return team.researcher.call("post", path, body, status)

    uses = {
        "nothing": lambda it: None,
        "suggests": lambda it: suggest(team, queue, model=it["run"]),
        "previews": lambda it: choose_runs(team.project, PreviewRuns(extracts=it["run"]), team.lead.user),
        "trained-on": lambda it: start_run(Release.objects.get(pk=it["release"]), NewRun(**tiny)),
        "verified": lambda it: post(f"releases/{it['release']}/verify/"),
        "compared": lambda it: post(f"releases/{first['release']}/compare/", {"before": it["release"]}),
        "scored-elsewhere": lambda it: start_scoring(
            Release.objects.get(pk=first["release"]), None, run=Run.objects.get(pk=it["run"])
        ),
    }
    made = {name: by_itself(team, rule, name) for name in uses}
    made |= {"asked-for": retrain(team, rule), "latest": by_itself(team, rule, "latest")}
    for name, use in uses.items():
        use(made[name])
    run_jobs()
    RetrainingRule.objects.update(rounds_kept=1)
    by_itself(team, rule, "last")
    assert [name for name, it in made.items() if it["run"] not in on_disk("runs")] == ["nothing"]
    assert [name for name, it in made.items() if it["release"] not in on_disk("releases")] == ["nothing"]


def test_a_schedule_waits_for_its_time_and_for_a_new_label(team, tiny):
    def started_after(hours):
        Round.objects.update(started_at=timezone.now() - timedelta(hours=hours), outcome="failed")
        before = Round.objects.count()
        tend()
        return Round.objects.count() - before

    team.ingest(talk("a"))
    team.researcher.call("post", RULES, tiny | {"every_hours": 24})
    assert [started_after(0), started_after(25)] == [1, 0]
    team.ingest(talk("b"))
    assert [started_after(23), started_after(25)] == [0, 1]


def test_without_validation_labels_no_run_replaces_the_first(team, tiny):
    team.ingest(talk("a", clips=1))
    rule = team.researcher.call("post", RULES, tiny)
    first, second = retrain(team, rule), retrain(team, rule)
    assert (second["outcome"], current(team)) == ("passed_over", first["run"])
    assert "validation split has no labelled clips" in second["explanation"]


def test_a_failed_or_cancelled_round_says_why_and_is_not_tried_again(team, tiny):
    team.ingest(talk("held-out", "validation"))
    rule = team.researcher.call("post", RULES, tiny | {"every_labels": 1})
    settle()
    settle()
    started = team.researcher.call("post", f"retraining/{rule['id']}/rounds/", status=202)
    team.researcher.call("post", f"retraining/{rule['id']}/rounds/", status=409)
    team.researcher.call("post", f"jobs/{started['job']}/cancel/")
    settle()
    failed, cancelled = rounds(team, rule)
    assert "no picked utterance" in failed["explanation"]
    assert (cancelled["outcome"], cancelled["explanation"], current(team)) == (
        "failed",
        "It was cancelled.",
        None,
    )


def test_a_run_that_learned_from_an_erased_recording_is_replaced(team, tiny):
    team.ingest(talk("a", clips=1), talk("b", clips=1))
    rule = team.researcher.call("post", RULES, tiny | {"every_labels": 100})
    first = retrain(team, rule)
    team.lead.call(
        "post", f"recordings/{team.project.recordings.get(key='a').pk}/erase/", {"reason": "Asked"}
    )
    run_jobs()
    assert current(team) is None
    settle()
    Job.objects.filter(name="judge").update(status="queued")
    settle()
    _, second = rounds(team, rule)
    assert (second["reason"], current(team)) == ("A recording was erased", second["run"])
    assert second["run"] != first["run"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"model": "longest"}, "needs no training"),
        ({"model": "teaser"}, "no queue's labels"),
        ({"model": "ranker", "every_labels": 0}, "every_labels"),
        ({"model": "ranker", "settings": {"encoder": "/tmp"}}, "only `earmark train` takes a folder"),
    ],
)
def test_a_bad_rule_is_refused(team, body, cause):
    assert cause in str(team.researcher.call("post", RULES, body, 400))
    assert team.researcher.call("get", RULES)["results"] == []


def test_a_part_of_a_release_has_no_test_rows(tmp_path):
    part = write_part(write_release(tmp_path / "whole", meetings()), {"meeting-1"}, tmp_path / "part")
    held = [
        {row["recording"] for row in read_table(part, "summaries", split, dict)}
        for split in ("train", "validation", "test")
    ]
    assert held == [{"meeting-1"}, {"validation"}, set()]
