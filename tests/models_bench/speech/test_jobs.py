"""Transcribing an upload, and recognising beside a transcript, through the API."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Label
from corpus.models import Recording
from models_bench.speech import recogniser
from tests.annotation.ingest.folders import stored, vtt
from tests.cast import run_jobs, silence, summary
from tests.models_bench.speech.sounds import Counter, speech, video, wav
from workspace.jobs.lifecycle import put_back
from workspace.models import Job

(ONE, _), (TWO, UTTERANCES) = speech(0), speech(2, count=2)


@pytest.fixture
def counter(monkeypatch):
    held = [Counter()]
    monkeypatch.setattr(recogniser, "load_recogniser", lambda name: held[-1])
    return held


def start(team, files):
    uploads = [
        SimpleUploadedFile("file", each if isinstance(each, bytes) else each.encode())
        for each in files.values()
    ]
    body = {"files": uploads, "paths": json.dumps(list(files))}
    upload = team.lead.call("post", "projects/streams/uploads/", body, format="multipart")["id"]
    run_jobs()
    previews = team.lead.call("get", f"uploads/{upload}/")["files"]
    offered = [each["report"]["file"] for each in previews if each["report"]["untranscribed"]]
    return offered, team.lead.call("post", f"uploads/{upload}/transcribe/", {}, 202)


def ended(team, job):
    run_jobs()
    return team.lead.call("get", f"jobs/{job['id']}/")


def test_only_media_without_a_transcript_is_transcribed_and_details_reach_it(team, counter):
    files = {
        "known.vtt": vtt("A person wrote this."),
        "known.wav": wav(ONE),
        "new.wav": wav(ONE),
        "new.webm": video(4),
        "hush.wav": silence(2),
        "titles.csv": "id,title,description\nnew,A new talk,About paint\n",
    }
    offered, job = start(team, files)
    assert offered == ["new.wav", "new.webm", "hush.wav"]
    report = ended(team, job)["result"]
    assert [each["error"] for each in report["files"] if each["error"]] == [
        "hush.wav: no speech was heard in it."
    ]
    assert stored("title", "transcribed_by", "media_kind") == {
        "known": ("known", "", "audio"),
        "new": ("A new talk", "counter", "video"),
    }


def test_an_interrupted_job_keeps_what_it_stored_and_tells_namesakes_apart(team, counter):
    _, job = start(team, {"day/a/talk.wav": wav(ONE), "day/b/talk.wav": wav(TWO)})
    counter.append(Counter(fails_after=1))
    with pytest.raises(KeyboardInterrupt):
        run_jobs()
    assert list(stored()) == ["a-talk"]
    put_back(Job.objects.get(pk=job["id"]))
    counter.append(Counter())
    assert ended(team, job)["result"]["failed"] == 0
    assert (sorted(stored("source_file").values()), counter[-1].calls) == (
        [("day/a/talk.wav",), ("day/b/talk.wav",)],
        1,
    )
    assert len({each.media.name for each in Recording.objects.all()}) == 2


def test_a_recognised_transcript_disturbs_no_label(team):
    talk = {"id": "talk", "utterances": UTTERANCES, "annotations": [summary("imported", [1])]}
    team.upload({"talk.jsonl": json.dumps(talk), "talk.wav": wav(TWO)})
    before = list(Recording.objects.values()), list(Label.objects.values())
    path = f"recordings/{Recording.objects.get().pk}/recognised/"
    team.reviewer.call("get", path, status=404)
    asked = {"recogniser": "whisper-tiny", "cutting": "reference"}
    job = team.researcher.call("post", "projects/streams/recognise/", asked, 202)
    assert ended(team, job)["result"] == {"recognised": 1, "failed": 0}
    heard = team.reviewer.call("get", path)
    assert (len(heard["utterances"]), heard["recognised_by"][:19]) == (2, "openai/whisper-tiny")
    assert heard["word_error_rate"] < 0.2
    assert (list(Recording.objects.values()), list(Label.objects.values())) == before


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"recogniser": "/etc"}, "recogniser"),
        ({"recogniser": 7}, "recogniser"),
        ({"recordings": [99]}, "recordings"),
    ],
)
def test_only_offered_recognisers_and_the_projects_own_rows_can_be_named(team, asked, field):
    assert field in team.researcher.call("post", "projects/streams/recognise/", asked, 400)
