"""schemathesis calls each route of the OpenAPI schema, as someone who may, on a project that has everything.

SCHEMATHESIS_OPTIONS replaces the quick search with another; docs/reliability.md has a longer one.
"""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
from collections import Counter
from contextlib import closing
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from django.urls import Resolver404, resolve

from benchmarks.services import LOOPBACK
from tests.earmark.access import SIGNED_IN
from tests.earmark.test_access import API, ids  # noqa: F401
from workspace.audit.log import operation_of

QUICK = "--phases fuzzing --max-examples 3 --seed 0 --no-shrink"
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
PARAMETER = re.compile(r"\{(\w+)\}")


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class Undoing:
    """The application, with each request undone, so that a deletion leaves the later ones their rows."""

    def __init__(self):
        self.application, self.statuses = WSGIHandler(), Counter()

    def __call__(self, environ, start_response):
        del environ["wsgi.file_wrapper"]
        with transaction.atomic():
            with closing(self.application(environ, start_response)) as response:
                body = b"".join(response)
            transaction.set_rollback(True)
        try:
            operation = operation_of(environ["REQUEST_METHOD"], resolve(environ["PATH_INFO"]).route)
        except Resolver404:
            operation = None
        self.statuses[operation, response.status_code] += 1
        return [body]


@pytest.fixture
def schema(team):
    return team.lead.call("get", "schema/")


@pytest.fixture
def server(ids, schema, monkeypatch, settings):  # noqa: F811
    """It answers in the test's own thread, and so in its transaction. It has no worker and cannot call out.

    It comes after all calls of the test client, which connects the signals again.
    """
    settings.ALLOWED_HOSTS = [LOOPBACK]

    def refuse(*address, **_):
        raise AssertionError(f"The server tried to reach {address}.")

    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    with make_server(LOOPBACK, 0, Undoing(), handler_class=Quiet) as server:
        server.timeout = 0.1
        monkeypatch.setattr(socket, "getaddrinfo", refuse)
        monkeypatch.setattr(socket.socket, "connect", refuse)
        yield server
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def operations_of(schema):
    return [
        f"{method.upper()} {path.removeprefix('/api/v1/')}"
        for path, methods in schema["paths"].items()
        for method in methods
    ]


def unguessable(known):
    """Fields of bodies that no search would get right, and without which it would get no further."""
    money = {"amount": "1.5", "currency": "USD"}
    return {
        "POST assignments/{id}/submit/": {"chitchat": True},
        "POST address/confirm/": {"key": known["address_key"]},
        "POST invitations/accept/": {"key": known["invitation_key"]},
        "POST password/reset/": {"key": known["reset_key"]},
        "POST projects/{slug}/adjustments/": money | {"username": "annotator"},
        "POST projects/{slug}/rates/": money,
        "PUT queues/{id}/budget/": money,
        "POST projects/{slug}/hierarchies/": {"recordings": [known["recording"]]},
        "POST projects/{slug}/retraining/": {"model": "ranker"},
        "POST projects/{slug}/studies/": {
            "release": known["release"],
            "systems": ["lead", "longest", "random", "textrank"],
        },
        "POST releases/{id}/runs/": {"model": "ranker"},
    }


def configuration(operations, team, known):
    """Gives each operation the caller and the rows of its line in the table of access."""
    rows = {PARAMETER.sub("{}", row): row for row in API}
    lines = ["max-redirects = 0"]
    for operation in operations:
        row = rows[PARAMETER.sub("{}", operation)]
        caller = getattr(team, "lead" if "lead" in API[row] else min(API[row] & SIGNED_IN))
        names = zip(PARAMETER.findall(operation), PARAMETER.findall(row), strict=True)
        fixed = {f"path.{name}": known[its] for name, its in names}
        fixed |= {f"body.{name}": value for name, value in unguessable(known).get(operation, {}).items()}
        lines += [
            "[[operations]]",
            f'include-name = "{operation.replace(" ", " /api/v1/")}"',
            f'headers.Authorization = "Token {caller.token}"',
            *(f'parameters."{name}" = {json.dumps(value)}' for name, value in fixed.items()),
        ]
    return "\n".join(lines)


def test_no_answer_is_a_server_error_or_outside_the_schema(team, ids, schema, server, tmp_path):  # noqa: F811
    operations = operations_of(schema)
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    (tmp_path / "schemathesis.toml").write_text(configuration(operations, team, ids))
    command = [
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("--config-file", "schemathesis.toml", "run", "schema.json"),
        *("--url", f"http://{LOOPBACK}:{server.server_port}", "--request-timeout", "120"),
        *("--checks", ",".join(CHECKS), "--suppress-health-check", "all", "--continue-on-failure"),
        *shlex.split(os.environ.get("SCHEMATHESIS_OPTIONS", QUICK)),
    ]
    report, direct = tmp_path / "report.txt", os.environ | {"no_proxy": LOOPBACK}
    with report.open("w") as file, subprocess.Popen(command, cwd=tmp_path, env=direct, stdout=file) as search:
        while search.poll() is None:
            server.handle_request()

    served = server.get_app()
    succeeded = {operation for operation, status in served.statuses if status < 300} & set(operations)
    print(report.read_text(), f"{served.statuses.total():,} requests. Never a success:", sep="\n")
    print(*sorted(set(operations) - succeeded), sep="\n")
    assert search.returncode == 0
    # A search that met only 401s and 404s would find nothing.
    assert len(succeeded) > 0.8 * len(operations)
