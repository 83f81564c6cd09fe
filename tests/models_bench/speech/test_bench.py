"""Fine-tuning, scoring and the cascade, with tiny models."""

import json
from types import SimpleNamespace

import pytest
import torch

from models_bench.cascade import study as studies
from models_bench.cascade.results import TUNED, Hearing
from models_bench.cascade.study import Study, run_study
from models_bench.run_folder import read_run
from models_bench.score import score
from models_bench.speech.recogniser import load_recogniser
from models_bench.speech.wav2vec import Wav2Vec, least_steps
from models_bench.train import train
from tests.cast import command, run_jobs
from tests.models_bench.keyphrase.neural.tiny_models import build_tiny_generator
from tests.models_bench.releases import three_splits, write_predictions, write_release
from tests.models_bench.speech.sounds import build_tiny_wav2vec, speech, wav
from workspace.errors import Refused
from workspace.files import StoredFolder
from workspace.progress import QUIET

SAMPLES, [SAID] = speech(1)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    build_tiny_generator("t5", folder / "t5")
    return {
        "wav2vec2": {"base_model": build_tiny_wav2vec(folder / "w"), "steps": 250, "learning_rate": 0.003},
        "teaser": {
            "base_model": str(folder / "t5"),
            "steps": 2,
            "reads": "opening",
            "drafts": 1,
            "output_tokens": 4,
        },
    }


@pytest.fixture
def release(team, tmp_path):
    """A tiny model can only learn by heart, so the test talk has the training talk's sound."""
    others = {"train": [{"text": "Untimed."}, {"start": 90, "end": 92, "text": "After the end."}], "test": []}
    for split, more in others.items():
        talk = {"id": split, "split": split, "description": "We paint.", "utterances": [SAID, *more]}
        team.upload({f"{split}.jsonl": json.dumps(talk), f"{split}.wav": wav(SAMPLES)})
    command("release", "streams", "--out", tmp_path / "release", "--media")
    return tmp_path / "release"


def test_fine_tuning_learns_what_was_said_and_tells_what_it_left_out(release, tiny, tmp_path):
    run = train("wav2vec2", release, tmp_path / "run", settings=tiny["wav2vec2"])
    assert run.notes == ["Utterances left out: 1 with estimated times, 1 past the end of their sound."]
    assert [each.id for each in run.trained_on] == ["train"]
    train("wav2vec2", release, tmp_path / "raw", settings=tiny["wav2vec2"] | {"steps": 0})
    tuned, raw = (score(str(tmp_path / name), release).cer.value for name in ("run", "raw"))
    assert tuned < 0.7 * raw


@pytest.mark.parametrize(
    ("heard", "right"), [("a b", True), ("a b ", True), ("ab ", False), ("a ba", False), ("a a", False)]
)
def test_only_a_space_after_the_last_word_is_free(tiny, monkeypatch, heard, right):
    model = load_recogniser(tiny["wav2vec2"]["base_model"])
    sure = 30.0 * torch.eye(model.network.config.vocab_size)[model.letters(heard)]
    monkeypatch.setattr(model.network, "forward", lambda **_: SimpleNamespace(logits=sure[None]))
    assert (model.loss(SAMPLES, model.letters("a b")).item() < 0.01) == right


@pytest.mark.parametrize("letters", [[1, 2], [1, 2, 1], [1, 1], [2, 1, 1, 1, 2, 2]])
def test_the_least_steps_are_the_fewest_that_ctc_can_write_the_letters_in(letters):
    def fits(steps):
        chances = torch.zeros(steps, 3).log_softmax(1)
        return torch.ctc_loss(chances[:, None], torch.tensor([letters]), [steps], [len(letters)]).isfinite()

    assert fits(least_steps(letters))
    assert not fits(least_steps(letters) - 1)


def test_transcripts_made_elsewhere_are_scored(release, tmp_path):
    heard = {"recording": "test", "transcript": "good I'm seeing thumps up hello"}
    scores = score(write_predictions(tmp_path, heard), release)
    assert (scores.words, scores.wer.value, scores.deleted.value) == (7, 2 / 7, 1 / 7)
    assert score(write_predictions(tmp_path, heard | {"recording": "other"}), release).wer.value == 1


def test_changed_or_missing_media_is_refused(release, tiny, tmp_path):
    next((release / "media").iterdir()).write_bytes(wav(SAMPLES[::-1]))
    with pytest.raises(Refused, match="was changed after the release"):
        train("wav2vec2", release, tmp_path / "run", settings=tiny["wav2vec2"])
    with pytest.raises(Refused, match="release again, with the media"):
        train("wav2vec2", write_release(tmp_path / "bare", three_splits()), tmp_path / "other")


def test_the_cascade_fills_every_table_and_repeats_nothing(release, tiny, tmp_path, monkeypatch):
    out = tmp_path / "cascade"
    arguments = (Study(**tiny), release, out, StoredFolder(out), QUIET)
    cascade = run_study(*arguments)
    assert [len(table.rows) for table in cascade.tables()] == [4, 4, 4, 3, 5]
    wer = {each.hearing: each.wer.value for each in cascade.hearings}
    assert (
        cascade.wer_change.value
        == wer[Hearing(TUNED, "reference")] - wer[Hearing("wav2vec2", "reference")]
        < 0
    )
    forms = ["clean", "asr-like", "recognised"]
    assert [read_run(out / f"teaser-{form}").settings["form"] for form in forms] == forms
    monkeypatch.delattr(Wav2Vec, "hear")
    monkeypatch.delattr(studies, "load_writer")
    assert run_study(*arguments) == cascade


def test_the_cascade_is_a_job_with_a_page(team, release, tiny, monkeypatch):
    id = team.release(media=True)["id"]
    path = f"releases/{id}/cascade/"
    assert "hub" in team.researcher.call("post", path, tiny, 400)["detail"]
    team.researcher.call("post", f"releases/{team.release()['id']}/cascade/", {}, 409)
    team.researcher.call("get", path, status=409)
    monkeypatch.setattr("models_bench.cascade.jobs.require_hub_names", lambda *_: None)
    team.researcher.call("post", path, tiny | {"wav2vec2": tiny["wav2vec2"] | {"steps": 1}}, 202)
    run_jobs()
    assert len(team.researcher.call("get", path)["writings"]) == 4 * 5
    assert "Table 6" in team.researcher.open(f"/projects/streams/{path}").text
