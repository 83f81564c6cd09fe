import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from django.core.management import CommandError, call_command
from filelock import FileLock

from annotation.releases.format import release_hash
from models_bench.predict import predict
from models_bench.run_folder import CURVE, LOCK, WEIGHTS, read_curve, read_run
from models_bench.score import score
from models_bench.train import train
from tests.models_bench.releases import babble, label, recording, three_splits, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused
from workspace.progress import Progress

pytest.importorskip("torch", reason="training needs the models extra")

KILLED_RUN = """
import json, os, signal, sys
from pathlib import Path
from models_bench.train import train
from workspace.progress import Progress

class Kill(Progress):
    def advance(self, stage, done, total):
        if (stage, done) == ("Training", 13):
            os.kill(os.getpid(), signal.SIGKILL)

train("vqvae", Path(sys.argv[1]), Path(sys.argv[2]), settings=json.loads(sys.argv[3]), progress=Kill())
"""


class Listener(Progress):
    def __init__(self):
        self.stages, self.lines = {}, []
        self.heard = threading.Event()

    def advance(self, stage, done, total):
        self.stages.setdefault(stage, []).append(done)
        self.heard.set()

    def log(self, line):
        self.lines.append(line)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return build_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("release"), three_splits())


@pytest.fixture(scope="module")
def run(tmp_path_factory, release, tiny):
    folder = tmp_path_factory.mktemp("run")
    train("vqvae", release, folder, settings=tiny)
    return folder


def result(folder):
    return (folder / WEIGHTS).read_bytes(), read_curve(folder), read_run(folder).findings


def test_a_run_describes_itself(run, release, tiny):
    record = read_run(run)
    assert (record.model, record.preset, record.seed, record.steps) == ("vqvae", "default", 0, 20)
    assert record.release_hash == release_hash(release)
    assert record.settings.items() >= tiny.items()
    assert set(record.packages) == {"earmark", "torch", "transformers", "safetensors"}
    assert [seen.id for seen in record.trained_on] == ["unlabelled"]
    assert [seen.id for seen in record.tuned_on] == ["held-out"]
    assert [point.step for point in read_curve(run)] == list(range(1, 21))
    assert {path.name for path in run.iterdir()} - {LOCK} == {
        "plan.json",
        "run.json",
        CURVE,
        WEIGHTS,
        "model",
    }


def test_the_tuned_p_is_the_best_on_validation(run, release):
    findings = read_run(run).findings
    scored = score(str(run), release, split="validation").at[5].f1.value
    assert scored == pytest.approx(findings["f1_by_prominent_codes"][str(findings["prominent_codes"])])
    assert scored == pytest.approx(max(findings["f1_by_prominent_codes"].values()))


def test_it_overfits_a_few_utterances(tmp_path, tiny):
    texts = ["paint the sky in blue", "blend a cloud with white", "save your work very often"]
    release = write_release(tmp_path / "release", [recording("talk", "train", [texts])])
    train("vqvae", release, tmp_path / "run", settings=tiny | {"steps": 200, "learning_rate": 0.1})
    curve = read_curve(tmp_path / "run")
    assert curve[0].measures["reconstruction"] > 2
    assert curve[-1].measures["reconstruction"] < 0.2


@pytest.mark.parametrize("train_encoder", [False, True])
def test_a_killed_run_resumes_to_the_same_result(tmp_path, release, tiny, train_encoder):
    settings = tiny | {"dropout": 0.2, "restart_after": 2, "accumulation": 2, "train_encoder": train_encoder}
    killed = tmp_path / "killed"
    subprocess.run([sys.executable, "-c", KILLED_RUN, release, killed, json.dumps(settings)])
    assert len(read_curve(killed)) == 13
    with pytest.raises(Refused, match="has not finished"):
        read_run(killed)
    with pytest.raises(Refused, match="differs in its seed"):
        train("vqvae", release, killed, seed=1, settings=settings)

    listener = Listener()
    train("vqvae", release, killed, settings=settings, progress=listener)
    train("vqvae", release, tmp_path / "unbroken", settings=settings)
    assert listener.stages == {"Training": list(range(11, 21)), "Tuning": [1, 2]}
    assert result(killed) == result(tmp_path / "unbroken")


def test_the_curve_is_readable_before_and_during_a_write(tmp_path):
    assert read_curve(tmp_path / "not-yet") == []
    (tmp_path / CURVE).write_text('{"step":1,"loss":2.5}\n{"step":2,"lo')
    assert [(point.step, point.loss) for point in read_curve(tmp_path)] == [(1, 2.5)]


def test_a_finished_run_is_returned_as_it_is(run, release, tiny):
    listener, before = Listener(), read_run(run)
    assert train("vqvae", release, run, settings=tiny, progress=listener) == before
    assert listener.stages == {}
    with pytest.raises(Refused, match="differs in its settings"):
        train("vqvae", release, run, settings=tiny | {"steps": 21})


def test_a_second_trainer_waits_for_the_folder(tmp_path, release, tiny):
    listener = Listener()
    with ThreadPoolExecutor() as pool:
        with FileLock(tmp_path / LOCK):
            waiting = pool.submit(train, "vqvae", release, tmp_path, settings=tiny, progress=listener)
            assert listener.heard.wait(60)
            assert [path.name for path in tmp_path.iterdir()] == [LOCK]
        assert waiting.result().steps == 20


@pytest.mark.parametrize("name", ["notes.txt", WEIGHTS])
def test_a_folder_with_other_files_is_left_alone(tmp_path, release, tiny, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(Refused, match=f"holds other files, such as {name}"):
        train("vqvae", release, tmp_path, settings=tiny)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_the_seed_matters_and_test_labels_do_not(run, tmp_path, release, tiny):
    relabelled = write_release(tmp_path / "release", three_splits(test_extract=[7]))
    train("vqvae", relabelled, tmp_path / "same", settings=tiny)
    train("vqvae", release, tmp_path / "other", seed=1, settings=tiny)
    assert result(tmp_path / "same") == result(run)
    assert read_curve(tmp_path / "other") != read_curve(run)


def test_predictions_score_as_their_run_does(run, release, tmp_path):
    file = tmp_path / "picks.jsonl"
    file.write_bytes(
        msgspec.json.Encoder().encode_lines(predict(str(run), release / "recordings/test.jsonl"))
    )
    assert msgspec.structs.replace(score(str(file), release), system=str(run)) == score(str(run), release)


@pytest.mark.parametrize(("seed", "how"), [(1, "trained"), (2, "tuned")])
def test_a_run_is_not_scored_on_a_transcript_that_it_saw(run, tmp_path, seed, how):
    release = write_release(tmp_path, [recording("renamed", "test", babble(seed), {0: [label([0])]})])
    with pytest.raises(Refused, match=f"was {how} on the transcript of renamed"):
        score(str(run), release)


@pytest.mark.parametrize(
    ("codes", "prominent", "notes"),
    [(64, 50, ["No validation clip is labelled, so P stays at 50."]), (8, 8, [])],
)
def test_only_selected_clips_are_trained_on_and_p_is_not_tuned_without_labels(
    tmp_path, tiny, codes, prominent, notes
):
    release = write_release(
        tmp_path / "release", [recording("talk", "train", babble(0, clips=3), selected=[1])]
    )
    record = train("vqvae", release, tmp_path / "run", settings=tiny | {"steps": 0, "codes": codes})
    assert (record.findings["training_utterances"], record.findings["prominent_codes"]) == (12, prominent)
    assert record.notes == notes


def test_an_empty_train_split_is_refused(tmp_path, tiny):
    release = write_release(tmp_path / "release", three_splits()[1:])
    with pytest.raises(Refused, match="train split has no utterance"):
        train("vqvae", release, tmp_path / "run", settings=tiny)


def test_a_base_model_that_fails_to_load_leaves_the_folder_usable(tmp_path, release, tiny):
    (tmp_path / "empty").mkdir()
    with pytest.raises(Refused, match="could not be loaded"):
        train("vqvae", release, tmp_path / "run", settings=tiny | {"encoder": str(tmp_path / "empty")})
    assert train("vqvae", release, tmp_path / "run", settings=tiny).steps == 20


def test_the_command_takes_the_paper_preset_and_settings(tmp_path, release, tiny, capsys):
    changes = [f"--set={name}={value}" for name, value in (tiny | {"steps": 2}).items()]
    call_command("train", "vqvae", str(release), f"--out={tmp_path}", "--preset=paper", "--seed=3", *changes)
    assert "Live codes" in capsys.readouterr().out
    record = read_run(tmp_path)
    assert (record.preset, record.seed, record.steps, record.settings["train_encoder"]) == (
        "paper",
        3,
        2,
        True,
    )
    assert score(str(tmp_path), release, split="validation").at[5].f1.value == record.findings["tuning_f1"]
    with pytest.raises(CommandError, match="NAME=VALUE"):
        call_command("train", "vqvae", str(release), f"--out={tmp_path}", "--set=steps")


def test_a_downloaded_encoder_is_pinned_and_says_that_it_knows_only_english(tmp_path):
    from huggingface_hub import snapshot_download

    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        snapshot_download(name, allow_patterns=["config.json", "model.safetensors"])
    except OSError:
        pytest.skip(f"{name} cannot be downloaded from Hugging Face")
    texts = ["Hoy vamos a pintar un cielo con nubes.", "Primero elegimos un pincel muy suave."]
    release = write_release(tmp_path / "release", [recording("charla", "train", [texts], code="es")])
    record = train("vqvae", release, tmp_path / "run", settings={"encoder": name, "steps": 2})
    assert len(record.base_model_revision) == 40
    assert f"{name} knows only English, and this text is in es" in record.notes[0]
    [prediction] = predict(str(tmp_path / "run"), release / "recordings/train.jsonl")
    assert prediction.extract == [0, 1]
