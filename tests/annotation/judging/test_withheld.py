"""Nobody is shown summaries of a recording and also given it to label, in either order."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.judging.withheld import held_back, open_to, tasks_left
from annotation.pools import pool_of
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


def test_what_is_held_back_is_counted_for_all_judges_at_once_by_the_rule_for_each(
    team, open_judging, django_assert_num_queries
):
    labelling, judging = team.queue(overlap=9), open_judging(overlap=9)
    for submits in range(3):
        judge = team.add(f"judge-{submits}")
        for _ in range(submits):
            judge.submit(judge.claim(labelling))
        assert bool(judge.claim(judging) or judge.claim(labelling))
        with CaptureQueriesContext(connection) as made:
            counts = held_back(judging)
        queries = len(made)
        each = {
            user.username: tasks_left(judging, user).count() - open_to(judging, user).count()
            for user in pool_of(judging)
        }
        assert counts == {name: count for name, count in each.items() if count}
    assert list(counts) == ["annotator", "colleague", "judge-0", "judge-1"]
    for number in range(3, 8):
        assert team.add(f"judge-{number}").claim(labelling)
    with django_assert_num_queries(queries):
        assert len(held_back(judging)) == 9
