"""The audit log. Every route in the table of access is held to it."""

import csv
import io
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db import connection, transaction
from django.http import HttpResponse
from django.test.utils import CaptureQueriesContext
from django.urls import resolve
from django.utils import timezone

from corpus.models import Recording
from tests.accounts import PASSWORD, invite, join, key_of, send, set_password
from tests.cast import ABSTRACT, command, recording, run_jobs, write_bundle
from tests.earmark.access import MEMBERS
from tests.earmark.test_access import ROUTES, ids  # noqa: F401
from workspace.api.base import Download, Endpoint
from workspace.audit.log import operation_of
from workspace.audit.operations import UNRECORDED, WORDING
from workspace.audit.sentences import Names, from_description
from workspace.audit.trail import Trail
from workspace.models import AuditEntry, Project, Role
from workspace.people import add_member


def log(team, query=""):
    """Oldest first."""
    rows = team.lead.call("get", f"projects/streams/audit-log/?{query}")["results"]
    return [f"{row['person']} {row['action']}".strip() for row in reversed(rows)]


def test_every_write_and_download_leaves_an_entry_in_its_own_project(team, ids, monkeypatch):  # noqa: F811
    """No one body suits every route, so a refusal of the body is made to look like success."""
    elsewhere = Project.objects.create(slug="elsewhere", name="Elsewhere")
    for name in MEMBERS:
        add_member(elsewhere, name, Role.ANNOTATOR)
    monkeypatch.setattr(Endpoint, "handle_exception", lambda *_: HttpResponse(status=299))
    operations, faults = set(), {}
    for route, who in ROUTES.items():
        method, path = route.format(**ids).split()
        match = resolve(path)
        operations.add(operation := operation_of(method, match.route))
        if not path.startswith("/api/") or not who:
            continue
        expected = (method != "GET" or issubclass(match.func.cls, Download)) and operation not in UNRECORDED
        caller = "lead" if "lead" in who else min(who)
        with transaction.atomic():
            AuditEntry.objects.all().delete()
            response = getattr(team, caller).generic(method, path, "{}", "application/json")
            written = list(AuditEntry.objects.values_list("project__slug", "person", "action"))
            transaction.set_rollback(True)
        about_the_caller = "{" not in route or "{token}" in route
        projects = {"streams", "elsewhere"} if about_the_caller else {"streams"}
        if {row[:2] for row in written} != {(slug, caller) for slug in projects if expected}:
            # A view that reads its body first was refused before it could learn the project.
            if not (response.status_code == 299 and expected and written):
                faults[route] = written
        elif written and operation in written[0][2]:
            faults[route] = "It needs a docstring."
    assert faults == {}
    assert {each for each in UNRECORDED | WORDING.keys() if not each.startswith("earmark ")} <= operations


def test_entries_read_as_sentences(team):
    team.ingest(recording("talk"))
    queue = team.lead.call("post", "projects/streams/queues/", {"kind": "summary", "name": "Summaries"})
    for change in ({"paused": True}, {"paused": False}, {"lease_minutes": 45}):
        team.lead.call("patch", f"queues/{queue['id']}/", change)
    team.lead.call("delete", f"queues/{queue['id']}/")
    invitation = invite(team.lead, role="reviewer")
    team.outsider.call("post", "invitations/accept/", {"key": key_of(invitation["link"])})
    member = team.lead.call("post", "projects/streams/members/", {"username": "outsider", "role": "lead"})
    team.lead.call("delete", f"members/{member['id']}/")
    team.researcher.get("/api/v1/projects/streams/export/labels/?kind=summary")
    assert log(team) == [
        "lead opened the queue Summaries",
        "lead paused the queue Summaries",
        "lead resumed the queue Summaries",
        "lead changed the queue Summaries",
        "lead deleted the queue Summaries",
        f"lead made invitation {invitation['id']} (reviewer)",
        f"outsider accepted invitation {invitation['id']} (reviewer)",
        "lead set the role of outsider",
        "lead removed outsider from the project",
        "researcher downloaded the current labels of one kind as CSV",
    ]
    details = set(AuditEntry.objects.values_list("details", flat=True))
    assert details >= {"lease minutes: 45", "username: outsider, role: lead", "kind: summary"}
    assert not AuditEntry.objects.exclude(project=team.project).exists()


@pytest.mark.parametrize(
    ("description", "action"),
    [
        ("Close a period. It makes statements.", "closed a period"),
        ("Copy the rates, as a job.", "copied the rates"),
        ("Stop your run.", "stopped their run"),
        ("Accept a label, or send it back.", "used “Accept a label, or send it back”"),
    ],
)
def test_a_new_route_is_worded_from_its_docstring(description, action):
    assert from_description(description, Names(Trail())) == action


def test_a_refusal_leaves_no_entry(team):
    team.lead.call("post", "projects/streams/queues/", {"kind": "nonsense"}, 400)
    team.annotator.call("get", "projects/streams/export/bundle/", status=403)
    assert log(team) == []


def test_labelling_never_touches_the_log(team):
    team.ingest(recording("talk"))
    queue = team.queue()
    with CaptureQueriesContext(connection) as queries:
        assignment = team.annotator.claim(queue)
        team.annotator.call("put", f"assignments/{assignment['id']}/draft/", {"abstract": ABSTRACT})
        team.annotator.call("post", f"assignments/{assignment['id']}/renew/")
        team.annotator.submit(assignment)
    assert len(queries) > 4
    assert not [query for query in queries if re.search("audit|UPDATE.*token", query["sql"])]


def test_no_secret_and_nothing_of_a_recording_gets_in(team):
    path = write_bundle(team.folder / "confidential.jsonl", [recording("confidential", title="Confidential")])
    team.upload({path.name: path.read_text()})
    command("ingest", "streams", path)
    stored = Recording.objects.get().pk
    team.lead.call("patch", f"recordings/{stored}/", {"description": "confidential"})
    team.lead.get("/api/v1/projects/streams/export/audit-log/?search=confidential")
    team.lead.call("post", f"recordings/{stored}/erase/", {"reason": "confidential"})
    run_jobs()
    browser = join(team.lead, "ada", recipient="confidential@example.org")
    token = send(browser, "tokens/", {"name": "confidential"}).json()["token"]
    set_password(browser, "a confidential phrase", PASSWORD)
    assert {f"lead erased recording {stored}", "ada set their password"} <= set(log(team))
    assert not re.search(
        f"confidential|painting|{token}|{PASSWORD}", str([*AuditEntry.objects.values()]), re.I
    )


def test_commands_that_change_or_export_are_logged(team):
    command("ingest", "streams", write_bundle(team.folder / "talks.jsonl", [recording("talk")]))
    command("select", "streams")
    command("queue", "streams", "--task", "summary", "--name", "Summaries")
    command("export", "streams", "--out", team.folder / "all.jsonl")
    with pytest.raises(CommandError):
        command("user", "lead", "--project", "streams", "--role", "reviewer")
    assert log(team, "channel=command") == [
        "ingested files",
        "opened the queue Summaries",
        "exported the project to a file",
        "ran `earmark user`, which stopped or refused some of its work",
    ]
    assert log(team, "kind=export") == ["exported the project to a file"]


def test_the_page_the_api_and_the_csv_filter_alike(team):
    for name in ("Old", "x;=1+1"):
        team.lead.call("patch", "projects/streams/", {"name": name})
    team.reviewer.call("post", "tokens/", {"name": "laptop"})
    AuditEntry.objects.filter(action__contains="Old").update(at=timezone.now() - timedelta(days=3))
    day = (timezone.now() - timedelta(days=3)).date()
    assert log(team, f"since={day}&until={day}") == ["lead changed the project Old"]
    assert log(team, "person=reviewer") == log(team, "search=TOKEN+made") == ["reviewer made an API token"]

    query = f"person=lead&since={day + timedelta(days=1)}&kind="
    page = team.lead.open(f"/projects/streams/audit-log/?{query}")
    assert [entry.action for entry in page.context["page"]] == ["changed the project x;=1+1"]
    download = team.lead.get(f"/api/v1/projects/streams/export/audit-log/?{query}&search=changed")
    rows = csv.DictReader(io.StringIO(download.getvalue().decode("utf-8-sig")))
    assert [(row["action"], row["channel"]) for row in rows] == [("changed the project x;'=1+1", "token")]
    for nonsense in ("since=soon", "kind=x", "search=%00"):
        team.lead.call("get", f"projects/streams/audit-log/?{nonsense}", status=400)
