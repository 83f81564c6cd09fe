import shutil

import pytest

from models_bench.keyphrase.passages import labelled_passages, unlabelled, whole_recording
from models_bench.keyphrase.systems import load_extractor
from models_bench.run_folder import WEIGHTS, read_curve
from models_bench.train import train
from tests.models_bench.keyphrase.neural.tiny_models import GENERATORS, MODELS
from tests.models_bench.releases import lesson, segmented, write_release
from workspace.errors import Refused
from workspace.progress import QUIET, Progress


class Listener(Progress):
    def __init__(self, stop_at=None):
        self.stop_at, self.steps, self.lines = stop_at, [], []

    def advance(self, stage, done, total):
        if stage == "Training":
            self.steps.append(done)
            if done == self.stop_at:
                raise KeyboardInterrupt

    def log(self, line):
        self.lines.append(line)


@pytest.mark.parametrize("model", MODELS)
def test_it_overfits_present_and_absent_phrases(model, lessons, tiny, tmp_path):
    train(model, lessons, tmp_path, settings=tiny[model])
    passages = labelled_passages(lessons, "paragraphs", "train")
    found = load_extractor(str(tmp_path))(list(map(unlabelled, passages)), QUIET)
    in_order = list if model in GENERATORS else sorted
    assert list(map(in_order, found)) == [in_order(passage.keyphrases) for passage in passages]


@pytest.mark.parametrize("model", MODELS)
def test_a_stopped_run_resumes_to_the_same_weights(model, lessons, tiny, tmp_path):
    settings = tiny[model] | {"steps": 6, "checkpoint_every": 2, "dropout": 0.2, "accumulation": 2}
    with pytest.raises(KeyboardInterrupt):
        train(model, lessons, tmp_path / "stopped", settings=settings, progress=Listener(stop_at=3))
    listener = Listener()
    train(model, lessons, tmp_path / "stopped", settings=settings, progress=listener)
    train(model, lessons, tmp_path / "unbroken", settings=settings)
    train(model, lessons, tmp_path / "reseeded", settings=settings, seed=1)

    stopped, unbroken, reseeded = (
        (read_curve(tmp_path / run), (tmp_path / run / WEIGHTS).read_bytes())
        for run in ("stopped", "unbroken", "reseeded")
    )
    assert listener.steps == [3, 4, 5, 6]
    assert stopped == unbroken != reseeded


@pytest.mark.parametrize("model", MODELS)
def test_odd_passages_train_and_get_an_answer_each(model, tiny, tmp_path):
    odd = [
        (["…"], ["🎨"]),
        (["word " * 300], ["word", "a; b"]),
        (["Hi </s>."], ["one two three four five six"]),
    ]
    recordings = [
        segmented("odd", "train", odd),
        segmented("ja", "train", [(["雲を描く。"], ["雲"])], code="ja"),
    ]
    release = write_release(tmp_path / "release", recordings)
    settings = tiny[model] | {"steps": 4, "batch_size": 1, "bfloat16": True}
    train(model, release, tmp_path / "run", settings=settings)

    extract = load_extractor(str(tmp_path / "run"))
    asked = [*labelled_passages(release, "paragraphs", "train"), whole_recording("silent", "en", "", [""])]
    assert len(extract(list(map(unlabelled, asked)), QUIET)) == 5
    assert extract([], QUIET) == []


@pytest.mark.parametrize(
    ("model", "limit", "cut_to"),
    [("t5", "input_tokens", "20 tokens"), ("one2set", "input_words", "20 words")],
)
def test_truncation_is_counted_in_training_and_in_prediction(model, limit, cut_to, tiny, tmp_path):
    paragraphs = [(["the " * 15], ["the"]), (["the " * 20], ["the"]), (["the"], ["the"])]
    release = write_release(tmp_path / "release", [segmented("talk", "train", paragraphs)])
    run = train(model, release, tmp_path / "run", settings=tiny[model] | {limit: 20, "steps": 1})
    assert run.findings == {
        "training_passages": 3,
        "truncated_training_passages": 1,
        "truncated_training_answers" if model == "t5" else "truncated_phrase_lists": 0,
    }
    assert run.notes == [f"1 of 3 training paragraphs were cut to {cut_to}."]

    listener = Listener()
    load_extractor(str(tmp_path / "run"))(labelled_passages(release, "paragraphs", "train"), listener)
    assert listener.lines == [f"1 of 3 segments were cut to {cut_to}."]


@pytest.mark.parametrize(
    ("changes", "steps", "passages"),
    [({"epochs": 2}, 8, 16), ({"most_steps": 3}, 3, 12), ({"most_steps": 3, "steps": 5}, 5, 16)],
)
def test_counts_bound_the_work(changes, steps, passages, lessons, tiny, tmp_path):
    run = train("segnet", lessons, tmp_path, settings=tiny["segnet"] | {"steps": None} | changes)
    assert (run.steps, len(read_curve(tmp_path)), run.findings["training_passages"]) == (
        steps,
        steps,
        passages,
    )


@pytest.mark.parametrize("model", ["t5", "one2set", "segnet"])
def test_a_train_split_without_phrases_is_refused(model, tiny, tmp_path):
    release = write_release(tmp_path / "release", [lesson("only", "test")])
    with pytest.raises(Refused, match="train split has no paragraphs with keyphrases"):
        train(model, release, tmp_path / "run", settings=tiny[model])


def test_another_runs_weights_are_refused(lessons, tiny, tmp_path):
    for model in ("one2set", "segnet"):
        train(model, lessons, tmp_path / model, settings=tiny[model] | {"steps": 0})
    shutil.copy(tmp_path / "one2set" / WEIGHTS, tmp_path / "segnet")
    with pytest.raises(Refused, match="does not belong with its run"):
        load_extractor(str(tmp_path / "segnet"))
