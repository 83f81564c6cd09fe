"""Steps that the tests of suggestions share."""

from annotation.models import Task
from tests.cast import run_jobs


def suggest(team, queue, status=200, **settings):
    """Gives the state once the job has ended, or the refusal."""
    reply = team.lead.call(
        "put", f"queues/{queue.pk}/suggestions/", {"control_share": 0.05} | settings, status
    )
    run_jobs()
    return state(team, queue) if status == 200 else reply


def state(team, queue):
    return team.lead.call("get", f"queues/{queue.pk}/suggestions/")


def ask(person, assignment):
    reply = person.call("post", f"assignments/{assignment['id']}/suggestion/")
    return reply and reply["suggestion"]


def task_of(assignment):
    return Task.objects.select_related("recording", "clip").get(assignments=assignment["id"])


def work_through(person, queue, label=lambda assignment, suggestion: None):
    """Labels all that the person is given. Gives each task, its assignment and its suggestion."""
    done = []
    while assignment := person.claim(queue):
        suggestion = ask(person, assignment)
        person.submit(assignment, label(assignment, suggestion))
        done.append((task_of(assignment), assignment, suggestion))
    return done
