"""Summaries that are text, on a leaderboard beside those that are picks."""

import pytest

from models_bench.score import score
from tests.cast import recording, summary
from tests.models_bench.releases import three_splits, write_predictions, write_release
from tests.models_bench.test_leaderboard import named, upload
from workspace.errors import Refused


def test_uploaded_abstracts_are_scored_compared_and_browsed_by_rouge(team):
    label = summary("a", [0], abstract=[{"text": "The host paints clouds.", "utterances": [0]}])
    team.ingest(recording("talk", split="test", annotations=[label]))
    release = team.release()["id"]
    upload(team, release, {"recording": "talk", "clip": 0, "abstract": "The host paints trees."})
    entries = named(team, release, "task=summaries")
    mine, lead = entries["mine.jsonl"], entries["lead"]
    [example] = team.researcher.call("get", f"entries/{mine}/examples/")["results"]
    assert example["figure"] == pytest.approx(0.75)
    assert [mark["text"].strip() for mark in example["predicted"] if mark["matched"]] == ["The host paints"]
    comparison = team.researcher.call("get", f"entries/{lead}/against/{mine}/")
    assert (comparison["differences"][0]["figure"], comparison["wins"]) == ("ROUGE-1", None)
    assert team.researcher.open("/projects/streams/models/").text.count("Errors of mine.jsonl") == 1


def test_a_file_may_not_mix_extracts_and_abstracts(tmp_path):
    rows = [
        {"recording": "final", "clip": 0, "extract": [1]},
        {"recording": "final", "clip": 1, "abstract": "A."},
    ]
    with pytest.raises(Refused, match="line 2: a file must hold only extracts or only abstracts"):
        score(write_predictions(tmp_path, *rows), write_release(tmp_path / "release", three_splits()))
