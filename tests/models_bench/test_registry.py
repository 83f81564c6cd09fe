import subprocess
import sys

import pytest

from models_bench.registry import TRAINABLE, check_settings, resolve_settings
from tests.models_bench.releases import three_splits, write_release
from workspace.errors import Refused


def test_the_default_preset_comes_first():
    assert TRAINABLE["vqvae"].presets == ("default", "paper")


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
        ("vae", "default", {}, "model", "no model named vae; choose vqvae"),
        ("vqvae", "huge", {}, "preset", "choose default or paper"),
        ("vqvae", "default", {"step": 1}, "settings", "no setting named step"),
        ("vqvae", "default", {"steps": -1}, "settings", ">= 0 for `steps`"),
        ("vqvae", "default", {"decay": "nan"}, "settings", "for `decay`"),
    ],
)
def test_a_wrong_choice_is_named(model, preset, changes, field, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        check_settings(model, preset, changes)
    assert refusal.value.field == field


def test_only_training_needs_torch_and_it_says_what_to_install(tmp_path):
    release = write_release(tmp_path / "release", three_splits())
    script = """
import sys
from pathlib import Path
from models_bench import predict, registry, score, train
release = Path(sys.argv[1])
print([score.score(name, release).clips for name in registry.BASELINES])
registry.check_settings("vqvae", "paper", {"steps": 1})
print(sys.modules.keys() & registry.MODELS_EXTRA)
sys.modules["torch"] = None
train.train("vqvae", release, release.parent / "run")
"""
    ended = subprocess.run([sys.executable, "-c", script, release], capture_output=True, text=True)
    assert ended.stdout == "[1, 1, 1, 1, 1]\nset()\n"
    assert ended.stderr.endswith('run `pip install ".[models]"` in a clone of Earmark.\n')
    assert not (tmp_path / "run").exists()
