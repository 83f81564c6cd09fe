import pytest

from annotation.dashboard.signs import SUMMARY_SIGNS
from annotation.models import Assignment, Label
from benchmarks import simulated_team
from tests.annotation.dashboard.work import careless, flag_the_colleague, honest, label, twelve_talks


def flags(team):
    return [
        (each["person"], each["sign"])
        for each in team.lead.call("get", "projects/streams/dashboard/")["flags"]
    ]


def evidence(team, sign):
    return team.lead.call("get", f"projects/streams/dashboard/evidence/?person=colleague&sign={sign}")[
        "results"
    ]


@pytest.mark.parametrize("sign", SUMMARY_SIGNS)
def test_each_habit_raises_its_own_flag_which_has_evidence_and_changes_nothing(team, sign):
    _, theirs = flag_the_colleague(team, sign)
    before = list(Label.objects.values()), list(Assignment.objects.values())
    assert flags(team) == [("colleague", sign)]

    found = evidence(team, sign)
    # The first use of an abstract repeats nothing.
    assert [each["label"] for each in found] == [each.pk for each in theirs[sign == "reused" :]][::-1]
    newest = found[0]
    shown, wanted = {
        "fast": (newest["finding"], "4 s for 240 words. The others take about 120 s."),
        "copied": ({6, 7, 8} - {line["number"] for line in newest["copied"]}, set()),
        "reused": (newest["twin"] and newest["twin"]["label"], theirs[0].pk),
        "first_lines": ([line["number"] for line in newest["picked"]], [1, 2, 3]),
        "chitchat": (len(newest["longest"]), 5),
    }[sign]
    assert shown == wanted
    assert (list(Label.objects.values()), list(Assignment.objects.values())) == before


@pytest.mark.parametrize("sign", SUMMARY_SIGNS)
def test_a_few_lapses_raise_no_flag(team, sign):
    queue, keys = twelve_talks(team)
    for number, key in enumerate(keys):
        label(team.colleague, queue, key, 0, *(careless(sign, key) if number < 3 else [honest(key, (5, 20))]))
    assert (flags(team), evidence(team, sign)) == ([], [])


@pytest.mark.parametrize("sign", ["chitchat", "first_lines"])
def test_what_everyone_finds_in_the_material_is_no_habit(team, sign):
    queue, keys = twelve_talks(team)
    for key in keys:
        for person in (team.annotator, team.colleague):
            label(person, queue, key, 0, *careless(sign, key))
    assert flags(team) == []


def test_a_flag_clears_when_its_labels_are_corrected(team):
    _, theirs = flag_the_colleague(team, "copied")
    assert flags(team)
    for each in theirs:
        team.colleague.submit({"id": each.assignment_id}, honest(each.recording.key, (5, 20)))
    assert flags(team) == []


@pytest.mark.parametrize("seed", [9001, 9002])
def test_of_eight_people_on_icsi_just_the_two_careless_ones_are_flagged(team, samples, seed):
    recordings = simulated_team.read_recordings(samples / "data/icsi.jsonl.gz")
    members = simulated_team.team(seed, careless=2)
    answers = list(
        simulated_team.answers(members, [simulated_team.clips_of(each) for each in recordings], 30)
    )
    used = {each.clip.recording for each in answers}
    team.ingest(*(each | {"annotations": []} for each in recordings if each["id"] in used))
    queue = team.queue(overlap=2, rules={"min_abstract_characters": 0})
    people = {member.name: team.add(member.name) for member in members}
    for name, clip, made, ms in answers:
        body = {"extract": made.extract, "abstract": made.abstract, "chitchat": made.chitchat}
        label(people[name], queue, clip.recording, clip.number, body, ms / 1000)

    habits = {member.name: member.habit for member in members if member.habit}
    assert len(set(habits.values())) == 2
    assert sorted(flags(team)) == sorted(habits.items())


def cut(step=4, off_topic=0):
    """Thirty lines, with those before `off_topic` marked so."""
    firsts = range(0, 30, step)
    work = ({"off_topic": True} if first < off_topic else {"keyphrases": ["clouds"]} for first in firsts)
    return {"segments": [{"first": first} | each for first, each in zip(firsts, work, strict=True)]}


@pytest.mark.parametrize(
    ("sign", "body", "finding"),
    [
        ("few_cuts", cut(step=30), "240 words between cuts. The others leave about 30."),
        ("off_topic", cut(off_topic=24), "80% of the words are marked off-topic."),
    ],
)
@pytest.mark.parametrize("lapses", [3, 12])
def test_careless_paragraphs_are_flagged_once_they_are_a_habit(team, sign, body, finding, lapses):
    queue, keys = twelve_talks(team, kind="paragraphs")
    for number, key in enumerate(keys):
        label(team.annotator, queue, key, None, cut())
        label(team.colleague, queue, key, None, body if number < lapses else cut(step=10, off_topic=10))
    assert flags(team) == ([("colleague", sign)] if lapses == 12 else [])
    assert [each["finding"] for each in evidence(team, sign)] == ([finding] * 12 if lapses == 12 else [])
