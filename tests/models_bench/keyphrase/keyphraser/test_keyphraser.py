import shutil

import pytest

pytest.importorskip("lightgbm", reason="install the models extra")

from models_bench.keyphrase.keyphraser.extractor import load
from models_bench.keyphrase.passages import labelled_passages, unlabelled, whole_recording
from models_bench.run_folder import read_curve, read_run
from models_bench.train import train
from tests.models_bench.releases import TOPICS, keyphrase_splits, lesson, segmented, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused
from workspace.progress import QUIET, Progress


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    encoder = build_tiny_encoder(tmp_path_factory.mktemp("encoder"))["encoder"]
    small = {"width": 16, "folds": 2, "least_steps": 60, "learning_rate": 0.02, "trees": 5}
    return small | {"encoder": encoder, "excerpt_words": 64, "checkpoint_every": 20}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("release"), keyphrase_splits())


@pytest.fixture(scope="module")
def run(tmp_path_factory, release, tiny):
    folder = tmp_path_factory.mktemp("run")
    train("keyphraser", release, folder, settings=tiny)
    return folder


def ask(run, release, split="test"):
    return load(run)([unlabelled(each) for each in labelled_passages(release, "paragraphs", split)], QUIET)


def model_files(run):
    return {path.name: path.read_bytes() for path in [*run.glob("model/*"), run / "weights.safetensors"]}


@pytest.mark.parametrize("split", ["train", "test"])
def test_it_learns_a_few_present_and_absent_phrases(run, release, split):
    expected = [set(passage.keyphrases) for passage in labelled_passages(release, "paragraphs", split)]
    assert [set(phrases[:2]) for phrases in ask(run, release, split)] == expected
    curve = read_curve(run)
    assert len(curve) == 60
    assert curve[-1].loss < curve[0].loss / 5


def test_the_record_says_what_it_learned_from(run):
    record = read_run(run)
    assert [seen.id for seen in sorted(record.trained_on, key=str)] == [f"lesson-{n}" for n in range(4)]
    assert record.tuned_on == []
    assert record.notes == ["Fewer than 20 validation paragraphs have keyphrases, so nothing was tuned."]


def test_a_stopped_run_resumes_to_the_same_model_whatever_the_test_labels(run, tiny, tmp_path):
    class Stopping(Progress):
        def advance(self, stage, done, total):
            if (stage, done) == ("Training", 30):
                raise KeyboardInterrupt

    relabelled = lesson("lesson-5", "test", [(said, "something else") for said, _ in TOPICS])
    release = write_release(tmp_path / "release", [*keyphrase_splits()[:-1], relabelled])
    with pytest.raises(KeyboardInterrupt):
        train("keyphraser", release, tmp_path / "run", settings=tiny, progress=Stopping())
    train("keyphraser", release, tmp_path / "run", settings=tiny)
    assert model_files(tmp_path / "run") == model_files(run)
    assert read_curve(tmp_path / "run") == read_curve(run)


def test_other_recordings_change_no_answer(run, release):
    asked = [each for split in ("train", "test") for each in labelled_passages(release, "paragraphs", split)]
    assert load(run)(list(map(unlabelled, asked)), QUIET)[-4:] == ask(run, release)


def test_it_reads_a_long_segment_to_its_end(run):
    said = ["So that is it."] * 3000 + ["Now we turn to the storm cloud.", "The storm cloud is what we need."]
    [phrases] = load(run)([whole_recording("long", "en", "", said)], QUIET)
    assert "storm cloud" in phrases[:2]


@pytest.mark.parametrize("said", [[""], ["…", "🎨"], ["Um, yeah."]])
def test_a_segment_that_says_nothing_gets_no_phrase(run, said):
    assert load(run)([whole_recording("silent", "en", "", said)], QUIET) == [[]]


@pytest.mark.parametrize(
    ("code", "sentence", "topics"),
    [
        (
            "es",
            "Ahora vamos con {}, que es así.",
            ["máscara de capa", "pincel suave", "nube", "círculo cromático"],
        ),
        ("ja", "これは{}です。", ["天気予報", "東京の地図", "水彩画", "レイヤーマスク"]),
    ],
)
def test_one_recording_in_another_language_is_enough(tiny, tmp_path, code, sentence, topics):
    paragraphs = [([sentence.format(topic)] * 2, [topic]) for topic in topics]
    release = write_release(tmp_path / "release", [segmented("only", "train", paragraphs, code=code)])
    train("keyphraser", release, tmp_path / "run", settings=tiny)
    assert [phrases[0] for phrases in ask(tmp_path / "run", release, "train")] == topics


def test_one_labelled_segment_is_enough(tiny, tmp_path):
    only = segmented("only", "train", [(["Pick the soft brush, and paint."], ["soft brush"])])
    release = write_release(tmp_path / "release", [only])
    train("keyphraser", release, tmp_path / "run", settings=tiny)
    assert ask(tmp_path / "run", release, "train")[0][0] == "soft brush"


def test_a_large_release_is_sampled_and_validation_tunes_the_picks(tiny, tmp_path):
    lessons = [lesson(f"lesson-{n}", "train" if n < 30 else "validation") for n in range(40)]
    release = write_release(tmp_path / "release", lessons)
    record = train(
        "keyphraser", release, tmp_path / "run", settings=tiny | {"training_segments": 100, "epochs": 1}
    )
    assert record.notes == ["It learned from a sample of 100 of 120 paragraphs."]
    assert (len(record.trained_on), len(record.tuned_on)) == (25, 10)
    assert ask(tmp_path / "run", release, "validation")[0] in (list(TOPICS[0]), list(TOPICS[0][::-1]))


def test_a_release_without_keyphrases_is_refused(tiny, tmp_path):
    release = write_release(tmp_path / "release", [segmented("bare", "train", [(["Some words."], [])])])
    with pytest.raises(Refused, match="train split has no paragraphs with keyphrases"):
        train("keyphraser", release, tmp_path / "run", settings=tiny)


@pytest.mark.parametrize("name", ["model/model.json", "model/arrays.safetensors", "weights.safetensors"])
def test_a_half_copied_run_is_refused(run, tmp_path, name):
    shutil.copytree(run, tmp_path / "copy")
    (tmp_path / "copy" / name).write_bytes((run / name).read_bytes()[:100])
    with pytest.raises(Refused, match=f"{name} is missing or damaged"):
        load(tmp_path / "copy")
