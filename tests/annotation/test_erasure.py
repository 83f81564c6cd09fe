import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from annotation.models import Assignment, Label, Release
from corpus.models import Recording
from corpus.recordings import keep_recognised, recognised_row, utterances_of
from tests.annotation.judging import steps as judging
from tests.annotation.quality.steps import label_next, picks, review
from tests.cast import ABSTRACT, command, recording, run_jobs, silence, summary
from workspace.jobs.lifecycle import fail, take_job

OFF_TOPIC = {"segments": [{"first": 0, "off_topic": True}]}


def erase(team, key, status=202):
    path = f"recordings/{Recording.objects.get(key=key).pk}/erase/"
    job = team.lead.call("post", path, {"reason": "Consent was withdrawn."}, status)
    run_jobs()
    return job


def release(team, **options):
    made = team.researcher.call("post", "projects/streams/releases/", options)
    run_jobs()
    return Release.objects.get(pk=made["id"])


def test_work_of_every_kind_goes_with_the_recording_and_the_rest_stays(team):
    team.ingest(recording("gone"), recording("kept", annotations=[summary("a", [1])]))
    summaries = team.queue()
    paragraphs, chapters = team.queue("paragraphs", pool=["annotator"]), team.queue("chapters")
    team.annotator.submit(team.annotator.claim(summaries))
    team.annotator.submit(team.annotator.claim(paragraphs), OFF_TOPIC)
    in_hand = team.colleague.claim(chapters)
    assert team.lead.call("get", "projects/streams/agreement/")["statistics"]["labels"] == 2

    erase(team, "gone")

    assert list(Label.objects.values_list("recording__key", flat=True)) == ["kept"]
    assert not Assignment.objects.exists()
    team.colleague.submit(in_hand, OFF_TOPIC, 404)
    assert team.lead.call("get", "projects/streams/agreement/")["statistics"]["labels"] == 1


def test_only_the_releases_that_hold_it_are_withdrawn_wherever_they_were_written(team):
    team.ingest(recording("gone"), recording("kept"))
    holding, other = release(team), release(team, filters={"keywords": ["kept"]})
    outside = team.folder / "outside"
    command("release", "streams", "--out", outside)
    (outside / "notes.txt").write_text("Mine.")

    job = erase(team, "gone")

    assert team.lead.call("get", f"jobs/{job['id']}/")["result"] == {"withdrawn": [3, 1]}
    for folder, left in [(holding.folder, ["manifest.json"]), (outside, ["manifest.json", "notes.txt"])]:
        assert sorted(path.name for path in folder.rglob("*") if path.is_file()) == left
        assert json.loads((folder / "manifest.json").read_text())["withdrawn"] == "Consent was withdrawn."
    team.researcher.call("get", f"releases/{holding.pk}/download/", status=409)
    assert team.researcher.get(f"/api/v1/releases/{other.pk}/download/").status_code == 200


def test_it_waits_for_a_release_that_is_being_made(team):
    team.ingest(recording("gone"))
    team.researcher.call("post", "projects/streams/releases/", {})
    erase(team, "gone", 409)
    assert Recording.objects.count() == 1


def test_media_goes_with_the_last_recording_that_uses_it(team):
    sound = team.folder / "both.wav"
    sound.write_bytes(silence(1))
    team.ingest(recording("one", media=sound.name), recording("two", media=sound.name))
    team.ingest_files(sound)
    stored = Path(Recording.objects.first().media.path)
    erase(team, "one")
    assert stored.exists()
    erase(team, "two")
    assert not stored.exists()


@pytest.mark.django_db(transaction=True)
def test_its_words_are_gone_from_the_files_of_the_database(team):
    def traces():
        if connection.vendor == "postgresql":
            # It cannot overwrite what it deletes, but it can give up the pages.
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT max(pg_relation_size(oid)) > 0 FROM pg_class WHERE relname = 'corpus_clip'"
                )
                return cursor.fetchone()[0]
        database = Path(connection.settings_dict["NAME"])
        return sum(
            file.read_bytes().count(b"confidential") for file in database.parent.glob(f"{database.name}*")
        )

    others = [] if connection.vendor == "postgresql" else [recording("kept")]
    team.ingest({"id": "gone", "utterances": [{"text": "This is confidential. " * 20}] * 50}, *others)
    assert traces()
    erase(team, "gone")
    assert not traces()


def test_no_table_keeps_its_words_or_what_was_said_about_them(team):
    def holders():
        return {
            model.__name__
            for model in apps.get_models()
            if "confidential" in repr([_shown(row) for row in model._base_manager.values_list()]).lower()
        }

    talk = judging.talk("gone", title="Confidential, and gone", description="It is confidential.")
    for each in talk["utterances"]:
        each["text"] += " Confidential."
    team.ingest(talk, judging.talk("kept"))
    gone, said = Recording.objects.get(key="gone"), "This is confidential."
    keep_recognised(gone, recognised_row(gone, "a-recogniser", utterances_of(gone)))
    judging.summarize(gone, [said])
    judging.start_study(team, pool=["colleague"])
    team.queue("ratings", pool=["colleague"])
    queue = team.queue(pool=["annotator"], filters={"keywords": ["gone"]})
    work = label_next(team.annotator, queue, picks(0, abstract=f"{said} {ABSTRACT}"))
    team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": work["label_id"], "explanation": said})
    review(team.reviewer, work["label_id"], "accepted", comments=[{"text": said}])
    asked = team.annotator.call("post", f"assignments/{work['id']}/questions/", {"text": said})
    team.lead.call("post", f"questions/{asked['id']}/answer/", {"answer": said})
    assert holders() >= {
        "Gold",
        "Hierarchy",
        "Lineup",
        "Message",
        "Question",
        "RecognisedTranscript",
        "Review",
    }

    erase(team, "gone")

    assert not holders()


def _shown(row):
    return [bytes(value) if isinstance(value, memoryview) else value for value in row]


def test_the_work_done_on_it_stays_on_record(team):
    team.ingest(recording("gone"))
    queue = team.queue()
    held = team.annotator.claim(queue)
    queue.assignments.update(claimed_at=timezone.now() - timedelta(minutes=1))
    team.annotator.submit(held, {"chitchat": True, "active_ms": 5000})
    before = team.lead.call("get", f"queues/{queue.pk}/")["people"]
    erase(team, "gone")
    [after] = team.lead.call("get", f"queues/{queue.pk}/")["people"]
    assert (after["labels"], after["active_ms"]) == (before[0]["labels"], before[0]["active_ms"]) == (1, 5000)


def test_it_cannot_be_cancelled_and_a_failed_one_is_finished_by_trying_again(team):
    team.ingest(recording("gone"))
    holding = release(team)
    job = team.lead.call("post", f"recordings/{Recording.objects.get().pk}/erase/", {"reason": "Asked."})
    team.lead.call("post", f"jobs/{job['id']}/cancel/", status=409)
    fail(take_job("data"), "The disk was full.")
    team.lead.call("post", f"jobs/{job['id']}/retry/")
    run_jobs()
    holding.refresh_from_db()
    assert holding.withdrawn == "Asked."
