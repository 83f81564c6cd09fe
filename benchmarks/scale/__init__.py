"""Every page, API route and command, timed on projects of several sizes."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from typing import TypeVar

from benchmarks.generated import CLIPS, corpus, write_bundle
from benchmarks.installation import installed
from benchmarks.scale.timings import Plan, Timing, report
from benchmarks.scratch import set_up_django
from benchmarks.steps import announce

__all__ = ["SIZES", "Plan", "measure", "report"]

SIZES = (60, CLIPS, 60_000)

Result = TypeVar("Result")


def measure(plan: Plan, clips: int) -> dict[str, Timing]:
    """In a process of its own, since Django can be set up only once."""
    return _apart(_measure, plan, clips)


def _measure(plan: Plan, clips: int) -> dict[str, Timing]:
    with installed(plan.database) as earmark:
        set_up_django(earmark)
        from django.db import connection

        from benchmarks.scale import commands, project, routes

        announce(f"{clips:,} clips: building the project")
        team, ids = project.start(earmark.folder)
        # So that imports and the compiling of templates are not counted.
        import_module("statsmodels.stats.inter_rater")
        import_module("statsmodels.stats.proportion")
        for route in routes.chosen(plan):
            routes.call(team, route, ids)
        bundle = write_bundle(earmark.folder / "corpus.jsonl", corpus(plan.seed, clips))
        timings = commands.time_ingest(earmark, plan, bundle)
        connection.close()
        ids |= _apart(project.label, plan.seed)
        timings |= commands.time_others(earmark, plan, bundle)
        ids |= project.score_latest_release()
        for route in routes.chosen(plan):
            timings[route] = routes.time_route(team, route, ids, plan)
            announce(f"{route}: {timings[route].first_ms:,.0f} ms")
        return timings


def _apart(work: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(work, *arguments).result()
