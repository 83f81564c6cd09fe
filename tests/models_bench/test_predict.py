import json

import pytest
from django.core.management import call_command

from models_bench.predict import predict
from models_bench.predictions import ClipPrediction
from workspace.errors import Refused


@pytest.fixture
def bundle(tmp_path):
    starts_and_lengths = [(0, 5), (10, 9), (20, 2), (30, 7), (700, 6), (900, 1)]
    utterances = [{"start": at, "end": at + 5, "text": "word " * words} for at, words in starts_and_lengths]
    path = tmp_path / "talks.jsonl"
    path.write_text(json.dumps({"id": "talk", "utterances": utterances}))
    return path


def test_the_command_prints_a_line_for_each_clip(bundle, capsys):
    call_command("predict", "longest", str(bundle))
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {"recording": "talk", "clip": 0, "extract": [0, 1, 3], "ranking": [1, 3, 0]},
        {"recording": "talk", "clip": 2, "extract": [4], "ranking": [4]},
        {"recording": "talk", "clip": 3, "extract": [], "ranking": []},
    ]


def test_the_lengths_of_clips_and_extracts_can_be_set(bundle):
    assert list(predict("longest", bundle, utterances=1, clip_seconds=1000)) == [
        ClipPrediction("talk", 0, [1], [1])
    ]


@pytest.mark.parametrize(
    ("system", "options", "cause"),
    [
        ("oracle", {}, "cannot predict"),
        ("lead", {"utterances": 0}, "at least one utterance"),
        ("lead", {"clip_seconds": 0}, "at least one second"),
    ],
)
def test_refusals(bundle, system, options, cause):
    with pytest.raises(Refused, match=cause):
        list(predict(system, bundle, **options))
