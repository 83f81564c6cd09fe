"""Folders and archives, by the API and by the command."""

import pytest
from django.core.management import CommandError

from corpus.models import Recording
from tests.annotation.ingest.folders import ODD_TABLE, info, outcomes, send, srt, stored, vtt, write, zipped
from tests.cast import command, recording, silence

FOLDER = {
    "a/transcript.vtt": vtt("From a."),
    "a/audio.wav": silence(2),
    "b/transcript.vtt": vtt("From b."),
    "b/audio.wav": silence(3),
    "talk.srt": srt("Hello there."),
    "talk.txt": "Hello there.",
    "talk.en.vtt": vtt("<v Ana>Hello there."),
    "talk.es.vtt": vtt("Hola a todos."),
    "talk.info.json": info("From the site", description="Clouds."),
    "talk.wav": silence(4),
    "titles.csv": "file;title;split\ntalk;From the table;\nb/transcript.vtt;Second;test\n",
    "broken.vtt": "WEBVTT\n\n00:61:00.000 --> 00:62:00.000\nHi.\n",
    "README.txt": "Author: Ana\nDate: today\n",
    "budget.csv": "item,cost\npaint,3\nbrush,4\n",
    "cover.png": b"\x89PNG",
    "jingle.wav": silence(1),
}
SKIPPED = ["talk.srt", "talk.txt", "README.txt", "budget.csv", "cover.png", "jingle.wav"]


@pytest.mark.parametrize("way", ["folder", "zip"])
def test_a_real_folder_gives_each_file_a_sensible_outcome_and_nothing_twice(team, way):
    inside = {f"talks/{name}": content for name, content in FOLDER.items()}
    files, prefix = (inside, "talks/") if way == "folder" else ({"talks.zip": zipped(FOLDER)}, "talks.zip/")
    expected = dict.fromkeys(FOLDER, "taken") | dict.fromkeys(SKIPPED, "skipped") | {"broken.vtt": "failed"}
    assert outcomes(send(team, files)["result"]["files"]) == {
        prefix + name: each for name, each in expected.items()
    }
    assert stored("title", "description", "language", "group", "declared_split", "media_name") == {
        "a-transcript": ("a-transcript", "", "en", "", "", "audio.wav"),
        "b-transcript": ("Second", "", "en", "", "test", "audio.wav"),
        "talk": ("From the table", "Clouds.", "en", "talk", "", "talk.wav"),
        "talk.es": ("From the table", "Clouds.", "es", "talk", "", "talk.wav"),
    }
    assert {each.key: each.media.read() for each in Recording.objects.exclude(key="talk.es")} == {
        "a-transcript": silence(2),
        "b-transcript": silence(3),
        "talk": silence(4),
    }
    before = list(Recording.objects.values())
    again = send(team, files)["result"]
    assert [again["recordings"], again["media"], sum(each["updated"] for each in again["files"])] == [0, 0, 0]
    assert list(Recording.objects.values()) == before


def test_a_namesake_from_another_folder_replaces_nothing_and_a_corrected_file_replaces_its_own(team):
    send(team, {"2023/intro.vtt": vtt("Old year.")})
    send(team, {"2024/intro.vtt": vtt("New year.")})
    report = send(
        team, {"all/2023/intro.vtt": vtt("Old year, corrected."), "all/2024/intro.vtt": vtt("New year.")}
    )
    assert [(each["replaced"], each["unchanged"]) for each in report["result"]["files"]] == [(1, 0), (0, 1)]
    assert stored("words__transcript") == {"intro": (" old year corrected ",), "2024-intro": (" new year ",)}


def test_details_join_recordings_stored_earlier_and_say_which_rows_fit_none(team):
    team.ingest(recording("talk"))
    table = "id,group,media\nTalk,series,https://media.example/talk.mp3\nlost,series,\n"
    report = send(team, {"details.csv": table})["result"]["files"][0]
    assert (report["updated"], report["warning"]) == (1, "No one recording is called lost.")
    assert stored("group", "media_name", "media_kind") == {
        "talk": ("series", "https://media.example/talk.mp3", "audio")
    }


def test_details_cannot_join_recordings_of_different_splits_and_then_change_nothing(team):
    team.ingest(recording("one", split="train"), recording("two", split="test"))
    team.queue()
    job = send(team, {"details.csv": "id,group\none,series\ntwo,series\n"})
    assert job["error"].startswith("details.csv, line 3: Recordings that share a group")
    assert stored("group") == {"one": ("",), "two": ("",)}


def test_a_videos_details_give_its_captions_their_language(team):
    send(team, {"charla.vtt": vtt("Hola."), "charla.info.json": info("Nubes", language="es")})
    assert stored("title", "language") == {"charla": ("Nubes", "es")}


def test_a_bad_archive_stops_nothing_else_and_a_named_stray_is_a_failure(team):
    files = {"bad.zip": zipped({"../out.vtt": vtt("Hi.")}), "cover.png": b"\x89PNG", "talk.vtt": vtt("Hi.")}
    assert outcomes(send(team, files)["result"]["files"]) == {
        "bad.zip": "failed",
        "cover.png": "failed",
        "talk.vtt": "taken",
    }


def test_the_command_takes_the_readers_options_and_leaves_nothing_unpacked(db, tmp_path, settings):
    packed = zipped({"odd.csv": ODD_TABLE})
    options = ["--columns", "text=Dijo,start=Cuando", "--keep-cuts"]
    assert command("ingest", "new", write(tmp_path, {"all.zip": packed}), *options)["utterances"] == 3
    assert list((settings.EARMARK_HOME / "uploads").iterdir()) == []


def test_a_folder_of_strays_alone_is_refused(db, tmp_path):
    with pytest.raises(CommandError, match=r"nothing to ingest.*cover\.png"):
        command("ingest", "new", write(tmp_path, {"cover.png": b"\x89PNG"}))


def test_an_nxt_corpus_in_an_upload_is_one_entry(team):
    words = '<nite:root xmlns:nite="http://nite.sourceforge.net/">{}</nite:root>'
    word = '<w nite:id="ES2002a.A.words0" starttime="1" endtime="2">Hello</w>'
    act = '<dact nite:id="d1"><nite:child href="ES2002a.A.words.xml#id(ES2002a.A.words0)"/></dact>'
    files = {
        "ami/words/ES2002a.A.words.xml": words.format(word),
        "ami/dialogueActs/ES2002a.A.dialog-act.xml": words.format(act),
    }
    assert outcomes(send(team, files)["result"]["files"]) == {"ami": "taken"}
    assert stored("utterance_count") == {"ES2002a": (1,)}
