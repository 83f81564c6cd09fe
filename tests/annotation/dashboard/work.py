"""Labels for the dashboard's tests, which go through the same submit as anyone's."""

from datetime import timedelta

from annotation.assignments import assign, submit
from annotation.models import Label, Purpose
from tests.cast import recording


def label(person, queue, key, clip, body, seconds=120, purpose=Purpose.WORK):
    task = queue.tasks.get(recording__key=key, clip__number=clip)
    assignment = assign(person.user, queue, task.pk, purpose)
    assignment.claimed_at -= timedelta(seconds=seconds)
    assignment.save()
    return submit(person.user, assignment.pk, body | {"active_ms": round(seconds * 1000)})


def date_back(stored, days):
    at = stored.submitted_at - timedelta(days=days)
    Label.objects.filter(pk=stored.pk).update(first_stored_at=at, submitted_at=at)


def honest(key, picks=(2, 7)):
    abstract = f"In {key} a painter explains clouds, and for {key} shows how edges soften, as {key} ends."
    return {"extract": list(picks), "abstract": f"{abstract} That is all of {key}."}


def twelve_talks(team, **settings):
    """One clip of thirty lines each, which the annotator and their colleague share."""
    keys = [f"talk-{number}" for number in range(12)]
    team.ingest(*(recording(key, per_clip=30) for key in keys))
    return team.queue(**{"overlap": 2} | settings), keys


def careless(sign, key):
    """A body and its seconds, which show that sign alone."""
    bodies = {
        "fast": honest(key, (5, 20)),
        "copied": {
            "extract": [5, 20],
            "abstract": " ".join(f"Line {n} of {key} is about painting clouds." for n in (5, 6, 7)),
        },
        "reused": honest("every talk", (5, 20)),
        "first_lines": honest(key, (0, 1, 2)),
        "chitchat": {"chitchat": True},
    }
    return bodies[sign], 4 if sign == "fast" else 120


def flag_the_colleague(team, sign):
    queue, keys = twelve_talks(team)
    for key in keys:
        label(team.annotator, queue, key, 0, honest(key, (5, 20)))
    return queue, [label(team.colleague, queue, key, 0, *careless(sign, key)) for key in keys]
