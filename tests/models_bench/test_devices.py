"""Training spread over two processes."""

import json
from types import SimpleNamespace

import pytest

from models_bench.batches import Batches
from models_bench.devices import place, train_on_devices
from models_bench.run_folder import CurvePoint, read_curve, read_run
from models_bench.train import train
from tests.models_bench.releases import three_splits, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused
from workspace.progress import QUIET

torch = pytest.importorskip("torch", reason="training needs the models extra")

BATCHING = SimpleNamespace(epochs=1, steps=None, batch_size=4, accumulation=1, length_buckets=False)


def fit_line(steps, notes, folder, progress):
    """Example 0 alone reaches the second layer, so only one process at a time has a gradient for it."""
    from models_bench.training_loop import Stopwatch, take_steps

    torch.manual_seed(0)
    inputs, targets, met = torch.randn(24, 3), torch.randn(24), []
    model = torch.nn.ModuleList([torch.nn.Linear(3, 1), torch.nn.Linear(3, 1)])
    batches = Batches([1] * 24, BATCHING, 0)

    def backward(step):
        (batch,) = batches.of_step(step)
        met.extend(batch)
        loss = torch.cat([(model[at == 0](inputs[at]) - targets[at]) ** 2 for at in batch]).mean()
        loss.backward()
        (notes / f"{place().number}.json").write_text(json.dumps(met))
        return CurvePoint(step, loss.item())

    options = {"seed": 0, "checkpoint_every": 1, "stopwatch": Stopwatch(), "progress": progress}
    take_steps(
        model, torch.optim.Adam(model.parameters(), 0.1), backward, steps=steps, folder=folder, **options
    )
    return SimpleNamespace(device="CPU", weights=torch.nn.utils.parameters_to_vector(model.parameters()))


def test_two_processes_part_the_examples_and_resume_to_the_weights_that_one_reaches(tmp_path, monkeypatch):
    alone, spread = tmp_path / "alone", tmp_path / "spread"
    for folder in (alone, spread):
        folder.mkdir()
    expected = train_on_devices(fit_line, 12, tmp_path, alone, QUIET)
    train_on_devices(fit_line, 6, tmp_path, spread, QUIET)

    monkeypatch.setenv("TRAINING_DEVICES", "2")
    reached = train_on_devices(fit_line, 12, tmp_path, spread, QUIET)

    first, second = (json.loads((tmp_path / f"{number}.json").read_text()) for number in (0, 1))
    assert (len(first), sorted(first + second)) == (12, list(range(24)))
    torch.testing.assert_close(reached.weights, expected.weights)
    assert [each.loss for each in read_curve(spread)] == pytest.approx(
        [each.loss for each in read_curve(alone)], rel=1e-4
    )


def test_a_real_model_trains_on_two_processes(tmp_path, monkeypatch):
    monkeypatch.setenv("TRAINING_DEVICES", "2")
    release = write_release(tmp_path / "release", three_splits())
    settings = build_tiny_encoder(tmp_path / "encoder") | {"steps": 4}
    train("vqvae", release, tmp_path / "run", settings=settings)
    assert read_run(tmp_path / "run").device.startswith("2 × CPU")
    assert [each.step for each in read_curve(tmp_path / "run")] == [1, 2, 3, 4]


@pytest.mark.parametrize("count", ["0", "two", "-1", "1000"])
def test_a_count_that_makes_no_sense_is_refused(tmp_path, monkeypatch, count):
    monkeypatch.setenv("TRAINING_DEVICES", count)
    with pytest.raises(Refused, match="TRAINING_DEVICES must be"):
        train_on_devices(fit_line, 1, tmp_path, tmp_path, QUIET)
