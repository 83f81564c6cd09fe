import json

import pytest
from django.core.management import CommandError

from annotation.models import Release
from annotation.releases.format import listing_of, read_manifest, write_manifest
from annotation.releases.verify import verify_release
from tests.cast import command, recording, run_jobs, summary


@pytest.fixture
def folder(team, released):
    team.ingest(
        recording("a", group="series", split="train", annotations=[summary("zoe", [1])]),
        recording("b", split="test", annotations=[summary("zoe", [1])]),
    )
    return released()


def rewrite(folder, name, **fields):
    """Changes a file's only row, and the manifest to match."""
    (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | fields) + "\n")
    manifest = read_manifest(folder)
    manifest.files[name].sha256 = listing_of(folder / name).sha256
    write_manifest(folder, manifest)


def test_an_untouched_release_passes_also_beside_hidden_files(folder):
    (folder / ".gitattributes").write_text("*.parquet filter=lfs")
    assert command("verify", folder)["intact"]


def test_each_changed_missing_and_extra_file_is_named(folder):
    (folder / "README.md").write_text("Mine.")
    (folder / "parquet/summaries-test.parquet").unlink()
    (folder / "summaries/more.jsonl").touch()
    with pytest.raises(CommandError) as refusal:
        command("verify", folder)
    assert sorted(str(refusal.value).splitlines()) == [
        "README.md was changed after the release was made.",
        "parquet/summaries-test.parquet is missing.",
        "summaries/more.jsonl is not in the manifest.",
    ]


def test_a_recording_a_group_and_a_transcript_in_two_splits_are_each_named(folder):
    twin = json.loads((folder / "recordings/train.jsonl").read_text())["fingerprint"]
    rewrite(folder, "recordings/test.jsonl", group="series", fingerprint=twin)
    rewrite(folder, "summaries/test.jsonl", recording="a")
    assert verify_release(folder).problems == [
        "The recording a is in test and train.",
        "The group series is in test and train.",
        "The transcript of a and b is in test and train.",
    ]


def test_a_plan_may_part_a_group_on_purpose(team, released):
    team.ingest(recording("a", group="series", split="train"), recording("b", group="series", split="test"))
    team.researcher.call("post", "projects/streams/split-plan/", {"group_by": "recording"})
    assert verify_release(released()).intact


def test_the_job_also_knows_the_manifest_and_the_page_shows_its_verdict(team, folder):
    def verify():
        job = team.researcher.call("post", f"releases/{Release.objects.get().pk}/verify/", status=202)
        run_jobs()
        return team.researcher.call("get", f"jobs/{job['id']}/")["result"]["problems"]

    assert verify() == []
    rewrite(folder, "recordings/test.jsonl", title="Changed")
    [problem] = verify()
    assert "manifest is not the one" in problem
    assert problem in team.researcher.open("/projects/streams/releases/").text
