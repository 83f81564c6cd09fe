"""What routes need in order to do their work. Any other is called with an empty body."""

from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.generated import ABSTRACT
from benchmarks.scale.timings import CLAIM

QUERIES = {
    "GET /api/v1/recordings/{recording}/hits/": "?search=clouds",
    "GET /projects/{slug}/compare/": "?recording=stream-000",
}
# A word that every recording has, and one that none has, for which all the text must be read.
VARIANTS = (
    "GET /projects/{slug}/recordings/?search=garlic",
    "GET /projects/{slug}/recordings/?search=zeppelin",
    "GET /projects/{slug}/selection/?keywords=garlic",
)
# The annotator holds a task already, and would be handed that one again.
CALLERS = {CLAIM: "colleague"}


def bodies(ids: dict[str, Any]) -> dict[str, dict[str, Any]]:
    label = {"extract": [ids.get("pick", 0)], "abstract": ABSTRACT}
    money = {"amount": "1000000", "currency": "USD"}
    transcript = {"files": SimpleUploadedFile("late.txt", b"A late transcript.")}
    return {
        "POST projects/": {"name": "Another"},
        "POST projects/{slug}/adjustments/": {"username": "annotator", "reason": "A bonus", **money},
        "POST projects/{slug}/inbox/read/": {"up_to": 1},
        "POST projects/{slug}/ingest/": transcript,
        "POST projects/{slug}/invitations/": {"recipient": "Another newcomer"},
        "POST projects/{slug}/live/": {"key": "another-on-air"},
        "POST projects/{slug}/members/": {"username": "annotator", "role": "reviewer"},
        "POST projects/{slug}/queues/": {"kind": "summary"},
        "POST projects/{slug}/rates/": {"unit": "label", **money},
        "POST projects/{slug}/retraining/": {"model": "ranker"},
        "POST projects/{slug}/uploads/": transcript,
        "POST assignments/{assignment}/check/": label,
        "PUT assignments/{assignment}/draft/": label,
        "POST assignments/{assignment}/questions/": {"text": "Is this chit-chat?"},
        "POST assignments/{assignment}/skip/": {"reason": "unsure"},
        "POST assignments/{assignment}/submit/": label,
        "POST labels/{label}/review/": {
            "verdict": "rejected",
            "comments": [{"text": "It misses the point."}],
        },
        "POST questions/{question}/answer/": {"answer": "It is."},
        "PATCH queues/{queue}/": {"overlap": 3},
        "POST queues/{queue}/admissions/": {"username": "annotator", "decision": "admitted"},
        "PUT queues/{queue}/budget/": money,
        "POST queues/{queue}/gold/": {"label": ids["label"]},
        "PUT queues/{queue}/guidelines/read/": {"version": 1},
        "PUT queues/{queue}/suggestions/": {"model": "longest"},
        "POST releases/{release}/predictions/": {"file": SimpleUploadedFile("made-elsewhere.jsonl", b"{}")},
        "POST recordings/{recording}/erase/": {"reason": "The speaker asked."},
        "POST releases/{release}/compare/": {"before": ids["release"]},
        "POST releases/{release}/runs/": {"model": "ranker"},
        "POST tokens/": {"name": "Another"},
    }
