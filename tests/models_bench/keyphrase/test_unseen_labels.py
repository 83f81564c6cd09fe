"""No system but the oracle can tell what the test split's labels are."""

import pytest

from models_bench.keyphrase.scoring import KeyphraseScorer
from models_bench.registry import TRAINABLE
from models_bench.score import score, scorer_for
from models_bench.systems import board_of
from models_bench.train import train
from tests.models_bench.keyphrase.neural.tiny_models import tiny_settings
from tests.models_bench.releases import TOPICS, keyphrase_splits, lesson, segmented, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused
from workspace.progress import QUIET

SEGMENT_TASKS = ("keyphrases", "boundaries")
SAID = [[f"Now we turn to the {said}.", f"The {said} is what we need."] for said, _ in TOPICS]
TRUE = segmented(
    "final",
    "test",
    [(texts, list(topic)) for texts, topic in zip(SAID, TOPICS, strict=True)],
    [(2, ["art"])] * 2,
)
# The segments are what an extractor is asked about, so they stay. A segmenter gets other ones.
OTHER_PHRASES = segmented(
    "final", "test", [(texts, ["we need", "zebra"]) for texts in SAID], [(2, ["turn"])] * 2
)
OTHER_CUTS = segmented(
    "final", "test", [([text], []) for texts in SAID for text in texts], [(1, []), (7, [])]
)


def small_settings(model, folder):
    pytest.importorskip("torch", reason="training needs the models extra")
    if model not in ("keyphraser", "segmenter"):
        return tiny_settings(model, folder) | {"steps": 30}
    small = {"encoder": build_tiny_encoder(folder)["encoder"], "folds": 2, "trees": 5}
    return small | ({"width": 16, "least_steps": 10, "excerpt_words": 64} if model == "keyphraser" else {})


def answers(system, release, level):
    return scorer_for(board_of(system, level), release).ask(system, QUIET)


def two_releases(folder, changed):
    rest = keyphrase_splits()[:-1]
    return [
        write_release(folder / name, [*rest, test]) for name, test in (("true", TRUE), ("changed", changed))
    ]


@pytest.mark.parametrize("level", ["paragraphs", "chapters"])
@pytest.mark.parametrize("name", ["tfidf", "yake", "commonest", "even", "oracle"])
def test_changing_test_labels_changes_no_baselines_prediction(name, level, tmp_path):
    true, changed = two_releases(tmp_path, OTHER_CUTS if name == "even" else OTHER_PHRASES)
    assert (answers(name, true, level) == answers(name, changed, level)) == (name != "oracle")


@pytest.mark.parametrize(
    ("model", "level", "changes"),
    [
        *((name, "paragraphs", {}) for name, model in TRAINABLE.items() if model.task in SEGMENT_TASKS),
        ("t5", "chapters", {"input": "keyphrases"}),
        ("t5", "chapters", {"input": "sentences"}),
    ],
)
def test_changing_test_labels_changes_no_runs_prediction(model, level, changes, tmp_path):
    settings = small_settings(model, tmp_path / "base") | changes
    found = []
    for release in two_releases(tmp_path, OTHER_CUTS if model == "segmenter" else OTHER_PHRASES):
        run = tmp_path / f"run-{release.name}"
        train(model, release, run, level=level, settings=settings)
        found.append(answers(str(run), release, level))
    assert found[0] == found[1]
    assert any(found[0])


def test_an_extractor_is_asked_about_every_segment_and_shown_no_phrase(tmp_path, monkeypatch):
    asked = []

    def spy(passages, progress):
        asked.extend(passages)
        return [[] for _ in passages]

    monkeypatch.setattr("models_bench.keyphrase.baselines.yake", spy)
    talk = segmented("final", "test", [(texts, ["need"]) for texts in SAID], [(1, []), (3, ["art"])])
    KeyphraseScorer(write_release(tmp_path, [talk]), "chapters", "test").ask("yake", QUIET)
    assert [[each.keyphrases for each in (chapter, *chapter.paragraphs)] for chapter in asked] == [
        [[]] * 2,
        [[]] * 4,
    ]


def test_a_run_is_refused_on_a_transcript_that_it_learned_from_and_at_another_level(tmp_path):
    run, settings = tmp_path / "run", small_settings("one2set", tmp_path) | {"steps": 1}
    train("one2set", write_release(tmp_path / "first", keyphrase_splits()), run, settings=settings)
    later = write_release(tmp_path / "later", [lesson("lesson-0", "test")])
    with pytest.raises(Refused, match="was trained on the transcript of lesson-0"):
        score(str(run), later)
    with pytest.raises(Refused, match="was trained for paragraph keyphrases, not for chapters"):
        score(str(run), later, level="chapters")
