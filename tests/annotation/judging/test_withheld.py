"""Nobody is shown summaries of a recording and also given it to label, in either order."""

import pytest

from tests.annotation.judging.steps import start_study, summarize, talk
from tests.cast import let_lapse


@pytest.fixture(params=["best_worst", "ratings"])
def open_judging(request, team):
    team.ingest(talk("talk"))
    summarize(team.project.recordings.get())
    if request.param == "ratings":
        return lambda **settings: team.queue("ratings", **settings)
    return lambda **settings: start_study(team, **settings)


def test_a_judge_waits_until_they_have_labelled_the_whole_recording(team, open_judging):
    labelling, judging = team.queue(overlap=2), open_judging()
    for _ in range(2):
        assert team.annotator.claim(judging) is None
        assert "kept from you" in team.annotator.open("/projects/streams/").text
        assert "annotator" in team.lead.call("get", f"queues/{judging.pk}/results/")["held_back"]
        team.annotator.submit(team.annotator.claim(labelling))
    assert team.annotator.claim(judging)
    assert list(team.lead.call("get", f"queues/{judging.pk}/results/")["held_back"]) == ["colleague"]
    team.ingest(talk("later"))
    assert team.annotator.claim(labelling)["recording"]["title"] == "later"


@pytest.mark.parametrize("kind", ["summary", "paragraphs"])
@pytest.mark.parametrize("pool", [None, ["annotator", "colleague"]])
def test_a_later_queue_never_gives_a_judge_what_they_judged(team, open_judging, kind, pool):
    assert team.annotator.claim(open_judging())
    labelling = team.queue(kind, pool=pool, overlap=2)
    assert team.annotator.claim(labelling) is None
    assert team.colleague.claim(labelling)


def test_someone_brought_in_to_judge_is_not_among_every_annotator(team, open_judging):
    labelling, judge = team.queue(), team.add("judge")
    begun = team.annotator.claim(labelling)
    judging = open_judging(pool=["judge", "annotator"])
    assert judge.claim(labelling) is None
    assert judge.claim(judging)
    assert team.annotator.claim(labelling)["id"] == begun["id"]
    assert team.annotator.claim(judging) is None


def test_a_lapsed_task_cannot_be_finished_after_judging(team, open_judging):
    labelling = team.queue("paragraphs", pool=["annotator"])
    task = team.annotator.claim(labelling)
    let_lapse(task)
    team.lead.call("patch", f"queues/{labelling.pk}/", {"pool": ["colleague"]})
    assert team.annotator.claim(open_judging())
    team.lead.call("patch", f"queues/{labelling.pk}/", {"pool": ["annotator"]})
    assert team.annotator.claim(labelling) is None
    assert team.annotator.call("post", f"assignments/{task['id']}/renew/")["status"] == "lapsed"
