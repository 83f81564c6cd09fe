import pytest
from django.core.management import call_command

from models_bench.compare import compare
from tests.models_bench.releases import (
    keyphrase_splits,
    lesson,
    segmented,
    three_splits,
    write_predictions,
    write_release,
)
from workspace.errors import Refused

PHRASES = ["red", "green", "blue"]


def test_pairing_finds_a_small_steady_gain_that_separate_intervals_hide(tmp_path):
    talks = [segmented(f"talk-{n}", "test", [(["Colours."], PHRASES)]) for n in range(12)]
    release = write_release(tmp_path / "release", talks)

    def system(name, gain):
        rows = [
            {"recording": f"talk-{n}", "first": 0, "keyphrases": PHRASES[: n % 2 * 2 + gain]}
            for n in range(12)
        ]
        return write_predictions(tmp_path, *rows, name=name)

    comparison = compare(system("more", 1), system("fewer", 0), release)
    f1 = comparison.differences[0]
    assert f1.system.low <= f1.against.high
    assert [f1.difference.low, f1.difference.value, f1.difference.high] == pytest.approx([1 / 3] * 3)
    assert (f1.figure, f1.verdict) == ("F1@3", "better")
    assert (comparison.wins, comparison.ties, comparison.losses) == (12, 0, 0)


@pytest.fixture
def release(tmp_path):
    return write_release(tmp_path, keyphrase_splits() + three_splits())


def test_a_system_ties_with_itself(release):
    comparison = compare("yake", "yake", release)
    assert {(each.difference.value, each.verdict) for each in comparison.differences} == {(0, "unclear")}
    assert (comparison.wins, comparison.ties, comparison.losses) == (0, 4, 0)


@pytest.mark.parametrize(("count", "verdict"), [(10, "better"), (9, "unclear")])
def test_a_lower_pk_wins_but_a_verdict_needs_ten_items(tmp_path, count, verdict):
    release = write_release(tmp_path, [lesson(f"lesson-{n}", "train") for n in range(count)])
    comparison = compare("even", "no-boundary", release, split="train")
    assert (comparison.differences[0].verdict, comparison.wins) == (verdict, count)


def test_oracle_takes_the_task_of_the_other(release):
    assert [compare("oracle", other, release).task for other in ("lead", "tfidf")] == [
        "summaries",
        "keyphrases",
    ]


@pytest.mark.parametrize("other", ["lead", "even"])
def test_two_tasks_cannot_be_compared(release, other):
    with pytest.raises(Refused, match=f"tfidf gives paragraph keyphrases and {other} gives"):
        compare("tfidf", other, release)


def test_the_command(release, capsys):
    call_command("score", "tfidf", str(release), "--against", "oracle", "--level", "chapters")
    assert "By F1@3, it wins on 0 segments, ties on 0 and loses on 2." in capsys.readouterr().out
