import json

import pytest
from django.core.management import call_command

from models_bench.predict import predict
from models_bench.train import train
from tests.cast import write_bundle
from tests.models_bench.releases import keyphrase_splits, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused


def talk(name, utterances, **labels):
    annotations = [
        {"task": task, "annotator": "a", "segments": [{"first": first} for first in firsts]}
        for task, firsts in labels.items()
    ]
    return {"id": name, "utterances": [{"text": text} for text in utterances], "annotations": annotations}


@pytest.fixture
def bundle(tmp_path):
    cut = talk("cut", ["The brush.", "A brush.", "The cloud."], paragraphs=[0, 2], chapters=[0])
    return write_bundle(tmp_path / "talks.jsonl", [cut, talk("bare", ["ochre, " * 100] * 4)])


def spans(predictions):
    return [(row.recording, row.first, row.last) for row in predictions]


def test_a_file_keeps_its_own_segments_and_a_bare_one_is_cut_evenly(bundle, capsys):
    call_command("predict", "tfidf", str(bundle))
    printed = capsys.readouterr()
    assert list(map(json.loads, printed.out.splitlines())) == [
        {"recording": "cut", "first": 0, "last": 1, "keyphrases": ["brush"]},
        {"recording": "cut", "first": 2, "last": 2, "keyphrases": ["cloud"]},
        {"recording": "bare", "first": 0, "last": 1, "keyphrases": ["ochre"]},
        {"recording": "bare", "first": 2, "last": 3, "keyphrases": ["ochre"]},
    ]
    assert "Cutting 1 transcript into paragraphs of about 200 words" in printed.err


def test_the_level_and_the_segmenter_can_be_chosen(bundle):
    assert spans(predict("yake", bundle, level="chapters")) == [("cut", 0, 2), ("bare", 0, 3)]
    assert spans(predict("yake", bundle, segmenter="no-boundary")) == [
        ("cut", 0, 1),
        ("cut", 2, 2),
        ("bare", 0, 3),
    ]


def test_a_segmenter_is_not_shown_the_files_segments(bundle):
    assert spans(predict("even", bundle)) == [("cut", 0, 2), ("bare", 0, 1), ("bare", 2, 3)]


def test_a_segmenters_run_cuts_a_bare_transcript_at_its_own_level(tmp_path):
    pytest.importorskip("lightgbm", reason="the segmenter needs the models extra")
    lessons, run = keyphrase_splits(), tmp_path / "run"
    settings = {"encoder": build_tiny_encoder(tmp_path / "encoder")["encoder"], "folds": 2, "trees": 5}
    train("segmenter", write_release(tmp_path / "release", lessons), run, level="chapters", settings=settings)
    said = [utterance.text for utterance in lessons[-1][0].utterances]
    # Its paragraphs must not be taken for the segments that were asked for.
    file = write_bundle(tmp_path / "talk.jsonl", [talk("talk", said, paragraphs=range(len(said)))])
    found = list(predict("tfidf", file, segmenter=str(run)))
    assert spans(found) == spans(predict(str(run), file))
    assert len(found) < len(said)
    assert found[0].keyphrases


@pytest.mark.parametrize(
    ("system", "segmenter", "cause"),
    [
        ("commonest", None, "cannot predict"),
        ("lead", "even", "only keyphrases need a segmenter"),
        ("tfidf", "yake", "yake gives paragraph keyphrases; name a segmenter's run"),
    ],
)
def test_refusals(bundle, system, segmenter, cause):
    with pytest.raises(Refused, match=cause):
        list(predict(system, bundle, segmenter=segmenter))
