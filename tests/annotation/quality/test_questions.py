import pytest

from annotation.guidelines import changes_between
from tests.annotation.quality.steps import change, inbox, picks
from tests.cast import recording


@pytest.fixture
def queue(team):
    team.ingest(recording("talk", clips=2, title="Talk"))
    return team.queue(overlap=2)


def ask(person, assignment, status=201, **body):
    return person.call("post", f"assignments/{assignment['id']}/questions/", body, status)


def answer(person, question, status=204, **body):
    return person.call("post", f"questions/{question['id']}/answer/", body, status)


def unanswered(person):
    return [
        each["id"] for each in person.call("get", "projects/streams/questions/?unanswered=true")["results"]
    ]


def test_a_question_is_answered_into_the_inbox_and_the_work_goes_on(team, queue):
    held = team.annotator.claim(queue)
    ask(team.annotator, held, 400, text=" ")
    ask(team.annotator, held, 400, text="This?", utterance=10)
    question = ask(team.annotator, held, text="Is this a greeting?", utterance=3)
    assert ask(team.annotator, held, text="Is this a greeting?", utterance=3) == question
    assert (unanswered(team.reviewer), unanswered(team.colleague)) == ([question["id"]], [])
    assert (team.annotator.claim(queue)["id"], team.colleague.claim(queue)["clip"]) == (held["id"], 0)

    answer(team.reviewer, question, 400)
    answer(team.reviewer, question, answer="Yes.")
    answer(team.lead, question, 409, answer="No.")
    assert inbox(team.annotator) == [
        ("Answer to your question: Talk, clip 0", "Yes.\n\nYou wrote: Is this a greeting?")
    ]
    assert (unanswered(team.reviewer), inbox(team.colleague)) == ([], [])


def test_only_the_messages_that_were_shown_become_read(team, queue):
    held = team.annotator.claim(queue)
    for text in ("One?", "Two?"):
        answer(team.reviewer, ask(team.annotator, held, text=text), answer="Yes.")
    newer, older = team.annotator.call("get", "projects/streams/inbox/")["results"]
    team.colleague.call("post", "projects/streams/inbox/read/", {"up_to": newer["id"]})
    team.annotator.call("post", "projects/streams/inbox/read/", {"up_to": older["id"]})
    assert [each["read"] for each in team.annotator.call("get", "projects/streams/inbox/")["results"]] == [
        False,
        True,
    ]


@pytest.mark.parametrize("topic", ["media", "transcript"])
def test_a_report_takes_the_task_out_until_the_lead_puts_it_back(team, queue, topic):
    held = team.annotator.claim(queue)
    team.annotator.call("put", f"assignments/{held['id']}/draft/", picks(2))
    report = ask(team.annotator, held, topic=topic)
    for person in (team.annotator, team.colleague):
        other = person.claim(queue)
        person.submit(other)
        assert (other["clip"], person.claim(queue)) == (1, None)

    answer(team.reviewer, report, 403, restore=True)
    answer(team.lead, report, 400)
    answer(team.lead, report, restore=True, answer="It plays now.")
    assert inbox(team.annotator) == [("Back in the queue: Talk, clip 0", "It plays now.")]
    assert (team.annotator.claim(queue)["draft"], team.colleague.claim(queue)["clip"]) == (picks(2), 0)


def test_one_decision_settles_every_report_of_the_task(team, queue):
    claims = [(person, person.claim(queue)) for person in (team.annotator, team.colleague)]
    reports = [ask(person, held, topic="media") for person, held in claims]
    answer(team.lead, reports[0], restore=False)
    assert (unanswered(team.lead), inbox(team.colleague)) == (
        [],
        [("Taken out of the queue: Talk, clip 0", "")],
    )
    assert team.add("third").claim(queue)["clip"] == 1


def test_earlier_guidelines_stay_readable(team, queue):
    change(team, queue, guidelines="Pick few lines.")
    path = f"queues/{queue.pk}/guidelines/"
    assert team.annotator.call("get", path) == {"version": 2, "markdown": "Pick few lines."}
    assert "## An example" in team.annotator.call("get", f"{path}?version=1")["markdown"]
    team.annotator.call("get", f"{path}?version=3", status=404)
    team.annotator.call("put", f"{path}read/", {"version": 3}, 400)


def test_a_change_of_guidelines_is_told_by_passage():
    old = "# Picks\n\n- Keep facts,\n  and names.\n- Drop jokes.\n\nBe brief."
    new = "# Picks\n\n- Keep facts,\n  and names.\n- Drop greetings.\n\nBe brief.\n\nAsk."
    assert changes_between(old, new) == [
        (False, "- Drop jokes."),
        (True, "- Drop greetings."),
        (True, "Ask."),
    ]
