from random import Random

import pytest

pytest.importorskip("lightgbm", reason="install the models extra")

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from models_bench.keyphrase.recordings import Recording, labelled_recordings
from models_bench.keyphrase.segmenter.boundaries import load
from models_bench.keyphrase.segmenter.placing import Placing
from models_bench.run_folder import read_curve, read_run
from models_bench.train import train
from tests.models_bench.releases import segmented, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused
from workspace.progress import QUIET

SUBJECTS = [
    "brush paint canvas",
    "cloud storm rain",
    "layer mask pixel",
    "price cost budget",
    "seed soil root",
]


def talk(seed, split):
    generator = Random(seed)
    paragraphs = []
    for subject in generator.sample(SUBJECTS, len(SUBJECTS)):
        said = [" ".join(generator.choices(subject.split(), k=6)) for _ in range(generator.randint(6, 14))]
        paragraphs.append(([f"Right, moving on to {said[0]}", *said[1:]], []))
    return segmented(f"talk-{seed}", split, paragraphs)


def talks(test_seed=20):
    return [
        *(talk(seed, "train" if seed < 14 else "validation") for seed in range(20)),
        talk(test_seed, "test"),
    ]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return {"encoder": build_tiny_encoder(tmp_path_factory.mktemp("encoder"))["encoder"], "folds": 2}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("release"), talks())


@pytest.fixture(scope="module")
def run(tmp_path_factory, release, tiny):
    folder = tmp_path_factory.mktemp("run")
    train("segmenter", release, folder, settings=tiny)
    return folder


@pytest.mark.parametrize("split", ["train", "test"])
@pytest.mark.parametrize("estimated", [False, True], ids=["timed", "untimed"])
def test_it_learns_where_the_subject_changes(run, release, split, estimated):
    recordings = labelled_recordings(release, "paragraphs", split)
    asked = [
        replace(each, firsts=[], utterances=[replace(said, estimated=estimated) for said in each.utterances])
        for each in recordings
    ]
    assert load(run)(asked, QUIET) == [recording.firsts for recording in recordings]


def test_the_run_has_a_curve_and_says_what_it_tuned_on(run):
    record, curve = read_run(run), read_curve(run)
    assert [point.step for point in curve] == list(range(1, record.steps + 1))
    assert curve[-1].loss < curve[0].loss / 2
    assert {seen.id for seen in record.tuned_on} == {f"talk-{seed}" for seed in range(14, 20)}


def test_the_test_split_changes_nothing_in_the_model(run, tiny, tmp_path):
    train("segmenter", write_release(tmp_path / "release", talks(21)), tmp_path / "run", settings=tiny)
    for name in ("model/model.json", "model/arrays.safetensors"):
        assert (tmp_path / "run" / name).read_bytes() == (run / name).read_bytes()


@pytest.mark.parametrize(
    ("said", "code"), [(["Hello."], "en"), (["", "…"], "en"), (["はい。", "天気です。"], "ja")]
)
def test_a_very_short_transcript_is_one_segment(run, said, code):
    row, _ = segmented("short", "test", [(said, [])], code=code)
    assert load(run)([Recording(id=row.id, language=code, utterances=row.utterances)], QUIET) == [[0]]


def test_one_labelled_recording_is_enough_to_propose_boundaries(tiny, tmp_path):
    release = write_release(tmp_path / "release", [talk(0, "train"), talk(1, "test")])
    record = train("segmenter", release, tmp_path / "run", settings=tiny)
    [recording] = labelled_recordings(release, "paragraphs", "test")
    assert load(tmp_path / "run")([replace(recording, firsts=[])], QUIET) == [recording.firsts]
    assert record.notes == ["The validation split has fewer than 20 boundaries, so nothing was tuned."]


def test_a_release_without_boundaries_is_refused(tiny, tmp_path):
    release = write_release(tmp_path / "release", [segmented("whole", "train", [(["One.", "Two."], [])])])
    with pytest.raises(Refused, match="no boundary between paragraphs"):
        train("segmenter", release, tmp_path / "run", settings=tiny)


def test_a_chance_spread_over_neighbours_gives_one_boundary_at_its_peak():
    chances = np.zeros(200)
    chances[[50, 52, 55, 150]] = 0.2, 0.3, 0.2, 0.3
    assert Placing(segment_utterances=50).place(chances) == [0, 52]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=60), st.floats(1, 100))
def test_boundaries_are_in_order_and_inside_the_recording(chances, typical):
    firsts = Placing(segment_utterances=typical).place(np.array(chances))
    assert firsts == sorted(set(firsts) & set(range(len(chances))) | {0})
