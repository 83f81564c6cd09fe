"""Uploads that wait for a preview, and the limits of any upload."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.annotation.ingest.folders import ODD_TABLE, outcomes, send, srt, stored, vtt, zipped
from tests.cast import run_jobs, silence
from workspace.jobs import uploads
from workspace.jobs.uploads import drop_abandoned_uploads
from workspace.models import Job


class Waiting:
    def __init__(self, team, files):
        self.lead, self.path = team.lead, f"uploads/{send(team, files, 'uploads')['id']}/"

    def files(self):
        return self.lead.call("get", self.path)["files"]

    def texts(self):
        return [[each["text"] for each in file["utterances"]] for file in self.files()]

    def choose(self, status=202, **choice):
        self.lead.call("patch", self.path, choice, status)
        run_jobs()

    def ingest(self):
        job = self.lead.call("post", f"{self.path}ingest/", status=202)
        run_jobs()
        return self.lead.call("get", f"jobs/{job['id']}/")["result"]


def left_in(settings):
    return [each for name in ("uploads", "jobs") for each in (settings.EARMARK_HOME / name).glob("*")]


def test_a_preview_stores_nothing_and_says_what_ingest_then_does(team, settings):
    files = {
        "talk.vtt": vtt("Hello there."),
        "talk.srt": srt("Hello there."),
        "talk.wav": silence(2),
        "bad.vtt": "?",
    }
    upload = Waiting(team, {"all.zip": zipped(files)})
    foreseen = outcomes(each["report"] for each in upload.files())
    assert (stored(), upload.texts()) == ({}, [[], [], ["Hello there."], []])
    assert "Hello" not in str(list(Job.objects.values()))
    assert outcomes(upload.ingest()["files"]) == foreseen
    assert (stored("utterance_count", "media_kind"), left_in(settings)) == ({"talk": (1, "audio")}, [])
    team.lead.call("post", f"{upload.path}ingest/", status=404)


def test_columns_chosen_for_one_table_serve_its_like_and_a_choice_for_all_overrides_a_files_own(team):
    upload = Waiting(team, {"a.csv": ODD_TABLE, "b.csv": ODD_TABLE})
    assert upload.texts() == [[], []]
    upload.choose(file="a.csv", columns={"text": "Dijo", "start": "Cuando"}, keep_cuts=False, alike=True)
    assert upload.texts() == [["Today we paint some clouds.", "Grab a brush."]] * 2
    upload.choose(keep_cuts=True, language="Spanish")
    upload.choose(file="b.csv", include=False)
    upload.ingest()
    assert stored("utterance_count", "language") == {"a": (3, "es")}


def test_the_lead_can_take_the_file_that_was_passed_over(team):
    upload = Waiting(team, {"talk.vtt": vtt("Draft."), "talk.srt": srt("Final.")})
    upload.choose(file="talk.srt", include=True)
    assert outcomes(upload.ingest()["files"]) == {"talk.vtt": "skipped", "talk.srt": "taken"}


@pytest.mark.parametrize("choice", [{"format": "film"}, {"language": "??"}, {"file": "other.vtt"}])
def test_a_choice_that_makes_no_sense_is_refused(team, choice):
    Waiting(team, {"talk.vtt": vtt("Hi.")}).choose(400, **choice)


def test_discarded_and_abandoned_uploads_leave_no_files(team, settings):
    team.lead.call("delete", Waiting(team, {"talk.vtt": vtt("Hi.")}).path)
    assert left_in(settings) == []
    abandoned = Waiting(team, {"talk.vtt": vtt("Hi.")})
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=25))
    recent = Waiting(team, {"talk.vtt": vtt("Hi.")})
    drop_abandoned_uploads()
    team.lead.call("get", abandoned.path, status=404)
    assert (recent.texts(), len(left_in(settings))) == ([["Hi."]], 1)


def test_uploaded_media_is_moved_into_place_and_not_copied(team, settings):
    upload = Waiting(team, {"talk.wav": silence(2), "talk.vtt": vtt("Hi.")})
    received = (left_in(settings)[0] / "0").stat().st_ino
    upload.ingest()
    assert [each.stat().st_ino for each in (settings.EARMARK_HOME / "media").iterdir()] == [received]


@pytest.mark.parametrize("paths", ['["../talk.vtt"]', '["/talk.vtt"]', '["a", "b"]', "[", "[1]"])
def test_wrong_paths_are_refused(team, settings, paths):
    send(team, {"talk.vtt": vtt("Hi.")}, status=400, paths=paths)
    assert left_in(settings) == []


def test_an_upload_past_a_limit_is_refused_and_leaves_nothing(team, settings, monkeypatch):
    files = {f"{n}.vtt": vtt("Hi.") for n in range(3)}
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    assert send(team, files, status=400)["detail"] == "Send at most 2 files at once."
    monkeypatch.setattr(uploads, "MOST_UPLOAD_BYTES", 10)
    assert send(team, files, status=400)["detail"].endswith("GB at once.")
    assert left_in(settings) == []
