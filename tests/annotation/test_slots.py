"""Overlap holds in any order of events, and when people race."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection, transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation import slots
from annotation.models import Assignment, Label, Task
from tests.cast import ABSTRACT, let_lapse, recording, write_bundle
from tests.served import Caller, Home
from workspace.database import on_postgres

ADD_ANNOTATORS = """
import json
from tests.cast import Person, Project
project = Project.objects.get()
print(json.dumps([Person(project, f"person-{n}", "annotator").token for n in range(50)]))
"""


def live_claims():
    return Assignment.objects.filter(status="open", lease_until__gte=timezone.now())


def has_room(task):
    held = (
        live_claims().filter(task=task).count()
        + Label.objects.filter(clip=task.clip_id, current=True).count()
    )
    return held < task.overlap and not task.set_aside


def test_slots_equal_claims_plus_labels_and_nobody_is_turned_away_from_free_work(team):
    team.ingest(recording("talk", clips=3, per_clip=1))
    queue = team.queue(overlap=2)
    people = [team.annotator, team.colleague, team.add("third"), team.add("fourth")]
    anyone, any_claim = st.sampled_from(range(len(people))), st.integers(0, 11)
    with_claims = precondition(lambda machine: machine.claims)

    class Labelling(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.start, self.claims = transaction.savepoint(), []

        def teardown(self):
            transaction.savepoint_rollback(self.start)

        def earlier(self, number):
            return self.claims[number % len(self.claims)]

        @rule(who=anyone, ahead=st.booleans())
        def claim(self, who, ahead):
            person = people[who]
            in_hand = live_claims().filter(user=person.user).first() if ahead else None
            if assignment := person.claim(queue, after=in_hand and in_hand.pk):
                self.claims.append((person, assignment))
                return
            theirs = Assignment.objects.filter(user=person.user)
            done = theirs.filter(status__in=["submitted", "skipped"]) | theirs.filter(
                pk=in_hand and in_hand.pk
            )
            assert not any(map(has_room, Task.objects.exclude(assignments__in=done)))

        @with_claims
        @rule(number=any_claim, wording=st.sampled_from(["", " Again."]))
        def submit(self, number, wording):
            person, assignment = self.earlier(number)
            stored = Assignment.objects.get(pk=assignment["id"])
            taken = stored.status in ("open", "submitted") or (
                stored.status == "lapsed" and has_room(stored.task)
            )
            label = {"extract": [assignment["clip"]], "abstract": ABSTRACT + wording}
            person.submit(assignment, label, 200 if taken else 409)

        @with_claims
        @rule(number=any_claim, action=st.sampled_from(["skip", "hand-back", "renew", "draft"]))
        def act(self, number, action):
            person, assignment = self.earlier(number)
            send = person.put if action == "draft" else person.post
            response = send(
                f"/api/v1/assignments/{assignment['id']}/{action}/", {"reason": "unsure", "active_ms": 1}
            )
            assert response.status_code in (200, 204, 409)

        @with_claims
        @rule(number=any_claim)
        def walk_away(self, number):
            let_lapse(self.earlier(number)[1])

        @with_claims
        @rule(number=any_claim, overlap=st.integers(1, 3), restore=st.booleans())
        def lead_steps_in(self, number, overlap, restore):
            if restore:
                team.lead.call("post", f"queues/{queue.pk}/tasks/{self.earlier(number)[1]['task']}/restore/")
            else:
                team.lead.call("patch", f"queues/{queue.pk}/", {"overlap": overlap})

        @invariant()
        def slots_add_up(self):
            claims = Counter(Assignment.objects.filter(status="open").values_list("task", flat=True))
            labels = list(Label.objects.filter(current=True).values_list("assignment__task", "annotator"))
            labelled = Counter(task for task, _ in labels)
            assert len(labels) == len(set(labels))
            for task in Task.objects.all():
                assert (task.taken, task.labelled) == (claims[task.pk] + labelled[task.pk], labelled[task.pk])

    run_state_machine_as_test(Labelling, settings=settings(max_examples=25, stateful_step_count=40))


def work_of(action):
    """The database's own count: index entries and rows on PostgreSQL, and steps of its program on SQLite."""
    if not on_postgres():
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        action()
        connection.connection.set_progress_handler(None, 1)
        return len(steps)
    read = "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname NOT LIKE 'pg%'"
    with connection.cursor() as cursor:
        cursor.execute(read)
        [before] = cursor.fetchone()
        action()
        cursor.execute(read)
        return cursor.fetchone()[0] - before


def cost_of_next_task(queue, person, labels):
    for _ in range(labels):
        person.submit(person.claim(queue))
    slots.next_task(queue, person.user)
    return work_of(lambda: slots.next_task(queue, person.user))


def test_finding_the_next_task_does_not_read_what_a_person_has_done(team):
    team.ingest(recording("talk", clips=60, per_clip=1))
    queue = team.queue()
    early, late = (cost_of_next_task(queue, team.annotator, labels) for labels in (5, 45))
    assert 0 < late < early + 20


def test_finding_the_next_task_does_not_read_a_queue_that_is_newer_than_the_statistics(team):
    team.ingest(recording("talk", clips=900, per_clip=1))
    known = cost_of_next_task(team.queue(), team.annotator, 2)
    if on_postgres():
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    assert 0 < cost_of_next_task(team.queue(), team.annotator, 2) < known + 100 < 800


def test_fifty_annotators_racing_for_forty_clips_at_overlap_three_leave_120_labels(tmp_path):
    with Home(tmp_path) as home:
        home.run("ingest", "streams", write_bundle(tmp_path / "talk.jsonl", [recording("talk", clips=40)]))
        server = home.serve()
        tokens = json.loads(home.run("shell", "--no-imports", "-c", ADD_ANNOTATORS))
        queue = home.report("queue", "streams", "--task", "summary", "--overlap", 3)["id"]
        lead = Caller(
            server.url, home.report("user", "lead", "--project", "streams", "--role", "lead")["token"]
        )
        starting_line = Barrier(len(tokens))

        def work(token):
            with Caller(lead.url, token) as person:
                starting_line.wait()
                while assignment := person.call("post", f"queues/{queue}/claim/"):
                    label = {"extract": [assignment["utterances"][0]["index"]], "abstract": ABSTRACT}
                    person.call("post", f"assignments/{assignment['id']}/submit/", label)

        with ThreadPoolExecutor(len(tokens)) as pool:
            list(pool.map(work, tokens))
        with lead:
            labels = lead.call("get", "projects/streams/labels/?page_size=1000")["results"]
    assert Counter(label["clip"] for label in labels) == dict.fromkeys(range(40), 3)
    assert len({(label["clip"], label["annotator"]) for label in labels}) == 120
    assert "ERROR" not in server.output
