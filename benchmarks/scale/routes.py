"""Each page and API route, called through the whole of Django but with no socket."""

import ctypes
import json
import logging
import multiprocessing
import re
import statistics
import time
from pathlib import Path
from typing import Any

from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.urls import get_resolver

from benchmarks.client import Failed, require
from benchmarks.scale.project import Ids
from benchmarks.scale.requests import CALLERS, QUERIES, VARIANTS, bodies
from benchmarks.scale.timings import CLAIM, Plan, Timing
from tests.earmark.test_access import ROUTES, served_routes

CLAIMS = 50
# A refusal shows in the table.
logging.getLogger("django.request").setLevel(logging.ERROR)


def chosen(plan: Plan) -> list[str]:
    known = {re.sub(r"\{\w+\}", "{}", route) for route in ROUTES}
    missing = set(served_routes(get_resolver().url_patterns)) - known
    require("Routes that are not in the tests' table of access", sorted(missing), [])
    return [route for route in (*ROUTES, *VARIANTS) if plan.only.search(route)]


def call(team: Any, route: str, ids: Ids) -> int:
    """Gives the status, having read the whole answer. What the call changes in the database is undone."""
    method, path = (route + QUERIES.get(route, "")).format(**ids).split()
    body = bodies(ids).get(route.replace(" /api/v1/", " "), {})
    with transaction.atomic():
        if any(isinstance(each, SimpleUploadedFile) for each in body.values()):
            response = _caller(team, route).post(path, body, format="multipart")
        else:
            response = _caller(team, route).generic(method, path, json.dumps(body), "application/json")
        for _ in response:
            pass
        transaction.set_rollback(True)
    if response.status_code >= 500:
        raise Failed(f"{route} gave {response.status_code}.")
    return int(response.status_code)


def time_route(team: Any, route: str, ids: Ids, plan: Plan) -> Timing:
    """In a forked process, so that no route gains from another's cache or memory."""
    connection.close()
    forking = multiprocessing.get_context("fork")
    receiver, sender = forking.Pipe(duplex=False)
    process = forking.Process(target=lambda: sender.send(_time(team, route, ids, plan)))
    process.start()
    sender.close()
    process.join()
    require(f"The exit status of {route}", process.exitcode, 0)
    timing: Timing = receiver.recv()
    return timing


def _caller(team: Any, route: str) -> Any:
    allowed = ROUTES[route.partition("?")[0]]
    person = getattr(team, CALLERS.get(route) or ("lead" if "lead" in allowed else min(allowed or ["lead"])))
    if " /api/" not in route and "_auth_user_id" not in person.session:
        person.force_login(person.user)
    return person


def _time(team: Any, route: str, ids: Ids, plan: Plan) -> Timing:
    clock = time.process_time if plan.cpu else time.perf_counter

    def timed() -> tuple[float, int]:
        start = clock()
        status = call(team, route, ids)
        return 1000 * (clock() - start), status

    cache.clear()
    _caller(team, route).get("/api/v1/tokens/")
    # Memory that is free but still held would hide what the request needs.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _peak_megabytes()
    first, status = timed()
    megabytes = _peak_megabytes() - before
    # A download is never cached, and what is done to files cannot be undone.
    repeats = CLAIMS if route == CLAIM else 0 if re.search("/(export|download|uploads)/", route) else 1
    again = statistics.median(timed()[0] for _ in range(repeats)) if repeats else None
    return Timing(first, megabytes, again, status)


def _peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
