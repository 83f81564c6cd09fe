"""The lists of recordings and clips count the labels that a clip's page shows."""

from tests.annotation.judging import steps as judging
from tests.annotation.quality.steps import label_next, make_known, review
from tests.cast import recording, summary


def counts(team):
    """By recording: its count in the list, its clips' counts, and whether the filter calls it labelled."""
    listed = team.lead.call("get", "projects/streams/recordings/?labelled=true")["results"]
    labelled = {each["key"] for each in listed}
    found = {}
    for row, count, *_ in team.lead.open("/projects/streams/recordings/").context["rows"]:
        clips = team.lead.open(f"/projects/streams/recordings/{row.pk}/").context["clips"]
        found[row.key] = count, [clip.label_count for clip in clips], row.key in labelled
    return found


def test_practice_and_rejected_work_are_not_counted(team):
    team.ingest(recording("work"), recording("known", annotations=[summary("expert", [0, 1])]))
    queue = team.queue()
    make_known(team, queue, "practice")
    assert label_next(team.annotator, queue)["stage"] == "practice"
    work = label_next(team.annotator, queue)
    assert counts(team) == {"known": (1, [1], True), "work": (1, [1], True)}
    review(team.reviewer, work["label_id"], "rejected")
    assert counts(team) == {"known": (1, [1], True), "work": (0, [0], False)}


def test_a_judgement_does_not_make_a_recording_labelled(team):
    team.ingest(judging.talk("talk", clips=1))
    label_next(team.annotator, judging.start_study(team), judging.picks())
    assert counts(team) == {"talk": (0, [0], False)}
