"""No page, and no reading route of the API, makes more queries as its project grows."""

from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import recording, summary
from tests.earmark.test_access import ROUTES, answer, ids  # noqa: F401
from tests.frontend.test_every_page import NOT_PAGES, QUERIES
from tests.frontend.test_pages import grow

READING = {
    route + QUERIES.get(route.removeprefix("GET /"), ""): "lead" if "lead" in who else min(who)
    for route, who in ROUTES.items()
    if route.startswith("GET") and route.removeprefix("GET /") not in NOT_PAGES and "/schema/" not in route
}
# They work out whom each of the project's queues keeps apart, one queue at a time.
BY_QUEUE = {"GET /api/v1/queues/{study}/results/", "GET /projects/{slug}/queues/{study}/results/"}


def grow_everywhere(team, ids, name):  # noqa: F811
    """Adds to what `grow` does: work on the rows that the routes name, reviews, questions and pay."""
    grow(team, name)
    team.ingest(recording("talk", annotations=[summary(name, [0])], split="test"))

    def post(path, **body):
        return team.lead.call("post", path.format(**ids), body)

    worker, money = team.add(f"{name}-worker"), {"amount": "1", "currency": "USD"}
    post("projects/{slug}/rates/", unit="label", username=worker.user.username, **money)
    reviewed = team.queue(overlap=2, review_share=1)
    for person in (worker, team.annotator):
        assignment = person.claim(reviewed)
        question = person.call("post", f"assignments/{assignment['id']}/questions/", {"text": name})
        label = person.submit(assignment)["id"]
    post(f"questions/{question['id']}/answer/", answer=name)
    post(f"labels/{label}/review/", verdict="accepted", comments=[{"text": name}])
    post(
        "queues/{practice_queue}/gold/",
        label=team.project.labels.filter(annotator=f"other {name}").latest("id").pk,
    )
    post("projects/{slug}/invitations/", recipient=name)
    for statement in (True, False):
        post("projects/{slug}/adjustments/", username="annotator", reason=name, **money)
        if statement:
            post("projects/{slug}/statements/")


def query_counts(team, ids):  # noqa: F811
    counts = {}
    for route, name in READING.items():
        cache.clear()
        with CaptureQueriesContext(connection) as queries:
            answer(getattr(team, name), route, ids)
        counts[route] = len(queries)
    return counts


def test_no_route_makes_more_queries_as_the_project_grows(team, ids):  # noqa: F811
    for name in set(READING.values()):
        getattr(team, name).open("/account/")
    rounds = []
    for name in ("first", "second", "third"):
        grow_everywhere(team, ids, name)
        rounds.append(query_counts(team, ids))
    counts = {route: [each[route] for each in rounds] for route in READING.keys() - BY_QUEUE}
    # A single step up is a part of the page that has come to have something to show.
    assert {route: (a, b, c) for route, (a, b, c) in counts.items() if a < b < c} == {}
