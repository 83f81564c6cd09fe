import json

import pytest
from django.core.management import call_command

from annotation.agreement.estimate import Estimate
from models_bench.score import score
from tests.models_bench.releases import segmented, write_predictions, write_release
from workspace.errors import Refused

PARAGRAPHS = [
    (["We blend the clouds.", "Take a soft brush."], ["cloud", "Clouds", "soft brush", "weather"]),
    (["Hello there.", "Hello again."], []),
    (["A layer mask hides paint.", "That is all."], ["layer mask"]),
]


@pytest.fixture
def release(tmp_path):
    return write_release(tmp_path / "release", [segmented("talk", "test", PARAGRAPHS, [(3, ["art"])])])


def row(first, phrases=None, **more):
    return {
        "recording": "talk",
        "first": first,
        **({} if phrases is None else {"keyphrases": phrases}),
        **more,
    }


def values(at):
    return pytest.approx([at.precision.value, at.recall.value, at.f1.value])


def from_means(precision, recall):
    return [precision, recall, 2 * precision * recall / (precision + recall)]


def test_f1_comes_from_macro_precision_and_recall_over_segments_with_a_phrase(release, tmp_path):
    first = row(0, ["sky", "CLOUDS", "cloud", "blend", "weather", "soft brushes"])
    scores = score(write_predictions(tmp_path, first, row(2, ["hello"]), row(4, ["layer masks"])), release)
    assert (scores.all.segments, scores.segments_without_keyphrases, scores.missing_predictions) == (2, 1, 0)
    assert values(scores.all.at["3"]) == from_means(1 / 3, (1 / 3 + 1) / 2)
    assert values(scores.all.at["M"]) == from_means((3 / 5 + 1) / 2, 1)
    # Phrases are sorted into present and absent before the cut at three.
    assert values(scores.present.at["3"]) == from_means((2 / 3 + 1 / 3) / 2, 1)
    assert (scores.absent.segments, values(scores.absent.at["M"])) == (1, from_means(1 / 2, 1))


def test_a_missing_row_is_wrong(release, tmp_path):
    scores = score(write_predictions(tmp_path, row(4, ["layer mask"])), release)
    assert (scores.missing_predictions, values(scores.all.at["M"])) == (1, [0.5, 0.5, 0.5])
    assert scores.all.at["M"].f1 == Estimate(0.5, 0, 1)


def test_a_kind_of_phrase_that_no_reference_has_is_undefined(release):
    scores = score("oracle", release, level="chapters")
    assert scores.all.at["M"].f1 == Estimate(1.0)
    assert scores.present.at["3"].f1 == Estimate(None, reason="No reference phrase is present.")


def test_oracle_takes_the_first_table_that_has_rows(release):
    assert score("oracle", release).level == "paragraphs"


def test_japanese_phrases_match_without_spaces(tmp_path):
    talk = segmented(
        "talk", "test", [(["今日は水彩画の描き方を説明します。"], ["水彩画", "芸術"])], code="ja"
    )
    scores = score(write_predictions(tmp_path, row(0, ["水彩画"])), write_release(tmp_path / "r", [talk]))
    assert (scores.present.at["M"].f1.value, scores.absent.at["M"].f1.value) == (1, 0)


def test_boundaries_are_scored_by_pk_and_window_diff(release, tmp_path):
    def errors(system):
        scores = score(system, release)
        return scores.pk.value, scores.window_diff.value, scores.segments.value

    assert errors("no-boundary") == (1, 1, 1)
    assert errors(write_predictions(tmp_path, row(4), row(2))) == (0, 0, 3)
    assert errors(write_predictions(tmp_path, row(0), row(2))) == (0.5, 0.5, 2)
    assert errors(write_predictions(tmp_path, row(0) | {"recording": "other"})) == (1, 1, 0)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([row(0, ["a"], last=5)], "line 1: .* ends at 5, but among the release's paragraphs it ends at 1"),
        ([row(0, ["a"]), row(0, ["b"])], "line 2: the segment at utterance 0 of talk is already on line 1"),
        ([row(0, ["a"]), row(4)], "line 2: .*missing required field `keyphrases`"),
        ([row(0, "a, b")], "line 1: Expected `array`"),
        ([row(6)], "line 1: talk ends at utterance 5"),
        ([{"recording": "talk"}], "line 1: expected `clip`, `extract`, `keyphrases`, `first`"),
        ([], "holds no predictions"),
    ],
)
def test_a_bad_file_is_refused(release, tmp_path, rows, cause):
    with pytest.raises(Refused, match=cause):
        score(write_predictions(tmp_path, *rows), release)


@pytest.mark.parametrize(
    ("system", "options", "cause"),
    [
        ("lead", {"level": "chapters"}, "takes no level"),
        ("yake", {"split": "train"}, "train split has no segments with keyphrases among its paragraphs"),
    ],
)
def test_refusals(release, system, options, cause):
    with pytest.raises(Refused, match=cause):
        score(system, release, **options)


def test_the_command_reports_each_task(release, capsys):
    call_command("score", "oracle", str(release), "--level", "chapters", "--json")
    assert json.loads(capsys.readouterr().out)["absent"]["at"]["3"]["f1"]["value"] == 0.5
    call_command("score", "oracle", str(release))
    assert "no reference phrase, left out: 1." in capsys.readouterr().out
    call_command("score", "no-boundary", str(release))
    assert "Pk          100.0" in capsys.readouterr().out
