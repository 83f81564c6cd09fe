"""What an annotator must never reach: a colleague's label, what is gold or shared, and other media."""

import json
import random
import re
from itertools import pairwise

from django.db import transaction

from annotation.models import Assignment, Label, Task
from tests.annotation.quality.steps import FIRST_CLIP, change, cuts, label_next, make_known, picks, review
from tests.cast import recording, silence, summary
from tests.earmark.test_access import ROUTES

SECRET = (
    "Only the colleague wrote these words, and nobody else may ever come to read a single one of them at all."
)


def routes(method, placeholder):
    return [route.split()[1] for route in ROUTES if route.startswith(method) and placeholder in route]


def everything_seen(person, **ids):
    """Every page and API reply that needs only these ids, without the figures that differ from run to run."""
    person.force_login(person.user)
    paths = [path for path in routes("GET", "{") if set(re.findall(r"\{(\w+)\}", path)) <= ids.keys()]
    replies = {path: person.get(path.format(**ids)) for path in paths}
    changing = r'\d{4}-\d\d-\d\dT[\d:.+Z]+|\d\d?:\d\d|(?<=content=")\w{64}|(?<=value=")\w{64}'
    return {
        path: (reply.status_code, "" if reply.streaming else re.sub(changing, "", reply.text))
        for path, reply in replies.items()
    }


def one_task_seen(team, queue):
    """All that an annotator sees on the way through a task: claim, draft, question, submit and correction."""
    person = team.annotator
    held = person.claim(queue)
    ids = {"slug": "streams", "queue": queue.pk, "assignment": held["id"], "practice": held["id"]}
    path = f"assignments/{held['id']}/"
    seen = [everything_seen(person, **ids), person.call("put", f"{path}draft/", picks(1)).keys()]
    seen += [person.submit(held, picks(1))["revision"], everything_seen(person, **ids)]
    seen += [person.submit(held, picks(2))["revision"], everything_seen(person, **ids)]
    # A database need not use an id again after a rollback.
    return re.sub(r'(?<="id":)\d+|(?<="assignment":)\d+|(?<=assignment=)\d+', "", str(seen))


def test_a_task_looks_the_same_whether_it_is_gold_shared_or_waits_for_review(team, monkeypatch):
    team.ingest(recording("talk", clips=2, annotations=[summary("expert", [0], **FIRST_CLIP)]))
    queue = team.queue(gold_rate=0.1)
    team.lead.call("post", "projects/streams/rates/", {"amount": "0.35", "currency": "USD", "unit": "label"})
    monkeypatch.setattr("random.random", lambda: 0.0)
    monkeypatch.setattr("random.randint", min)
    ways = {
        "work": lambda: None,
        "gold": lambda: make_known(team, queue),
        "shared": lambda: change(team, queue, overlap=3),
        "reviewed": lambda: change(team, queue, review_share=1),
    }
    seen, purposes = {}, []
    for name, arrange in ways.items():
        with transaction.atomic():
            arrange()
            seen[name] = one_task_seen(team, queue)
            purposes.append(Assignment.objects.get().purpose)
            transaction.set_rollback(True)
    assert purposes == ["work", "gold", "work", "work"]
    assert "my-labels" in seen["work"]
    assert "Line 3 of talk" in seen["work"]
    assert [name for name in ways if seen[name] != seen["work"]] == []


def test_neither_ids_nor_order_give_gold_away(team):
    team.ingest(recording("work", clips=30, per_clip=1, title="Work"))
    queue = team.queue(gold_rate=0.3, filters={"keywords": ["work"]})
    team.ingest(recording("late", clips=10, per_clip=1, annotations=[summary("expert", list(range(10)))]))
    make_known(team, queue)
    random.seed(2)
    given = []
    while held := team.annotator.claim(queue):
        team.annotator.submit(held)
        given.append(held)
    gold = set(Assignment.objects.filter(purpose="gold").values_list("id", flat=True))
    clips = [held["clip"] for held in given if held["id"] not in gold]
    assert len(gold) > 3
    assert sorted(clips) == list(range(30))
    assert sum(later == earlier + 1 for earlier, later in pairwise(clips)) < 8
    aliases = {held["task"] for held in given}
    assert len(aliases) == len(given)
    assert aliases.isdisjoint(Task.objects.values_list("id", flat=True))


def test_a_colleagues_label_can_be_neither_read_nor_changed(team):
    team.ingest(recording("talk"))
    queue = team.queue(overlap=2, review_share=1)
    theirs, ours = (
        label_next(team.colleague, queue, picks(1, abstract=SECRET)),
        label_next(team.annotator, queue),
    )
    review(team.reviewer, theirs["label_id"], "accepted", comments=[{"text": SECRET}])
    question = team.colleague.call("post", f"assignments/{theirs['id']}/questions/", {"text": SECRET})
    team.reviewer.call("put", f"labels/{theirs['label_id']}/adjudication/")
    before = list(Label.objects.order_by("id").values()), list(Assignment.objects.order_by("id").values())

    for work in (theirs, ours):
        ids = {"slug": "streams", "queue": queue.pk, "assignment": work["id"], "practice": work["id"]}
        ids |= {"label": work["label_id"], "recording": work["recording"]["id"]}
        assert "colleague wrote" not in str(everything_seen(team.annotator, **ids))
        assert "colleague wrote" in str(everything_seen(team.reviewer, **ids))

    ids = {"assignment": theirs["id"], "label": theirs["label_id"], "question": question["id"]}
    writes = [route for route in ROUTES if re.search(r"^(?!GET).*\{(assignment|label|question)\}", route)]
    assert len(writes) > 10
    for method, path in map(str.split, writes):
        body = json.dumps({"reason": "unsure"} if "skip" in path else picks(2))
        assert team.annotator.generic(method, path.format(**ids), body, "application/json").status_code == 404
    assert (
        list(Label.objects.order_by("id").values()),
        list(Assignment.objects.order_by("id").values()),
    ) == before


def test_media_opens_only_with_a_task_in_it(team):
    for seconds, key in enumerate(("given", "known", "other"), 1):
        talk = recording(key, annotations=[summary("expert", [0])] if key == "known" else [])
        team.upload({f"{key}.jsonl": json.dumps(talk), f"{key}.wav": silence(seconds)})
    queue = team.queue()
    make_known(team, queue)
    team.annotator.claim(queue)
    team.colleague.claim(queue)
    statuses = {
        each.key: team.annotator.get(f"/api/v1/recordings/{each.pk}/media/").status_code
        for each in team.project.recordings.all()
    }
    assert statuses == {"given": 200, "known": 404, "other": 404}


def test_practice_in_chapters_shows_the_answer_but_no_paragraph_keyphrase(team):
    labels = [
        {"task": "paragraphs", "annotator": "p", **cuts((0, "hidden phrase"), (4, "hidden too"))},
        {"task": "chapters", "annotator": "c", **cuts((0, "opening"), (4, "ending"))},
    ]
    team.ingest(recording("talk", annotations=labels))
    queue = team.queue(kind="chapters")
    make_known(team, queue, "practice")
    practice = label_next(team.annotator, queue, cuts((0, "all of it")))
    ids = {"slug": "streams", "queue": queue.pk, "assignment": practice["id"], "practice": practice["id"]}
    seen = everything_seen(team.annotator, **ids)
    _, page = seen["/projects/{slug}/practice/{practice}/"]
    assert re.findall(r'class="beside-mark" dir="auto">([^<]+)', page) == ["all of it", "opening", "ending"]
    assert not re.search("hidden (phrase|too)", str(seen))
