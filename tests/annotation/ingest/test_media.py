"""Media that is stored, registered in place or linked."""

import pytest

from corpus.media import Playable, open_media, playable
from corpus.models import Recording
from tests.annotation.ingest.folders import encoded, send, stored, vtt, write
from tests.cast import command, recording, run_jobs, silence

VIDEO = "aqz-KE-bpKQ"


@pytest.mark.parametrize(
    ("name", "codecs", "kind", "warning"),
    [
        ("talk.webm", ("webm", "libopus"), "audio", ""),
        ("talk.webm", ("webm", "libopus", "libvpx"), "video", ""),
        ("talk.mp3", ("mp3", "libmp3lame"), "audio", ""),
        ("talk.m4a", ("mp4", "alac"), "audio", "Most browsers do not play its sound (alac)"),
        ("talk.mp4", ("mp4", "aac", "mpeg4"), "video", "Many browsers do not show its picture (mpeg4)"),
        ("talk.avi", ("avi", "pcm_s16le", "mpeg4"), "video", "Browsers do not play AVI files"),
    ],
)
def test_media_is_judged_by_its_content(team, name, codecs, kind, warning):
    report = send(team, {"talk.vtt": vtt("Hi."), name: encoded(*codecs)})["result"]["files"][1]
    assert (report["warning"].partition(".")[0], stored("media_kind")) == (warning, {"talk": (kind,)})


def test_a_playlist_is_not_followed_to_the_file_that_it_names(db, tmp_path, monkeypatch):
    playlist = "ffconcat version 1.0\nfile real.wav\n"
    monkeypatch.chdir(write(tmp_path, {"talk.vtt": vtt("Hi."), "talk.mp4": playlist, "real.wav": silence(2)}))
    assert command("ingest", "new", "talk.vtt", "talk.mp4")["files"][1]["warning"].startswith(
        "It will not play"
    )


def test_media_much_shorter_than_its_transcript_is_reported(team):
    team.ingest(recording("talk"))
    report = send(team, {"talk.wav": silence(1)})["result"]["files"][0]
    assert report["warning"] == "It ends before the transcript of talk does."


def test_replaced_media_is_deleted_once_no_recording_has_it(
    team, settings, django_capture_on_commit_callbacks
):
    def kept_after(files):
        with django_capture_on_commit_callbacks(execute=True):
            send(team, files)
        return sorted(file.read_bytes() for file in (settings.EARMARK_HOME / "media").iterdir())

    team.ingest(recording("one"), recording("two"))
    assert kept_after({"one.wav": b"old", "two.wav": b"old"}) == [b"old"]
    assert kept_after({"one.wav": b"new"}) == [b"new", b"old"]
    assert kept_after({"two.wav": b"new"}) == [b"new"]


def test_a_namesake_found_in_another_folder_does_not_displace_media(team):
    send(team, {"a/talk.vtt": vtt("Hi."), "a/talk.wav": silence(2)})
    assert "talk has media already" in send(team, {"b/talk.wav": silence(3)})["error"]
    assert Recording.objects.get().media.read() == silence(2)


def test_media_in_place_plays_with_no_copy_and_outlives_an_erasure(team, tmp_path, settings):
    folder = write(tmp_path / "in", {"talk.vtt": vtt("Hi."), "talk.wav": silence(2)})
    assert [command("ingest", "streams", folder, "--in-place")["media"] for _ in range(2)] == [1, 0]
    talk = Recording.objects.get()
    with open_media(talk) as file:
        assert file.read() == team.lead.get(playable(talk).url).getvalue() == silence(2)
    assert not (settings.EARMARK_HOME / "media").exists()
    team.lead.call("post", f"recordings/{talk.pk}/erase/", {"reason": "Asked to."})
    run_jobs()
    assert (folder / "talk.wav").read_bytes() == silence(2)


@pytest.mark.parametrize(
    ("link", "plays"),
    [
        ("https://media.example/a.mp3?key=1", Playable("https://media.example/a.mp3?key=1", "audio")),
        ("https://media.example/stream", Playable("https://media.example/stream", "video")),
        (
            f"https://youtu.be/{VIDEO}?t=3",
            Playable(f"https://www.youtube-nocookie.com/embed/{VIDEO}", "youtube"),
        ),
        ("file:///talk.mp3", None),
    ],
)
def test_a_bundles_link_is_handed_to_the_browser(team, link, plays):
    team.ingest(recording("talk", media=link))
    talk = Recording.objects.get()
    assert (playable(talk), open_media(talk)) == (plays, None)


def test_a_link_is_edited_and_widens_the_policy_only_where_it_plays(team):
    team.ingest(recording("talk"), recording("other"))
    talk, other = (f"recordings/{each.pk}/" for each in Recording.objects.order_by("id"))

    def widened(page):
        policy = team.lead.open(f"/projects/streams/{page}")["Content-Security-Policy"]
        return [each.split()[0] for each in policy.partition("frame-ancestors 'none'")[2].split(";") if each]

    team.lead.call("patch", talk, {"media_url": "javascript:alert(1)"}, 400)
    team.lead.call("patch", talk, {"media_url": "https://media.example/a.mp3"})
    assert widened(talk) == ["media-src"]
    team.lead.call("patch", talk, {"media_url": f"https://www.youtube.com/watch?v={VIDEO}"})
    assert [widened(page) for page in (talk, other, "recordings/", "")] == [
        ["script-src", "frame-src"],
        [],
        [],
        [],
    ]
    team.lead.call("patch", talk, {"media_url": ""})
    assert (widened(talk), stored("media_kind")["talk"]) == ([], ("",))
