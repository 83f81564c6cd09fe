import shutil

import pytest
from msgspec.structs import replace

from models_bench.keyphrase.generator.settings import PRESETS
from models_bench.keyphrase.neural.inputs import condensed, reading_input
from models_bench.keyphrase.passages import labelled_passages, unlabelled, whole_recording
from models_bench.keyphrase.systems import load_extractor
from models_bench.run_folder import read_curve
from models_bench.score import score
from models_bench.train import train
from tests.models_bench.releases import keyphrase_splits, lesson, segmented, write_release
from workspace.errors import Refused
from workspace.progress import QUIET

SETTINGS = PRESETS["t5"]["default"]


def read_aloud(passages, progress):
    return [[passage.text] for passage in passages]


@pytest.fixture
def chapter():
    whole = whole_recording("talk", "en", "", ["Hello. Two brushes work. A brush is soft.", "Mix the paint."])
    return replace(whole, paragraphs=[whole.part(0, 0, ["brush", "paint"]), whole.part(1, 1, ["paint"])])


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("keyphrases", "brush; paint; paint;"),
        ("sentences", "Two brushes work. = brush; paint; Mix the paint. = paint;"),
    ],
)
def test_a_phrase_is_hosted_by_the_first_sentence_of_its_own_paragraph(chapter, form, text):
    assert condensed(chapter, replace(SETTINGS, input=form)).text == text


def test_a_chapter_without_paragraph_phrases_keeps_its_text(chapter):
    assert condensed(unlabelled(chapter), replace(SETTINGS, input="sentences")).text == chapter.text


def test_prediction_reads_the_paragraph_models_phrases_even_if_handed_labelled_ones(chapter, tmp_path):
    extract = reading_input(read_aloud, replace(SETTINGS, input="keyphrases"), tmp_path)
    chapter.paragraphs[0].keyphrases = ["leaked"]
    found = load_extractor("tfidf")(unlabelled(chapter).paragraphs, QUIET)
    assert extract([chapter], QUIET) == [[" ".join(f"{phrase};" for phrases in found for phrase in phrases)]]


def test_training_reads_the_labelled_paragraph_phrases(tiny, tmp_path):
    """The chapters say the same, so only their paragraphs' labels tell them apart."""
    paragraphs = [(["So that is it."], [phrase]) for phrase in ("soft brush", "storm cloud")]
    talk = segmented("talk", "train", paragraphs, [(1, ["painting tools"]), (1, ["weather"])])
    release = write_release(tmp_path / "release", [talk])
    losses = {}
    for form in ("text", "keyphrases"):
        settings = tiny["t5"] | {"input": form, "steps": 200}
        train("t5", release, tmp_path / form, level="chapters", settings=settings)
        losses[form] = read_curve(tmp_path / form)[-1].loss
    assert losses["keyphrases"] < 0.1 < losses["text"]


@pytest.mark.parametrize("model", ["t5", "one2set", "segnet"])
def test_a_run_outlives_its_paragraph_run_and_has_seen_what_that_has(model, lessons, tiny, tmp_path):
    elsewhere = lesson("elsewhere", "train")
    other = write_release(tmp_path / "other", [elsewhere])
    train("segnet", other, tmp_path / "paragraphs", settings=tiny["segnet"] | {"steps": 20})
    settings = tiny[model] | {
        "input": "sentences",
        "paragraph_model": str(tmp_path / "paragraphs"),
        "steps": 20,
    }
    run = train(model, lessons, tmp_path / "chapters", level="chapters", settings=settings)
    chapters = list(map(unlabelled, labelled_passages(lessons, "chapters", "test")))
    before = load_extractor(str(tmp_path / "chapters"))(chapters, QUIET)

    shutil.rmtree(tmp_path / "paragraphs")
    moved = str((tmp_path / "chapters").rename(tmp_path / "moved"))
    assert load_extractor(moved)(chapters, QUIET) == before
    assert sorted(seen.id for seen in run.trained_on) == ["elsewhere", *(f"lesson-{n}" for n in range(4))]
    leaking = write_release(tmp_path / "leaking", [*keyphrase_splits()[:4], lesson("elsewhere", "test")])
    with pytest.raises(Refused, match="elsewhere"):
        score(moved, leaking)


@pytest.mark.parametrize("named", ["oracle", "commonest", "nowhere", "chapters"])
def test_a_paragraph_model_that_needs_labels_or_gives_no_paragraph_phrases_is_refused(
    named, lessons, tiny, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    settings = tiny["segnet"] | {"steps": 0, "input": "keyphrases"}
    train("segnet", lessons, tmp_path / "chapters", level="chapters", settings=settings)
    with pytest.raises(Refused, match=f"{named} cannot be the paragraph_model"):
        train(
            "segnet",
            lessons,
            tmp_path / "run",
            level="chapters",
            settings=settings | {"paragraph_model": named},
        )


@pytest.mark.parametrize(
    ("level", "refusal"),
    [("paragraphs", "is for chapters"), ("chapters", "needs paragraphs with keyphrases")],
)
def test_hierarchical_input_needs_chapters_with_labelled_paragraphs(level, refusal, tiny, tmp_path):
    release = write_release(
        tmp_path / "release", [segmented("talk", "train", [(["Hi."], [])], [(1, ["hi"])])]
    )
    with pytest.raises(Refused, match=refusal):
        train("t5", release, tmp_path / "run", level=level, settings=tiny["t5"] | {"input": "keyphrases"})
