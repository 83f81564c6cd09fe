"""Making suggestions, ordering a queue by them, and comparing work with and without."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F

from annotation.dashboard.suggestions import Observed, contrast
from annotation.models import Assignment, Offer, Release, Suggestion
from annotation.suggestions.stored import refresh_suggestions
from models_bench.models import RetrainingRule, Run
from models_bench.suggestions import proposers
from models_bench.summarize.clips import Opinion
from tests.annotation.quality.steps import picks
from tests.cast import let_lapse, recording, run_jobs
from tests.models_bench.suggestions.steps import ask, state, suggest, task_of, work_through
from workspace.models import Job

DOUBTS = [0.1, 0.9, 0.5, 0.95, 0.7, 0.3]
CHITCHAT = 3


class Ranker:
    """Stands in for a trained one. The one whose folder is `contrary` is sure where the others doubt."""

    def __init__(self, folder, languages, progress):
        self.contrary = folder == "contrary"

    def opinion(self, clip):
        doubt = 1 - DOUBTS[clip.number] if self.contrary else DOUBTS[clip.number]
        chances = {each.index: each.index / 100 for each in clip.utterances}
        return Opinion(chances=chances, chitchat=0.9 * (clip.number == CHITCHAT), doubt=doubt)


@pytest.fixture
def finished(team, monkeypatch):
    pytest.importorskip("torch", reason="choosing a run needs the models extra")
    monkeypatch.setattr(proposers, "load_summarizer", Ranker)
    monkeypatch.setattr(Run, "folder", property(lambda run: run.settings["folder"]))
    team.ingest(recording("talk", len(DOUBTS), split="train"))
    release = team.release()["id"]

    def run(model="ranker", folder="usual", level=None):
        job = Job.objects.create(project=team.project, name="train", status="succeeded")
        fields = {"model": model, "level": level, "seed": 0, "settings": {"folder": folder}}
        return Run.objects.create(project=team.project, release_id=release, job=job, **fields)

    return run


def clips(done):
    return [task.clip.number for task, _, _ in done if task.recording.key == "talk"]


def test_the_queue_goes_by_doubt_with_chitchat_last_and_held_out_clips_spread_through(team, finished):
    team.ingest(recording("held", 6, split="test"))
    queue = team.queue()
    suggest(team, queue, model=finished().pk, by_doubt=True)
    done = work_through(team.annotator, queue)
    assert clips(done) == [1, 4, 2, 5, 0, 3]
    assert {task.recording.key for task, _, _ in done[:6]} == {"talk", "held"}
    suggested = {task.clip.number: suggestion for task, _, suggestion in done if suggestion}
    assert (suggested[CHITCHAT], suggested[1]) == ({"chitchat": True}, {"extract": list(range(13, 20))})


def test_it_follows_the_current_run_and_loses_no_task_that_was_passed_or_given_up(team, finished):
    queue = team.queue()
    assert suggest(team, queue, model="current", by_doubt=True, show=False)["made_by"] == ""
    rule = {"project": team.project, "task": "summaries", "table": "summaries"}

    def take_over(run):
        RetrainingRule.objects.update_or_create(
            **rule, defaults={"model": "ranker", "seed": 0, "settings": {}, "current": run}
        )
        refresh_suggestions(team.project.queues.all())
        run_jobs()
        assert state(team, queue)["made_by"] == run.name

    take_over(finished())
    given_up, first = team.colleague.claim(queue), team.annotator.claim(queue)
    assert [task_of(each).clip.number for each in (given_up, first)] == [1, 4]
    assert ask(team.annotator, first) is None
    team.annotator.submit(first)
    take_over(finished(folder="contrary"))
    team.annotator.submit(second := team.annotator.claim(queue))
    let_lapse(given_up)
    assert [task_of(second).clip.number, *clips(work_through(team.annotator, queue))] == [0, 5, 2, 1, 3]


def test_a_claim_by_doubt_reads_its_task_from_an_index(team, finished):
    queue = team.queue()
    suggest(team, queue, model=finished().pk, by_doubt=True)
    by_place = []

    def note(execute, sql, *rest):
        if '"place" IS NOT NULL' in sql:
            by_place.append((sql, rest[0]))
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        team.annotator.claim(queue)
    assert len(by_place) == 3
    with connection.cursor() as cursor:
        explain = "EXPLAIN QUERY PLAN"
        if connection.vendor == "postgresql":
            cursor.execute("RESET enable_sort; SET LOCAL plan_cache_mode = force_generic_plan")
            cursor.execute("DISCARD PLANS")
            explain = "EXPLAIN"
        for sql, values in by_place:
            cursor.execute(sql, values)
            # On PostgreSQL, the last statement is the one that runs the kept plan.
            sent = connection.ops.last_executed_query(cursor, sql, values)
            cursor.execute(f"{explain} {sent.rpartition('; ')[2]}")
            plan = str(cursor.fetchall())
            assert "TEMP B-TREE" not in plan and "Sort" not in plan, plan  # noqa: PT018
            assert any(name in plan for name in ("furthest_place", "reopened_places", "placed_tasks")), plan


def test_only_what_can_make_this_kinds_suggestions_is_taken(team, finished):
    summaries, chapters = team.queue(), team.queue("chapters")
    for queue, field, choice in [
        (summaries, "model", "oracle"),
        (summaries, "model", finished("bart-summarizer").pk),
        (summaries, "segmenter", "even"),
        (summaries, "control_share", 0),
        (chapters, "model", finished("keyphraser", level="paragraphs").pk),
    ]:
        assert field in suggest(team, queue, 400, **{field: choice})
    assert "by_doubt" in suggest(team, summaries, 400, model="longest", by_doubt=True)


def test_a_run_that_learned_from_an_erased_recording_stops_suggesting(team, finished):
    team.ingest(recording("later", split="train"))
    queue = team.queue()
    assert suggest(team, queue, model=finished().pk)["ready"] == 7
    team.lead.call(
        "post", f"recordings/{team.project.recordings.get(key='talk').pk}/erase/", {"reason": "Asked."}
    )
    run_jobs()
    assert Release.objects.get().withdrawn
    assert (Suggestion.objects.count(), Job.objects.get(pk=state(team, queue)["job"]).status) == (0, "failed")


def test_paragraphs_are_suggested_within_the_rules_and_follow_a_replaced_transcript(team):
    team.ingest(*(recording(key, 6, split="train") for key in "ab"))
    queue = team.queue("paragraphs", overlap=1, pool=["annotator"])
    assert suggest(team, queue, model="tfidf", segmenter="even")["ready"] == 2
    team.ingest(recording("a", 1, split="train"), recording("c", 1, split="train"))
    assert (state(team, queue)["ready"], state(team, queue)["waiting"]) == (1, 2)
    run_jobs()
    done = work_through(team.annotator, queue, lambda assignment, suggestion: suggestion)
    assert {task.recording.key: len(suggestion["segments"]) for task, _, suggestion in done} == {
        "a": 1,
        "b": 2,
        "c": 1,
    }


def test_the_dashboard_compares_the_control_share_with_the_rest(team):
    team.ingest(recording("talk", 30, split="train"), recording("held", 2, split="test"))
    queue = team.queue()
    assert team.lead.call("get", "projects/streams/dashboard/")["suggestions"] is None
    suggest(team, queue, model="lead", control_share=0.5, second_share=1)

    def last_line(assignment):
        return picks(assignment["utterances"][-1]["index"])

    def label(assignment, suggestion):
        Assignment.objects.filter(pk=assignment["id"]).update(claimed_at=F("claimed_at") - timedelta(hours=1))
        if suggestion:
            return picks(*suggestion["extract"]) | {"active_ms": 50_000}
        return last_line(assignment) | {"active_ms": 100_000}

    shown = sum(bool(suggestion) for _, _, suggestion in work_through(team.annotator, queue, label))
    seconds = work_through(team.colleague, queue, lambda assignment, _: last_line(assignment))
    assert [suggestion for _, _, suggestion in seconds] == [None] * 30
    assert 10 <= shown == Offer.objects.filter(shown=True).count() <= 20
    effects = team.lead.call("get", "projects/streams/dashboard/")["suggestions"]
    assert {
        name: [(each[side]["labels"], each[side]["figure"]["value"]) for side in ("shown", "control")]
        for name, each in effects.items()
    } == {
        "time": [(shown, 10), (30 - shown, 20)],
        "with_model": [(shown, 1), (30 - shown, 0)],
        "with_others": [(shown, 0), (30 - shown, 1)],
    }
    assert "Faster" in team.lead.open("/projects/streams/dashboard/").text


def test_a_difference_has_an_interval_only_with_enough_labels_on_both_sides():
    noise = [Observed(n, n % 2 == 0, n % 7) for n in range(140)]
    difference = contrast(noise).difference
    assert difference.low < difference.value == 0 < difference.high
    assert contrast(noise[:12]).difference.low is None
    assert contrast(noise[::2]).difference.value is contrast([]).shown.figure.value is None
