"""Ingest, by the API and by the command."""

import json

import pytest
from django.core.management import CommandError

from annotation.models import Label
from corpus.models import Clip, Recording
from tests.cast import command, let_lapse, recording, run_jobs, silence, summary, write_bundle
from workspace.models import Project

CAPTIONS = {
    "web.vtt": "WEBVTT\n\n00:00.000 --> 00:02.000\nHello there.\n",
    "sub.srt": "1\r\n00:00:00,000 --> 00:00:02,000\r\nHello again.\r\n",
    "heard.json": json.dumps({"segments": [{"start": 0, "end": 2, "text": " Hello at last."}]}),
}


def lines(*recordings):
    return "".join(json.dumps(each) + "\n" for each in recordings)


def stored(team, *fields):
    rows = team.lead.call("get", "projects/streams/recordings/")["results"]
    return [tuple(row[field] for field in fields) for row in rows]


def imported(team):
    rows = team.lead.call("get", "projects/streams/labels/?current=true&kind=summary")["results"]
    return {(row["annotator"], row["clip"]): row["content"] for row in rows}


def everything():
    return [list(model.objects.values()) for model in (Recording, Clip, Label)]


def test_every_format_is_taken_and_a_second_time_adds_nothing(team):
    files = CAPTIONS | {"all.jsonl": lines(recording("talk", annotations=[summary("a", [1])]))}
    files["web.wav"] = silence(2)
    counts = ("recordings", "clips", "utterances", "labels", "media", "failed")
    first = team.upload(files)["result"]
    before = everything()
    second = team.upload(files)["result"]
    assert [[report[name] for name in counts] for report in (first, second)] == [[4, 4, 13, 1, 1, 0], [0] * 6]
    assert everything() == before
    assert stored(team, "key", "has_media") == [
        ("web", True),
        ("sub", False),
        ("heard", False),
        ("talk", False),
    ]


def test_the_command_reads_a_folder_makes_the_project_and_adds_nothing_twice(db, tmp_path):
    for name, text in (CAPTIONS | {"notes.pdf": "%PDF", "._web.vtt": "\0"}).items():
        (tmp_path / name).write_text(text)
    assert [command("ingest", "New talks", tmp_path)["recordings"] for _ in range(2)] == [3, 0]
    assert Project.objects.get().slug == "new-talks"


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        ('{"id": "cut off", "utter', "JSON"),
        ('{"utterances": [{"text": "Hi."}]}', "id"),
        ('{"id": "b", "utterances": [{"start": 1}]}', "text"),
        (json.dumps(recording("good", per_clip=2)), "good"),
        (json.dumps(recording("b", annotations=[summary("a", [99])])), "99"),
        (json.dumps(recording("b", annotations=[summary("a", [1], clips=[0], clip_seconds=60)])), "60"),
    ],
    ids=["cut off", "no id", "no text", "id twice", "pick past the end", "other clip length"],
)
def test_a_bad_file_is_named_with_its_line_and_cause_and_stores_not_even_a_project(
    db, tmp_path, second_line, cause
):
    (tmp_path / "bad.jsonl").write_text(lines(recording("good")) + second_line + "\n")
    with pytest.raises(CommandError, match=rf"bad\.jsonl.*line 2\b.*{cause}"):
        command("ingest", "new", tmp_path / "bad.jsonl")
    assert (Project.objects.count(), everything()) == (0, [[], [], []])


def test_a_bad_upload_goes_by_its_own_name_and_does_not_hold_up_a_good_one(team, settings):
    bad = {"bad.jsonl": lines(recording("talk")) + "{\n"}
    alone = team.upload(bad)
    assert (alone["status"], alone["error"][:17]) == ("failed", "bad.jsonl, line 2")
    both = team.upload(bad | {"web.vtt": CAPTIONS["web.vtt"]})
    assert [each["error"] for each in both["result"]["files"]] == [alone["error"], None]
    assert stored(team, "key") == [("web",)]
    assert list((settings.EARMARK_HOME / "jobs").iterdir()) == []


def test_a_clip_holds_the_utterances_that_start_in_it_and_an_empty_one_is_not_stored(team):
    starts = [0, 299.999, 300, 900]
    team.ingest({"id": "talk", "utterances": [{"start": at, "end": at + 5, "text": "Hi."} for at in starts]})
    queue, clips = team.queue(), {}
    while assignment := team.annotator.claim(queue):
        clips[assignment["clip"]] = [each["index"] for each in assignment["utterances"]]
        team.annotator.submit(assignment)
    assert (clips, stored(team, "duration_ms")) == ({0: [0, 1], 1: [2], 3: [3]}, [(905_000,)])


def test_a_transcript_that_nobody_has_worked_on_is_replaced_also_in_its_queue(team):
    team.ingest(recording("talk", clips=2))
    queue = team.queue()
    assert team.ingest(recording("talk", per_clip=3)).files[0].replaced == 1
    assignment = team.annotator.claim(queue)
    team.annotator.submit(assignment)
    assert (len(assignment["utterances"]), team.annotator.claim(queue)) == (3, None)


@pytest.mark.parametrize("work", ["claim", "draft", "label"])
def test_work_fixes_the_transcript_and_the_clip_length(team, work):
    team.ingest(recording("talk"))
    assignment = team.annotator.claim(team.queue())
    if work == "draft":
        team.annotator.call("put", f"assignments/{assignment['id']}/draft/", {"extract": [1]})
        team.annotator.call("post", f"assignments/{assignment['id']}/hand-back/")
    elif work == "label":
        team.annotator.submit(assignment)
    before = everything()
    error = team.ingest(recording("new"), recording("talk", per_clip=3)).files[0].error
    assert "line 2" in error
    assert "talk has labels or work in hand" in error
    team.lead.call("patch", "projects/streams/", {"clip_seconds": 60}, 409)
    assert everything() == before


def test_a_claim_that_lapsed_with_no_draft_does_not_fix_the_transcript(team):
    team.ingest(recording("talk"))
    let_lapse(team.annotator.claim(team.queue()))
    assert team.ingest(recording("talk", per_clip=3)).files[0].error is None


def test_a_new_clip_length_cuts_the_recordings_and_their_queues_again(team):
    team.ingest(recording("talk"))
    queue = team.queue()
    team.lead.call("patch", "projects/streams/", {"clip_seconds": 60}, 202)
    run_jobs()
    assert team.lead.call("get", f"queues/{queue.pk}/")["progress"]["tasks"] == 5


@pytest.mark.parametrize("step", [1, -1], ids=["in the order of its times", "in another order"])
def test_a_transcript_is_known_again_after_a_new_clip_length(team, step):
    talk = recording("talk", clips=2)
    talk["utterances"] = talk["utterances"][::step]
    team.ingest(talk)
    team.lead.call("patch", "projects/streams/", {"clip_seconds": 70}, 202)
    run_jobs()
    team.project.refresh_from_db()
    assert team.ingest(talk).files[0].unchanged == 1


@pytest.mark.parametrize(
    "uploads",
    [
        [["Été.WAV", "été.vtt"]],
        [["été.vtt"], ["e\u0301te\u0301.wav"]],
        [["été.wav"], ["été.vtt"], ["été.wav"]],
    ],
    ids=["before", "after", "too early and again"],
)
def test_media_joins_the_transcript_of_its_name(team, uploads):
    for names in uploads:
        team.upload({name: CAPTIONS["web.vtt"] if name.endswith("vtt") else silence(1) for name in names})
    assert stored(team, "key", "has_media") == [("été", True)]


def test_media_that_a_bundle_names_is_awaited_and_media_of_no_recording_is_refused(team):
    report = team.upload({"all.jsonl": lines(recording("talk", media="videos/take-2.wav"))})["result"]
    assert "take-2.wav" in report["warnings"][0]
    assert "stray.wav: no recording has this name" in team.upload({"stray.wav": silence(1)})["error"]
    team.upload({"take-2.wav": silence(1)})
    assert stored(team, "has_media") == [(True,)]


def test_an_imported_summary_is_shared_among_the_clips_that_it_covers(team):
    abstract = [
        {"text": "Both.", "utterances": [1, 12]},
        {"text": "Named.", "clip": 1},
        {"text": "Unlinked."},
    ]
    everywhere = summary("all", [12, 1], abstract=abstract)
    listed = summary("some", [12], clips=[1, 2], clip_seconds=300)
    team.ingest(recording("talk", clips=3, annotations=[everywhere, listed]))
    assert imported(team) == {
        ("all", 0): {"extract": [1], "abstract": "Both."},
        ("all", 1): {"extract": [12], "abstract": "Both. Named."},
        ("all", 2): {"chitchat": True},
        ("some", 1): {"extract": [12]},
        ("some", 2): {"chitchat": True},
    }


def test_a_changed_imported_label_is_a_revision_and_never_replaces_a_persons_own_work(team):
    team.ingest(recording("talk", annotations=[summary("a", [1])]))
    team.annotator.submit(team.annotator.claim(team.queue()), {"chitchat": True})
    team.ingest(recording("talk", annotations=[summary("a", [2]), summary("annotator", [3])]))
    assert list(Label.objects.order_by("id").values_list("annotator", "revision", "current", "content")) == [
        ("a", 1, False, {"extract": [1]}),
        ("annotator", 1, True, {"chitchat": True}),
        ("a", 2, True, {"extract": [2]}),
        ("annotator", 1, True, {"extract": [3]}),
    ]


def test_two_files_cannot_give_one_id_different_transcripts(db, tmp_path):
    files = [write_bundle(tmp_path / f"{n}.jsonl", [recording("talk", per_clip=n)]) for n in (1, 2)]
    with pytest.raises(CommandError, match=r"2\.jsonl.*1\.jsonl"):
        command("ingest", "streams", *files)
    assert Recording.objects.get().utterance_count == 1


def test_the_photoshop_tutorials_are_ingested_with_their_fifteen_faulty_times_reported(db, samples):
    report = command("ingest", "pstuts", samples / "data/pstuts.jsonl.gz")
    assert (report["recordings"], report["estimated_utterances"]) == (76, 15)
    assert "15 utterances" in report["files"][0]["summary"]


def test_labels_in_two_files_of_one_run_are_both_kept_and_kept_once(team):
    files = [
        write_bundle(team.folder / f"{pick}.jsonl", [recording("talk", annotations=[summary("a", [pick])])])
        for pick in (0, 1)
    ]
    assert [team.ingest_files(*files).labels for _ in range(2)] == [2, 0]
    assert [label.content for label in Label.objects.filter(current=True)] == [
        {"extract": [0]},
        {"extract": [1]},
    ]


def test_a_label_that_is_now_declared_model_made_is_revised_and_the_report_says_so(team):
    team.ingest(recording("talk", annotations=[summary("a", [0])]))
    report = team.ingest(recording("talk", annotations=[summary("a", [0], model_made=True)]))
    assert report.files[0].revised_labels == 1
    assert Label.objects.get(current=True).model_made
