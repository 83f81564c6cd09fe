from tests.cast import command, recording, run_jobs, summary


def paragraphs(annotator, *firsts):
    return {"task": "paragraphs", "annotator": annotator, "segments": [{"first": first} for first in firsts]}


def counts(recording, added=0, removed=0, changed=0):
    return {"recording": recording, "added": added, "removed": removed, "changed": changed}


def test_recordings_splits_and_labels_are_compared(team, released):
    team.ingest(
        recording(
            "kept", clips=2, split="train", annotations=[summary("zoe", [1, 11]), paragraphs("zoe", 0, 5)]
        ),
        recording(
            "moved", clips=2, split="train", annotations=[summary("zoe", [1]), paragraphs("yuri", 0, 3)]
        ),
        recording("short", split="test", annotations=[summary("zoe", [1])]),
    )
    before = released(out="before")
    team.ingest(
        # Its annotator is now the first, so everyone else's pseudonym changes.
        recording("added", clips=2, split="validation", annotations=[summary("xavier", [1])]),
        recording(
            "kept", clips=2, title="New", annotations=[summary("zoe", [1, 12]), paragraphs("yuri", 0, 2, 9)]
        ),
        recording("moved", clips=2, split="test"),
    )
    team.researcher.call("post", "projects/streams/split-plan/", {})

    found = command("diff", before, released("--min-clips", 2, out="after"))

    assert [
        (each["table"], each["before"], each["after"], each["recordings"]) for each in found.pop("labels")
    ] == [
        ("paragraphs", 2, 3, [counts("kept", added=1)]),
        (
            "summaries",
            4,
            4,
            [counts("added", added=1), counts("kept", changed=1), counts("short", removed=1)],
        ),
    ]
    assert found == {
        "same": False,
        "settings": [{"name": "filter: min clips", "before": "not set", "after": "2"}],
        "added": [{"recording": "added", "split": "validation"}],
        "removed": [{"recording": "short", "split": "test"}],
        "changed": [{"recording": "kept", "parts": ["title"]}],
        "moved": [{"recording": "moved", "before": "train", "after": "test"}],
    }
    assert command("diff", before, before)["same"]


def test_the_api_compares_as_a_job_and_the_page_shows_it(team):
    team.ingest(recording("a"))
    before = team.release()
    team.ingest(recording("<b>", split="test"))
    after = team.release()

    job = team.researcher.call("post", f"releases/{after['id']}/compare/", {"before": before["id"]}, 202)
    run_jobs()

    result = team.researcher.call("get", f"jobs/{job['id']}/")["result"]
    assert result["added"] == [{"recording": "<b>", "split": "test"}]
    page = team.researcher.open(f"/projects/streams/releases/{after['id']}/changes/")
    assert "<td>&lt;b&gt;</td>" in page.text


def test_another_projects_release_cannot_be_compared(team):
    team.ingest(recording("a"))
    ours = team.release()
    command("ingest", "other", team.folder / "bundle.jsonl")
    theirs = team.outsider.call("post", "projects/other/releases/", {})
    run_jobs()
    team.researcher.call("post", f"releases/{ours['id']}/compare/", {"before": theirs["id"]}, 404)
