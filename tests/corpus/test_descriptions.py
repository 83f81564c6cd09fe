"""The filters for teasers, their histograms and their split."""

import json

from corpus import descriptions
from tests.cast import command, run_jobs

SPEECH = "Bees dance to point at flowers, and the angle of the dance gives the way. " * 8


def talk(key, description, text=SPEECH, **fields):
    return {
        "id": key,
        "description": description,
        "utterances": [{"text": f"{text} This is {key}."}],
        **fields,
    }


def ask(team, status=None, **filters):
    return team.reviewer.call("post", "projects/streams/selection/", filters, status)


def left(answer):
    return [step["recordings"] for step in answer["funnel"]]


def test_each_bound_of_the_ted_recipe_removes_the_talk_that_breaks_it(team):
    good = "Bees dance to point at flowers."
    team.ingest(
        talk("good", good),
        talk("undescribed", ""),
        talk("brief", good, text=good),
        talk("endless", good, text=SPEECH * 40),
        talk("terse", "Bees dance"),
        talk("wordy", good * 40, text=SPEECH * 20),
        talk("half", good * 6),
        talk("unrelated", "A history lesson on Roman roads"),
        talk("shuffled", "flowers way angle bees at gives"),
    )
    answer = ask(team, preset="ted")
    assert left(answer) == [9, 8, 7, 6, 5, 4, 3, 2, 1]
    assert [(sum(each["recordings"]), sum(each["kept"])) for each in answer["histograms"]] == [(8, 1)] * 6
    assert command("select", "streams", "--preset", "ted", "--min-shared-bigrams", "0")["recordings"] == 2
    assert left(ask(team, min_density=3)) == [9, 8, 5]


def test_a_changed_description_is_measured_again(team):
    team.ingest(talk("talk", "Roman roads"))
    assert left(ask(team, min_coverage=0.5))[-1] == 0
    team.lead.call("patch", f"recordings/{team.project.recordings.get().pk}/", {"description": "Bees dance"})
    assert left(ask(team, min_coverage=0.5))[-1] == 1


def test_much_measuring_is_left_to_one_job(team, monkeypatch):
    monkeypatch.setattr(descriptions, "MOST_UTTERANCES_IN_A_REQUEST", 1)
    team.ingest(talk("a", "Bees dance to point at flowers."), talk("b", "Roman roads"))
    assert "Measure the descriptions" in team.lead.open("/projects/streams/selection/?preset=ted").text
    for _ in range(2):
        ask(team, 409, preset="ted")
    assert team.project.jobs.filter(name="measure").count() == 1
    run_jobs()
    assert left(ask(team, preset="ted"))[-1] == 1
    assert team.lead.open("/projects/streams/selection/?preset=ted").text.count('class="histogram"') == 6


def test_bounds_that_make_no_sense_are_refused(team):
    assert "below the least" in ask(team, 400, min_coverage=0.9, max_coverage=0.2)["detail"]
    ask(team, 400, min_coverage=50)


def test_a_teaser_release_splits_85_to_15_and_keeps_a_declared_split(team, tmp_path):
    team.ingest(
        *(talk(f"t{n}", "Bees dance.") for n in range(199)), talk("held", "Bees dance.", split="test")
    )
    command("release", "streams", "--described", "--out", tmp_path / "release")
    ids = {
        file.stem: [json.loads(line)["id"] for line in file.read_text().splitlines()]
        for file in (tmp_path / "release/recordings").iterdir()
    }
    assert {split: len(each) for split, each in ids.items()} == {"train": 153, "validation": 17, "test": 30}
    assert "held" in ids["test"]
