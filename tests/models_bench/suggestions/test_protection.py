"""No suggestion reaches a protected task, and every label says whether one was shown."""

import csv
import gzip
import io
import json
import re

import pytest
from django.urls import get_resolver

from annotation.models import Assignment, Label, Offer, Suggestion
from annotation.releases.format import SummaryRow, read_table
from annotation.releases.write import ReleaseOptions, write_release
from corpus.models import Placement
from corpus.transcript import SPLITS
from tests.annotation.quality.steps import FIRST_CLIP, agreement, change, cuts, picks, review
from tests.cast import Team, let_lapse, recording, run_jobs, summary
from tests.models_bench.suggestions.steps import ask, state, suggest, task_of, work_through
from workspace.models import Project

PLANTED = {"extract": [987_654]}


def plant(queue):
    """Gives every task a suggestion, as if it had been made before the task was protected."""
    for task in queue.tasks.all():
        fields = {"content": PLANTED, "figures": {}, "made_by": "longest", "edition": ""}
        Suggestion.objects.update_or_create(task=task, defaults=fields)


def addresses(patterns, prefix=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from addresses(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def everything_shown(person, assignment):
    """Whatever any route that names the assignment, its queue or its recording gives this person."""
    ids = {
        "assignments": assignment["id"],
        "queues": assignment["queue"],
        "recordings": assignment["recording"]["id"],
    }
    texts = [json.dumps(ask(person, assignment))]
    for address in addresses(get_resolver().url_patterns):
        path = re.sub(r"(assignments|queues|recordings)/<id:id>", lambda it: f"{it[1]}/{ids[it[1]]}", address)
        if path != address and "<" not in (path := path.replace("<str:slug>", "streams")):
            texts.append(person.open(f"/{path}").getvalue().decode(errors="replace"))
    assert len(texts) > 20
    return "".join(texts)


def test_no_route_shows_a_protected_task_even_a_suggestion_that_is_stored(team):
    known = [
        recording(key, split="train", annotations=[summary("expert", [1], **FIRST_CLIP)]) for key in "gpq"
    ]
    held_out = [recording(split, 2, split=split) for split in ("validation", "test")]
    team.ingest(recording("talk", 8, split="train"), *known, *held_out)
    queue = team.queue(overlap=2, sample=0.3, gold_rate=0.5, pass_score=0)
    for key, purpose in zip("gpq", ("gold", "practice", "qualification"), strict=True):
        label = Label.objects.get(recording__key=key)
        team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": label.pk, "purpose": purpose})
    open_to_them = set(queue.tasks.filter(recording__key="talk", shared=False))
    assert suggest(team, queue, model="longest")["ready"] == len(open_to_them)
    assert {each.task for each in Suggestion.objects.all()} == open_to_them

    plant(queue)
    queue.gold_rate = 1
    queue.save(update_fields=["gold_rate"])
    met, shown = set(), set()
    while assignment := team.annotator.claim(queue):
        task, purpose = task_of(assignment), Assignment.objects.get(pk=assignment["id"]).purpose
        assert (assignment["suggests"], "987654" in json.dumps(assignment)) == (True, False)
        reason = purpose if purpose != "work" else "sample" if task.shared else task.recording.key
        seen = (
            json.dumps(ask(team.annotator, assignment))
            if reason in met
            else everything_shown(team.annotator, assignment)
        )
        met.add(reason)
        if "987654" in seen:
            shown.add(task)
        team.annotator.submit(assignment)
    assert met == {"gold", "practice", "qualification", "sample", "validation", "test", "talk"}
    assert len(shown) >= len(open_to_them) - 1
    assert shown <= open_to_them
    assert {each.assignment.task for each in Label.objects.filter(suggestion_shown=True)} == shown


def raise_the_overlap(team, queue):
    change(team, queue, overlap=2)


def sample_it_in_another_queue(team, queue):
    team.queue(overlap=2)


def make_it_gold_in_another_queue(team, queue):
    other = team.queue()
    label = team.colleague.submit(team.colleague.claim(other))["id"]
    team.lead.call("post", f"queues/{other.pk}/gold/", {"label": label})


def move_it_to_test(team, queue):
    rule = {"train": 0, "validation": 0, "use_declared": False}
    team.researcher.call("post", "projects/streams/split-plan/", rule)


def turn_them_off(team, queue):
    team.lead.call("put", f"queues/{queue.pk}/suggestions/", {})


@pytest.fixture
def queue(team):
    team.ingest(recording("talk", split="train", group="series"))
    queue = team.queue()
    assert suggest(team, queue, model="longest")["ready"] == 1
    return queue


@pytest.mark.parametrize(
    "protect",
    [
        raise_the_overlap,
        sample_it_in_another_queue,
        make_it_gold_in_another_queue,
        move_it_to_test,
        turn_them_off,
    ],
)
def test_a_task_that_is_protected_after_it_was_claimed_gets_none(team, queue, protect):
    assignment = team.annotator.claim(queue)
    protect(team, queue)
    assert ask(team.annotator, assignment) is None
    run_jobs()
    assert ask(team.annotator, assignment) is None
    assert not Label.objects.get(pk=team.annotator.submit(assignment)["id"]).suggestion_shown


def test_they_are_off_by_default_and_only_asking_counts_as_being_shown(team, queue):
    other = team.queue()
    assignment = team.colleague.claim(other)
    assert (assignment["suggests"], ask(team.colleague, assignment)) == (False, None)
    assignment = team.annotator.claim(queue)
    team.annotator.submit(assignment)
    assert ask(team.annotator, assignment) is None
    assert (Label.objects.get().suggestion_shown, Offer.objects.count()) == (False, 0)


def test_a_task_that_was_shown_one_cannot_become_gold_or_part_of_the_sample(team, queue):
    assignment = team.annotator.claim(queue)
    assert ask(team.annotator, assignment) == ask(team.annotator, assignment) == {"extract": list(range(7))}
    label = team.annotator.submit(assignment)["id"]
    assert (
        "suggestion" in team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": label}, 400)["label"][0]
    )
    change(team, queue, overlap=2)
    assert team.colleague.claim(queue) is None


def test_one_person_alone_is_shown_it_and_agreement_leaves_their_labels_out(team, queue):
    first = team.annotator.claim(queue)
    assert ask(team.annotator, first)
    let_lapse(first)
    assert [suggestion for _, _, suggestion in work_through(team.colleague, queue)] == [None]
    work_through(team.annotator, team.queue(overlap=2))
    assert dict(Label.objects.values_list("annotator", "suggestion_shown")) == {
        "annotator": True,
        "colleague": False,
    }
    report = agreement(team)
    assert (report["shared_clips"], report["statistics"]["clips"]) == (0, 1)
    assert team.lead.call("get", "projects/streams/dashboard/")["agreement"]["shared_tasks"] == 0


def test_its_group_is_in_train_under_every_later_plan(team, queue):
    work_through(team.annotator, queue)
    team.lead.call("patch", f"recordings/{queue.tasks.get().recording_id}/", {"declared_split": "test"})
    team.ingest(recording("sequel", group="series", split="test"), recording("other"))
    for declared in (True, False):
        rule = {"train": 0, "validation": 0, "use_declared": declared}
        team.researcher.call("post", "projects/streams/split-plan/", rule)
        run_jobs()
        placed = Placement.objects.filter(plan=team.project.split_plans.last())
        assert dict(placed.values_list("recording__key", "split")) == {
            "talk": "train",
            "sequel": "train",
            "other": "test",
        }


def test_the_mark_survives_correction_review_release_and_export(team, queue, tmp_path):
    [(_, assignment, _)] = work_through(team.annotator, queue)
    corrected = team.annotator.submit(assignment, picks(2))["id"]
    review(team.reviewer, corrected, "edited", label=picks(3))
    team.reviewer.call("put", f"labels/{Label.objects.get(current=True).pk}/adjudication/", {})
    labels = team.lead.call("get", "projects/streams/labels/")["results"]
    assert [each["suggestion_shown"] for each in labels] == [True] * 4

    write_release(team.project, ReleaseOptions(), tmp_path / "release")
    [row] = [
        row for split in SPLITS for row in read_table(tmp_path / "release", "summaries", split, SummaryRow)
    ]
    assert [each.suggestion_shown for each in row.labels] == [True, True]
    assert "suggestion was shown for 2 of 2 labels" in (tmp_path / "release/README.md").read_text()
    table = team.lead.get("/api/v1/projects/streams/export/labels/").getvalue().decode("utf-8-sig")
    assert {row["suggestion_shown"] for row in csv.DictReader(io.StringIO(table))} == {"True"}

    bundle = team.lead.get("/api/v1/projects/streams/export/bundle/").getvalue()
    (tmp_path / "again.jsonl").write_bytes(gzip.decompress(bundle) if bundle[0] == 0x1F else bundle)
    team.project = Project.objects.create(slug="again", name="Again")
    Team.ingest_files(team, tmp_path / "again.jsonl")
    assert set(team.project.labels.values_list("suggestion_shown", "recording__had_suggestions")) == {
        (True, True)
    }


def test_a_chapter_suggestion_owes_nothing_to_the_paragraph_keyphrases(team):
    def chapters_suggested(key, phrase):
        paragraphs = {
            "task": "paragraphs",
            "annotator": "a",
            **cuts((0, phrase), (70, phrase), (150, "line")),
        }
        talk = recording("talk", 30, split="train", annotations=[paragraphs]) | {"id": key}
        team.ingest(talk)
        assignment = team.annotator.claim(queue)
        run_jobs()
        suggestion = ask(team.annotator, assignment)
        team.annotator.submit(assignment, suggestion)
        return suggestion

    team.ingest(
        recording("first", annotations=[{"task": "paragraphs", "annotator": "a", **cuts((0, "line"))}])
    )
    queue = team.queue("chapters", pool=["annotator"])
    team.annotator.submit(team.annotator.claim(queue), cuts((0, "clouds")))
    suggest(team, queue, model="yake")
    one, other = chapters_suggested("one", "secret words"), chapters_suggested("other", "painting clouds")
    assert one == other
    assert [each["first"] for each in one["segments"]] == [0, 150]
    assert all(each["keyphrases"] for each in one["segments"])
    assert state(team, queue)["protected"]["agreement"] == 1
