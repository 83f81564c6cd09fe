"""Who can reach each route. A new route fails here until it has a row."""

import json
import re
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import URLResolver, get_resolver
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from rest_framework.test import APIClient

from annotation.agreement import keyphrases
from corpus.models import Clip
from models_bench.models import Run
from tests.cast import recording, silence, summary
from tests.earmark import access
from tests.earmark.access import LEAD, MEMBERS, OWNER, POOL, READ, RESEARCH, SIGNED_IN
from workspace.models import Job

API = {
    "GET schema/": SIGNED_IN,
    "GET docs/": SIGNED_IN,
    "GET projects/": SIGNED_IN,
    "POST projects/": LEAD | {"outsider"},
    "GET projects/{slug}/": MEMBERS,
    "PATCH projects/{slug}/": LEAD,
    "POST projects/{slug}/ingest/": LEAD,
    "POST projects/{slug}/uploads/": LEAD,
    "GET uploads/{upload}/": LEAD,
    "PATCH uploads/{upload}/": LEAD,
    "DELETE uploads/{discarded}/": LEAD,
    "POST uploads/{ingested}/ingest/": LEAD,
    "GET projects/{slug}/recordings/": READ,
    "POST projects/{slug}/selection/": READ,
    "GET projects/{slug}/keywords/": READ,
    "GET projects/{slug}/queues/": MEMBERS,
    "POST projects/{slug}/queues/": LEAD,
    "GET projects/{slug}/labels/": MEMBERS,
    "GET projects/{slug}/agreement/": READ,
    "GET projects/{slug}/split-plan/": RESEARCH,
    "POST projects/{slug}/split-plan/": RESEARCH,
    "GET projects/{slug}/releases/": RESEARCH,
    "POST projects/{slug}/releases/": RESEARCH,
    "GET projects/{slug}/export/bundle/": LEAD,
    "GET projects/{slug}/export/labels/": RESEARCH,
    "GET projects/{slug}/runs/": RESEARCH,
    "GET projects/{slug}/jobs/": RESEARCH,
    "GET recordings/{recording}/": READ,
    "PATCH recordings/{recording}/": LEAD,
    "POST recordings/{recording}/erase/": LEAD,
    "GET recordings/{recording}/hits/": READ,
    "GET recordings/{recording}/utterances/": READ,
    "GET recordings/{recording}/media/": READ | OWNER,
    "GET queues/{queue}/": READ,
    "PATCH queues/{queue}/": LEAD,
    "DELETE queues/{queue}/": LEAD,
    "GET queues/{queue}/guidelines/": MEMBERS,
    "GET queues/{queue}/skips/": READ,
    "GET queues/{queue}/notices/": LEAD,
    "POST queues/{queue}/tasks/{task}/restore/": LEAD,
    "POST queues/{queue}/claim/": POOL,
    "GET assignments/{assignment}/": OWNER,
    "GET assignments/{assignment}/before/": OWNER,
    "GET assignments/{assignment}/phrases/": OWNER,
    "POST assignments/{assignment}/check/": OWNER,
    "PUT assignments/{assignment}/draft/": OWNER,
    "POST assignments/{assignment}/submit/": OWNER,
    "POST assignments/{assignment}/renew/": OWNER,
    "POST assignments/{assignment}/skip/": OWNER,
    "POST assignments/{assignment}/hand-back/": OWNER,
    "GET releases/{release}/": RESEARCH,
    "GET releases/{release}/download/": RESEARCH,
    "POST releases/{release}/verify/": RESEARCH,
    "POST releases/{release}/compare/": RESEARCH,
    "POST releases/{release}/runs/": RESEARCH,
    "GET releases/{release}/leaderboard/": RESEARCH,
    "POST releases/{release}/leaderboard/": RESEARCH,
    "POST releases/{release}/predictions/": RESEARCH,
    "GET entries/{entry}/examples/": RESEARCH,
    "GET entries/{entry}/against/{entry}/": RESEARCH,
    "GET models/": SIGNED_IN,
    "GET runs/{run}/": RESEARCH,
    "GET runs/{run}/training/": RESEARCH,
    "POST runs/{run}/resume/": RESEARCH,
    "GET jobs/{job}/": RESEARCH,
    # The lead started it, and a researcher can cancel only their own.
    "POST jobs/{job}/cancel/": LEAD,
    "POST jobs/{failed}/retry/": LEAD,
}

PAGES = {
    "": SIGNED_IN,
    "projects/": SIGNED_IN,
    "queues/{queue}/work/": POOL,
    "projects/{slug}/": MEMBERS,
    "projects/{slug}/my-labels/": MEMBERS,
    "projects/{slug}/recordings/": READ,
    "projects/{slug}/recordings/{recording}/": READ,
    "projects/{slug}/uploads/{upload}/": LEAD,
    "projects/{slug}/clips/{clip}/": READ,
    "projects/{slug}/selection/": READ,
    "projects/{slug}/queues/": READ,
    "projects/{slug}/queues/new/": LEAD,
    "projects/{slug}/queues/{queue}/": READ,
    "projects/{slug}/agreement/": READ,
    "projects/{slug}/compare/": READ,
    "projects/{slug}/releases/": RESEARCH,
    "projects/{slug}/releases/{release}/changes/": RESEARCH,
    "projects/{slug}/models/": RESEARCH,
    "projects/{slug}/entries/{entry}/": RESEARCH,
    "projects/{slug}/entries/{entry}/comparison/": RESEARCH,
    "projects/{slug}/runs/{run}/": RESEARCH,
    "projects/{slug}/jobs/": RESEARCH,
    "projects/{slug}/jobs/{job}/": RESEARCH,
    "projects/{slug}/settings/": LEAD,
}

AREAS = [import_module(f"{access.__name__}.{module.name}") for module in iter_modules(access.__path__)]
for area in AREAS:
    API |= area.API
    PAGES |= area.PAGES

ROUTES = {row.replace(" ", " /api/v1/"): who for row, who in API.items()} | {
    f"GET /{page}": who for page, who in PAGES.items()
}


def served_routes(patterns, prefix="/"):
    for pattern in patterns:
        path = prefix + re.sub(r"<.+?>", "{}", str(pattern.pattern))
        if isinstance(pattern, URLResolver):
            yield from served_routes(pattern.url_patterns, path)
        elif path.startswith("/api/"):
            methods = ("get", "post", "put", "patch", "delete")
            yield from (f"{each.upper()} {path}" for each in methods if hasattr(pattern.callback.cls, each))
        else:
            yield f"GET {path}"


def waiting_upload(team):
    files = {"files": [SimpleUploadedFile("talk.wav", silence(1))]}
    return team.lead.call("post", "projects/streams/uploads/", files, format="multipart")["id"]


@pytest.fixture
def ids(team):
    return one_of_everything(team)


def one_of_everything(team):
    """Makes the rows that routes can name, and gives their ids."""
    talk = recording("talk", annotations=[summary("imported", [0])], split="test")
    team.upload({"talk.jsonl": json.dumps(talk), "talk.wav": silence(1)})
    queue = team.queue(overlap=2)
    assignment, release = team.annotator.claim(queue), team.release()
    job = Job.objects.create(
        project=team.project, started_by=team.lead.user, name="train", title="Train", lane="training"
    )
    run = Run.objects.create(
        project=team.project, release_id=release["id"], model="vqvae", seed=0, settings={}, job=job
    )
    known = {
        "slug": team.project.slug,
        "key": "not-a-key",
        "token": team.annotator.user.tokens.get().pk,
        "member": team.colleague.user.memberships.get().pk,
        "recording": assignment["recording"]["id"],
        "clip": Clip.objects.get().pk,
        "queue": queue.pk,
        "task": assignment["task"],
        "assignment": assignment["id"],
        "release": release["id"],
        "run": run.pk,
        "entry": team.project.entries.first().pk,
        "job": job.pk,
        "failed": Job.objects.create(
            project=team.project, name="erase", title="Erase", lane="data", status="failed"
        ).pk,
        # A rollback does not bring an upload's files back, so each route that takes them has its own.
        **{name: waiting_upload(team) for name in ("upload", "discarded", "ingested")},
    }
    for area in AREAS:
        known |= area.ids(team, known) if hasattr(area, "ids") else {}
    return known


def answer(client, route, ids):
    """Whatever the call changes is undone. The body is a skip's, which is read before the look-up."""
    method, path = route.format(**ids).split()
    with transaction.atomic():
        response = client.generic(method, path, '{"reason": "unsure"}', "application/json")
        transaction.set_rollback(True)
    assert response.status_code < 500, route
    return response


def is_let_in(response):
    sent_to_sign_in = response.headers.get("Location", "").startswith("/sign-in/")
    return response.status_code not in (401, 403, 404) and not sent_to_sign_in


def test_the_table_has_every_route():
    known = {re.sub(r"\{\w+\}", "{}", route) for route in ROUTES}
    assert set(served_routes(get_resolver().url_patterns)) == known


def test_each_route_lets_in_only_those_it_is_for(team, ids):
    clients = {name: getattr(team, name) for name in SIGNED_IN}
    for person in clients.values():
        person.force_login(person.user)
    clients["stranger"] = APIClient()
    let_in = {
        route: {name for name, client in clients.items() if is_let_in(answer(client, route, ids))}
        for route in ROUTES
    }
    assert let_in == ROUTES


def test_to_an_outsider_a_project_and_its_contents_do_not_exist(team, ids):
    team.outsider.force_login(team.outsider.user)
    private = [route for route, who in ROUTES.items() if who and "outsider" not in who]
    # Their own project's address must not open another project's rows either.
    borrowed = [route for route in private if re.search(r"\{slug\}.*\{", route)]
    statuses = {route: answer(team.outsider, route, ids).status_code for route in private} | {
        f"{route} under their own": answer(team.outsider, route, ids | {"slug": "other"}).status_code
        for route in borrowed
    }
    assert statuses == dict.fromkeys(statuses, 404)


def test_lists_hold_only_their_own_project(team, ids):
    names = ["recordings", "queues", "labels", "releases", "runs", "jobs"]
    assert all(team.lead.call("get", f"projects/streams/{name}/")["results"] for name in names)
    assert [team.outsider.call("get", f"projects/other/{name}/")["results"] for name in names] == [[]] * 6
    team.outsider.call("get", f"projects/other/agreement/?queue={ids['queue']}", status=404)


def test_an_annotator_never_sees_a_colleagues_work(team, ids):
    secret = "Only the colleague wrote these words. " * 3
    theirs = team.colleague.call("post", f"queues/{ids['queue']}/claim/")
    team.colleague.submit(theirs, {"extract": [1], "abstract": secret})
    team.colleague.call("put", f"assignments/{theirs['id']}/draft/", {"abstract": secret})
    assert secret.strip() in team.reviewer.get("/api/v1/projects/streams/labels/").text

    team.annotator.force_login(team.annotator.user)
    for route in ROUTES:
        response = answer(team.annotator, route, ids)
        if not response.streaming and "schema" not in route:
            assert not re.search("colleague|imported", response.text), route
    assert team.annotator.open(f"/queues/{ids['queue']}/work/?assignment={theirs['id']}").status_code == 404


def test_a_removed_member_loses_their_assignments_and_media(team, ids):
    team.lead.call("post", "projects/", {"name": "Second"})
    team.lead.call("post", "projects/second/members/", {"username": "annotator", "role": "annotator"})
    membership = team.project.memberships.get(user=team.annotator.user)
    team.lead.call("delete", f"members/{membership.pk}/")
    team.annotator.force_login(team.annotator.user)
    still_open = {route for route in ROUTES if is_let_in(answer(team.annotator, route, ids))}
    for_any_account = {route for route, who in ROUTES.items() if who >= SIGNED_IN}
    assert still_open == for_any_account | {"DELETE /api/v1/tokens/{token}/"}


@pytest.mark.parametrize("body", [b"{", b"[1]", b'"text"', b"\xff\xfe", b'{"name": "\\ud800"}', b"[" * 5000])
def test_a_body_that_makes_no_sense_is_never_a_server_error(team, ids, body):
    for route, who in ROUTES.items():
        method, path = route.format(**ids).split()
        if method in ("POST", "PUT", "PATCH"):
            with transaction.atomic():
                response = getattr(team, min(who)).generic(method, path, body, "application/json")
                transaction.set_rollback(True)
            assert response.status_code < 300 or {"detail", "code"} <= response.json().keys(), route
            assert response.status_code < 500, route


@pytest.mark.parametrize("value", ["x", "-1", "1.5", "9" * 30, "%00", "nan"])
def test_a_query_that_makes_no_sense_is_never_a_server_error(team, ids, value):
    queries = {
        "/api/v1/projects/{slug}/labels/": ["page", "page_size", "recording", "clip", "queue", "kind"],
        "/api/v1/projects/{slug}/agreement/": ["queue", "kind"],
        "/projects/{slug}/recordings/": ["page", "search"],
        "/projects/{slug}/selection/": ["min_words", "keywords", "keywords_in", "preset"],
        "/projects/{slug}/queues/new/": ["kind", "max_seconds"],
        "/projects/{slug}/agreement/": ["queue", "kind"],
        "/projects/{slug}/models/": ["release"],
        "/queues/{queue}/work/": ["assignment"],
    }
    team.lead.force_login(team.lead.user)
    for path, names in queries.items():
        for name in names:
            answer(team.lead, f"GET {path}?{name}={value}", ids)


def test_the_schema_is_valid_and_generates_without_warnings(db):
    GENERATOR_STATS.reset()
    schema = SchemaGenerator().get_schema(request=None, public=True)
    validate_schema(schema)
    assert not GENERATOR_STATS
    described = {
        f"{method.upper()} {re.sub(r'{.+?}', '{}', path)}"
        for path, methods in schema["paths"].items()
        for method in methods
    }
    served = {route for route in served_routes(get_resolver().url_patterns) if " /api/" in route}
    assert served - described == {"GET /api/v1/schema/", "GET /api/v1/docs/"}


def test_each_route_says_in_its_own_words_what_it_does():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    summaries = [operation["summary"] for methods in paths.values() for operation in methods.values()]
    assert paths["/api/v1/projects/"]["post"]["summary"] == "Start a project, as its lead."
    assert [each for each in summaries if not each or summaries.count(each) > 1] == []
    assert "A paged list." not in summaries


def test_describing_the_api_leaves_its_values_as_they_were():
    SchemaGenerator().get_schema(public=True)
    assert keyphrases.report([]).partial == {"1": None, "2": None, "3": None}
