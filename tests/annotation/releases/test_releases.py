"""Releases, by the command and by the API."""

import hashlib
import io
import json
import zipfile

import pytest
from django.core.management import CommandError

from annotation.releases import write
from corpus.media import attach_media
from corpus.transcript import SPLITS
from tests.cast import ABSTRACT, command, recording, run_jobs, silence, summary, write_bundle
from tests.served import Home
from workspace.command import TerminalProgress
from workspace.models import Job

WHOLE = [{"text": "Clouds.", "utterances": [1]}, {"text": "Unlinked."}]
RECORDINGS = [
    recording("a", clips=2, annotations=[summary("zoe", [1], abstract=WHOLE), summary("yuri", [2, 12])]),
    recording("b", annotations=[summary("yuri", [3]), summary("xavier", [])]),
    recording("c", title="Unlabelled"),
]


@pytest.fixture
def release(team, released):
    team.ingest(*RECORDINGS)
    return lambda *options, **where: contents(released(*options, **where))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rows(files, table):
    every = [json.loads(line) for split in SPLITS for line in files[f"{table}/{split}.jsonl"].splitlines()]
    return sorted(every, key=lambda row: row.get("id") or (row["recording"], row["clip"]))


def left_out(files):
    return {
        (each["what"], each["why"]): each["count"] for each in json.loads(files["manifest.json"])["left_out"]
    }


def test_the_manifest_has_the_hash_of_every_other_file(team, release):
    team.upload({"a.wav": silence(1)})
    files = release("--media")
    manifest = json.loads(files.pop("manifest.json"))
    assert {name: each["sha256"] for name, each in manifest["files"].items()} == {
        name: hashlib.sha256(content).hexdigest() for name, content in files.items()
    }
    assert files[rows(files, "recordings")[0]["media"]] == silence(1)
    assert [manifest["split_plan"][split] for split in SPLITS] == [80, 10, 10]


def test_the_same_data_gives_the_same_bytes_also_in_another_data_folder(release, tmp_path):
    with Home(tmp_path / "elsewhere") as home:
        home.run("ingest", "streams", write_bundle(tmp_path / "same.jsonl", RECORDINGS))
        home.run("release", "streams", "--out", tmp_path / "theirs")
    assert release() == release(out="again") == contents(tmp_path / "theirs")


def test_the_order_in_which_recordings_arrived_does_not_change_the_bytes(team, release, tmp_path):
    first = release()
    team.project.slug = "earlier"
    team.project.save()
    command("ingest", "streams", write_bundle(tmp_path / "reversed.jsonl", RECORDINGS[::-1]))
    assert release(out="reversed") == first


def test_labels_go_under_one_pseudonym_a_person_with_the_earliest_as_reference(team, release):
    team.annotator.submit(team.annotator.claim(team.queue()), {"extract": [4], "abstract": ABSTRACT})
    files = release()
    a, b = rows(files, "summaries")
    assert [[label["extract"] for label in row["labels"]] for row in (a, b)] == [[[1], [2], [4]], [[3], []]]
    assert [a["reference"], b["reference"]] == [a["labels"][0], b["labels"][0]]
    assert a["labels"][1]["annotator"] == b["labels"][0]["annotator"]
    assert len({label["annotator"] for label in a["labels"] + b["labels"]}) == 4
    assert not [name for name in (b"zoe", b"yuri", b"xavier") if name in b"".join(files.values())]


def test_a_correction_is_released_in_the_place_of_the_first_label_and_a_draft_never(team, release):
    queue = team.queue(overlap=2, filters={"keywords": ["unlabelled"]})
    first = team.annotator.claim(queue)
    team.annotator.submit(first)
    team.colleague.submit(team.colleague.claim(queue))
    team.annotator.submit(first, {"extract": [7], "abstract": ABSTRACT})
    team.annotator.call("put", f"assignments/{first['id']}/draft/", {"extract": [9]})
    assert [label["extract"] for label in rows(release(), "summaries")[-1]["labels"]] == [[7], [0]]


def test_chitchat_is_left_out_and_counted_and_every_recording_is_listed(release):
    files = release()
    assert left_out(files).items() >= {("clips", "chit-chat"): 1, ("clips", "no summary label"): 1}.items()
    assert [
        (
            row["id"],
            len(row["utterances"]),
            row["chitchat_clips"],
            [each["text"] for each in row["abstracts"]],
        )
        for row in rows(files, "recordings")
    ] == [("a", 20, [1], ["Clouds. Unlinked."]), ("b", 10, [], []), ("c", 10, [], [])]
    kept = rows(release("--keep-chitchat", out="kept"), "summaries")
    assert [(row["recording"], row["clip"]) for row in kept] == [("a", 0), ("a", 1), ("b", 0)]


def test_what_a_filter_leaves_out_is_counted_and_an_empty_release_says_why(release, tmp_path):
    files = release("--min-clips", 2)
    assert [row["id"] for row in rows(files, "recordings")] == ["a"]
    assert left_out(files)["recordings", "filter: Recordings with at least 2 clips left"] == 2
    with pytest.raises(CommandError, match="At least 500 words"):
        release("--min-words", 500, out="empty")
    assert not (tmp_path / "empty").exists()


def test_a_release_never_overwrites_anything(team, release, tmp_path):
    first = release()
    team.ingest(recording("d"))
    for out in ("release", ".", "bundle.jsonl"):
        with pytest.raises(CommandError, match="choose a new folder"):
            release(out=out)
    assert contents(tmp_path / "release") == first


def test_the_download_is_the_folder_as_it_was_made_even_if_the_job_runs_twice(team, release):
    expected, made = release(), team.release()
    team.ingest(recording("later"))
    Job.objects.filter(pk=made["job"]).update(status="queued")
    run_jobs()
    response = team.researcher.get(f"/api/v1/releases/{made['id']}/download/", HTTP_ACCEPT="application/zip")
    body = response.getvalue()
    archive = zipfile.ZipFile(io.BytesIO(body))
    assert {name.partition("/")[2]: archive.read(name) for name in archive.namelist()} == expected
    assert int(response["Content-Length"]) == len(body)
    assert Job.objects.get(pk=made["job"]).status == "succeeded"


def test_a_commands_release_is_listed_with_a_job_that_has_ended(team, release):
    release()
    [listed] = team.researcher.call("get", "projects/streams/releases/")["results"]
    job = team.researcher.call("get", f"jobs/{listed['job']}/")
    assert (job["status"], bool(job["finished_at"])) == ("succeeded", True)


@pytest.mark.parametrize("key", ["a", "c"], ids=["already written", "yet to be read"])
def test_a_recording_that_is_erased_while_a_command_writes_is_in_no_release(
    team, release, tmp_path, monkeypatch, key
):
    def erase_after_the_first(_, stage, done, total):
        if done == 1:
            doomed = team.project.recordings.get(key=key)
            team.lead.call("post", f"recordings/{doomed.pk}/erase/", {"reason": "Asked to."})

    monkeypatch.setattr(write, "RECORDINGS_A_QUERY", 1)
    monkeypatch.setattr(TerminalProgress, "advance", erase_after_the_first)
    with pytest.raises(CommandError, match=f"{key} was erased meanwhile"):
        release()
    assert contents(tmp_path / "release").keys() <= {"manifest.json"}
    assert not team.project.releases.exists()


def test_an_unfinished_release_cannot_be_downloaded(team, release):
    started = team.researcher.call("post", "projects/streams/releases/", {}, 202)
    team.researcher.call("get", f"releases/{started['id']}/download/", status=409)


def test_speakers_are_numbered_in_every_table_and_the_text_is_left_alone(team, released):
    talk = recording("talk", clips=2, per_clip=2, annotations=[summary("zoe", [0, 2])])
    for utterance, speaker in zip(talk["utterances"], ["Ada", "Grace", "Grace", ""], strict=True):
        utterance["speaker"] = speaker
    talk["utterances"][0]["text"] = "Hello, Grace."
    team.ingest(talk)
    files = contents(released("--replace-speakers"))
    for table in ("recordings", "summaries"):
        said = [utterance for row in rows(files, table) for utterance in row["utterances"]]
        assert [each["speaker"] for each in said] == ["Speaker 1", "Speaker 2", "Speaker 2", ""]
        assert said[0]["text"] == "Hello, Grace."


def test_media_in_place_is_copied_and_a_link_or_a_lost_file_is_counted(team, release, tmp_path):
    team.ingest(recording("linked", media="https://example.org/talk.mp3"))
    for seconds, key in enumerate("ab", 1):
        sound = tmp_path / f"{key}.wav"
        sound.write_bytes(silence(seconds))
        attach_media([team.project.recordings.get(key=key)], sound, sound.name, "audio", "in place")
    (tmp_path / "b.wav").unlink()
    files = release("--media")
    assert [files.get(row["media"]) for row in rows(files, "recordings")] == [silence(1), None, None, None]
    assert {why: n for (what, why), n in left_out(files).items() if what == "media files"} == {
        "the file has gone": 1,
        "only a link is known": 1,
    }
