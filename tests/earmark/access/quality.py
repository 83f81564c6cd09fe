from annotation.models import Label
from tests.earmark.access import LEAD, MEMBERS, OWNER

REVIEW = LEAD | {"reviewer"}

API = {
    "PUT queues/{queue}/guidelines/read/": MEMBERS,
    "GET queues/{queue}/guidelines/read/": REVIEW | {"researcher"},
    "GET projects/{slug}/reviews/contested/": REVIEW,
    "GET queues/{queue}/gold/": LEAD,
    "POST queues/{queue}/gold/": LEAD,
    "DELETE queues/{practice_queue}/gold/{known}/": LEAD,
    "GET queues/{queue}/scores/": LEAD,
    "GET queues/{queue}/admissions/": LEAD,
    "POST queues/{queue}/admissions/": LEAD,
    "GET assignments/{practice}/answer/": OWNER,
    "POST assignments/{assignment}/questions/": OWNER,
    "POST questions/{question}/answer/": REVIEW,
    "GET projects/{slug}/questions/": MEMBERS,
    "GET projects/{slug}/inbox/": MEMBERS,
    "POST projects/{slug}/inbox/read/": MEMBERS,
    "GET projects/{slug}/reviews/": REVIEW,
    "GET projects/{slug}/reviews/backlog/": REVIEW,
    "POST projects/{slug}/reviews/claim/": REVIEW,
    "GET labels/{label}/": REVIEW,
    "POST labels/{label}/check/": REVIEW,
    "POST labels/{label}/review/": REVIEW,
    "PUT labels/{label}/adjudication/": REVIEW,
    "DELETE labels/{label}/adjudication/": REVIEW,
}

PAGES = {
    "projects/{slug}/review/": REVIEW,
    "projects/{slug}/review/questions/": REVIEW,
    "projects/{slug}/review/adjudication/": REVIEW,
    "projects/{slug}/labels/{label}/": REVIEW,
    "projects/{slug}/labels/{label}/side-by-side/": REVIEW,
    "projects/{slug}/queues/{practice_queue}/checks/": LEAD,
    "projects/{slug}/queues/{practice_queue}/checks/{known}/": LEAD,
    "projects/{slug}/queues/{queue}/guidelines/": REVIEW | {"researcher"},
    "projects/{slug}/inbox/": MEMBERS,
    "projects/{slug}/practice/{practice}/": OWNER,
}


def ids(team, known):
    label, queue = Label.objects.filter(kind="summary").earliest("id").pk, team.queue()
    answer = team.lead.call("post", f"queues/{queue.pk}/gold/", {"label": label, "purpose": "practice"})
    practice = team.annotator.claim(queue)
    team.annotator.submit(practice)
    question = team.annotator.call("post", f"assignments/{known['assignment']}/questions/", {"text": "Why?"})
    return {
        "label": label,
        "practice_queue": queue.pk,
        "known": answer["id"],
        "practice": practice["id"],
        "question": question["id"],
    }
