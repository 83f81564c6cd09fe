import json

import pytest
from django.core.management import CommandError, call_command

from annotation.agreement.estimate import Estimate
from models_bench.score import score
from tests.models_bench.releases import babble, label, recording, write_predictions, write_release
from workspace.errors import Refused

SEVEN = [f"{word} two three four five" for word in ("red", "green", "blue", "pink", "grey", "teal", "gold")]


@pytest.fixture
def release(tmp_path):
    """Clip 0 is utterances 0 to 7, the last too short to pick. Clip 1 is 8 to 14. Clip 2 is chit-chat."""
    labels = {
        0: [label([0, 7]), label([1], "  "), label([2], "Red two."), label([3], "Unrelated.")],
        1: [label([8, 9, 10, 11, 12, 14])],
        2: [label([])],
    }
    return write_release(
        tmp_path / "release", [recording("talk", "test", [[*SEVEN, "Yes."], SEVEN, SEVEN], labels)]
    )


def values(scores, k):
    at = scores.at[k]
    return pytest.approx([at.precision.value, at.recall.value, at.f1.value, at.words.value])


def row(clip, extract, **more):
    return {"recording": "talk", "clip": clip, "extract": extract, **more}


def test_figures_are_per_clip_and_then_averaged(release):
    scores = score("lead", release)
    assert (scores.clips, scores.clips_without_abstract, scores.missing_predictions) == (2, 1, 0)
    assert values(scores, 3) == [(1 / 3 + 1) / 2, (1 / 2 + 3 / 6) / 2, (2 / 5 + 6 / 9) / 2, 15]
    assert values(scores, 5) == [(1 / 5 + 1) / 2, (1 / 2 + 5 / 6) / 2, (2 / 7 + 10 / 11) / 2, 25]
    assert (scores.at[5].precision.low, scores.at[5].precision.high) == (0.2, 1)


def test_rouge_takes_the_first_abstract_that_was_written(release):
    scores = score("lead", release)
    figures = [scores.rouge1.value, scores.rouge2.value, scores.rougeL.value]
    assert figures == pytest.approx([4 / 27, 2 / 25, 4 / 27])


def test_oracle_is_cut_for_f1_and_whole_for_rouge(tmp_path):
    labels = {0: [label(list(range(7)), " ".join(SEVEN))]}
    scores = score("oracle", write_release(tmp_path, [recording("talk", "test", [SEVEN], labels)]))
    assert values(scores, 5) == [1, 5 / 7, 10 / 12, 25]
    assert scores.rougeL == Estimate(1.0)


def test_rouge_reads_japanese(tmp_path):
    texts = ["今日は空と雲を描きます。", "はい。"]
    talk = recording("talk", "test", [texts], {0: [label([0], texts[0])]}, code="ja")
    assert score("lead", write_release(tmp_path, [talk])).rouge2 == Estimate(1.0)


def test_rouge_without_abstracts_is_undefined(tmp_path):
    release = write_release(tmp_path, [recording("talk", "test", babble(0), {0: [label([1])]})])
    assert score("lead", release).rouge1 == Estimate(None, reason="No scored clip has an abstract.")


def test_a_missing_row_is_wrong_and_rows_for_other_clips_are_passed_over(release, tmp_path):
    file = write_predictions(tmp_path, "\ufeff" + json.dumps(row(0, [0, 7])), "", row(2, [15]), row(9, [99]))
    scores = score(file, release)
    assert scores.missing_predictions == 1
    assert values(scores, 5) == [0.5, 0.5, 0.5, 3]


@pytest.mark.parametrize(("more", "recall"), [({}, 0), ({"ranking": [7, 4, 3, 2, 1]}, 0.25)])
def test_a_file_is_cut_by_its_ranking_or_else_its_own_order(release, tmp_path, more, recall):
    scores = score(write_predictions(tmp_path, row(0, [1, 2, 3, 4, 7], **more)), release)
    assert [scores.at[k].recall.value for k in (3, 4, 5)] == [recall, recall, 0.25]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{", "expected one JSON object on each line"),
        ({"recording": "talk", "clip": 1}, "expected `extract` or `abstract`"),
        (row(1, [8, 8]), "names an utterance twice"),
        (row(1, [8], ranking=[9]), "same positions"),
        (row(1, [0]), "utterance 0 is not in clip 1 of talk"),
        (row(0, [1]), "clip 0 of talk is already on line 1"),
    ],
)
def test_a_bad_row_is_named_by_its_line(release, tmp_path, bad, cause):
    with pytest.raises(Refused, match=f"picks.jsonl, line 2: .*{cause}"):
        score(write_predictions(tmp_path, row(0, [0]), bad), release)


def test_the_command_gives_shares_in_json_and_percentages_in_text(release, capsys):
    call_command("score", "lead", str(release), "--json")
    assert json.loads(capsys.readouterr().out)["at"]["5"]["precision"]["value"] == 0.6
    call_command("score", "lead", str(release))
    assert "60.0 (20.0–100.0)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lead", "--split", "validation"], "validation split has no labelled clips"),
        (["vqvae"], "vqvae must be trained first"),
        (["textrnak"], "textrnak is not a baseline"),
    ],
)
def test_the_command_refuses_in_a_sentence(release, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("score", arguments[0], str(release), *arguments[1:])
