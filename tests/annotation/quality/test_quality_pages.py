"""The pages of quality control do not slow as work piles up."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.annotation.quality.steps import FIRST_CLIP, change, label_next, make_known, review
from tests.cast import recording, summary


def test_no_page_makes_more_queries_as_the_work_grows(team):
    team.ingest(recording("work", clips=6))
    queue = team.queue(overlap=9, review_share=1, pass_score=0, filters={"keywords": ["work"]})
    team.ingest(recording("exam", annotations=[summary("expert", [0], **FIRST_CLIP)]))
    [known] = make_known(team, queue, "qualification")
    label_next(team.annotator, queue)

    def grow(name):
        newcomer = team.add(name)
        label_next(newcomer, queue)
        label_next(newcomer, queue)
        work = label_next(team.annotator, queue)
        review(team.reviewer, work["label_id"], "accepted", comments=[{"text": "Good."}])
        question = team.annotator.call("post", f"assignments/{work['id']}/questions/", {"text": "Why?"})
        team.reviewer.call("post", f"questions/{question['id']}/answer/", {"answer": "Because."})
        change(team, queue, guidelines=name)
        return work["label_id"]

    def counts(label):
        of_queue = [
            f"queues/{queue.pk}/{each}/" for each in ("checks", f"checks/{known['id']}", "guidelines")
        ]
        of_review = ["review/", "review/questions/", "review/adjudication/", f"labels/{label}/side-by-side/"]
        found = []
        for person, path in [
            *((team.lead, each) for each in of_queue + of_review),
            (team.annotator, "inbox/"),
        ]:
            person.open("/account/")
            with CaptureQueriesContext(connection) as queries:
                assert person.get(f"/projects/streams/{path}").status_code == 200
            found.append((path, len(queries)))
        return found

    label = grow("first")
    before = counts(label)
    grow("second")
    grow("third")
    assert counts(label) == before
    [contested] = team.reviewer.call("get", "projects/streams/reviews/contested/")["results"]
    assert (contested["clip"], contested["labels"], contested["adjudicated"]) == (0, 4, False)
    team.annotator.call("put", f"queues/{queue.pk}/guidelines/read/", {"version": 4})
    unread = team.lead.call("get", f"queues/{queue.pk}/guidelines/read/")["yet_to_read"]
    assert unread == ["colleague", "first", "second", "third"]
