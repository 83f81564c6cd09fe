"""Steps that the tests of quality control share."""

from annotation.models import Label
from tests.cast import ABSTRACT

FIRST_CLIP = {"clips": [0], "clip_seconds": 300}


def picks(*extract, abstract=ABSTRACT):
    return {"extract": list(extract), "abstract": abstract}


def cuts(*segments):
    return {"segments": [{"first": first, "keyphrases": list(phrases)} for first, *phrases in segments]}


def label_next(person, queue, label=None):
    """Gives the assignment, with the id of its label."""
    assignment = person.claim(queue)
    return assignment | {"label_id": person.submit(assignment, label)["id"]}


def review(person, label, verdict, /, status=201, **fields):
    if verdict in ("sent_back", "rejected"):
        fields.setdefault("comments", [{"text": "Say which brush."}])
    return person.call("post", f"labels/{label}/review/", {"verdict": verdict, **fields}, status)


def make_known(team, queue, purpose="gold", **which):
    """Makes each imported label, or those of `which`, a known answer."""
    labels = Label.objects.filter(assignment=None, kind=queue.kind, **which).order_by("id")
    return [
        team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": label.pk, "purpose": purpose})
        for label in labels
    ]


def change(team, queue, status=200, **changes):
    return team.lead.call("patch", f"queues/{queue.pk}/", changes, status)


def inbox(person):
    return [
        (each["subject"], each["text"]) for each in person.call("get", "projects/streams/inbox/")["results"]
    ]


def progress(team, queue):
    counts = team.lead.call("get", f"queues/{queue.pk}/")["progress"]
    return counts["labels"], counts["wanted_labels"]


def agreement(team, kind="summary"):
    return team.lead.call("get", f"projects/streams/agreement/?kind={kind}")
