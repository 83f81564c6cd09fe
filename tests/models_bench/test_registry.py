import subprocess
import sys

import pytest

from models_bench.registry import BASELINES, TRAINABLE, resolve_settings
from models_bench.systems import board_of
from tests.models_bench.releases import keyphrase_splits, three_splits, write_release
from workspace.errors import Refused


@pytest.mark.parametrize("model", TRAINABLE)
def test_the_default_preset_comes_first(model):
    assert TRAINABLE[model].presets == ("default", "paper")


def test_a_name_stands_for_one_task_in_score_and_in_train():
    shared = {name: task for task, each in BASELINES.items() for name in each if name in TRAINABLE}
    assert shared == {name: TRAINABLE[name].task for name in ("bart-summarizer", "t5-summarizer", "wav2vec2")}
    with pytest.raises(Refused, match=r"t5 must be trained first.* name t5-summarizer"):
        board_of("t5")


def test_settings_may_be_typed_as_text():
    typed = {"steps": "7", "train_encoder": "true", "decay": "0.5", "training_words": "null"}
    settings = resolve_settings("vqvae", "default", typed)
    assert (settings.steps, settings.train_encoder, settings.decay, settings.training_words) == (
        7,
        True,
        0.5,
        None,
    )


@pytest.mark.parametrize(
    ("model", "preset", "changes", "field", "cause"),
    [
        ("lead", "default", {}, "model", "needs no training"),
        ("vae", "default", {}, "model", "no model named vae; choose from ranker, vqvae"),
        ("vqvae", "huge", {}, "preset", "choose default or paper"),
        ("vqvae", "default", {"step": 1}, "settings", "no setting named step"),
        ("vqvae", "default", {"steps": -1}, "settings", ">= 0 for `steps`"),
        ("vqvae", "default", {"decay": "nan"}, "settings", "for `decay`"),
    ],
)
def test_a_wrong_choice_is_named(model, preset, changes, field, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        resolve_settings(model, preset, changes)
    assert refusal.value.field == field


def test_only_training_needs_torch_and_it_says_what_to_install(tmp_path):
    recordings = three_splits() + keyphrase_splits()
    for row, _ in recordings:
        row.description = "A talk."
    release = write_release(tmp_path / "release", recordings)
    script = """
import sys
from pathlib import Path
from models_bench import predict, registry, score, train
release = Path(sys.argv[1])
plain = {name for each in registry.BASELINES.values() for name, it in each.items() if not it.on_request}
print({score.score(name, release).system for name in plain} == plain)
for model in registry.TRAINABLE:
    registry.resolve_settings(model, "paper", {})
print(sys.modules.keys() & registry.MODELS_EXTRA)
sys.modules["torch"] = None
train.train("vqvae", release, release.parent / "run")
"""
    ended = subprocess.run([sys.executable, "-c", script, release], capture_output=True, text=True)
    assert ended.stdout == "True\nset()\n"
    assert ended.stderr.endswith('run `pip install ".[models]"` in a clone of Earmark.\n')
    assert not (tmp_path / "run").exists()
