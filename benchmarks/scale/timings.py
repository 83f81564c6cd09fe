"""What was measured at each size, and the report on what grows too fast."""

import re

from msgspec import Struct

from benchmarks.measures import ABSENT, amount, markdown

CLAIM = "POST /api/v1/queues/{queue}/claim/"
# Sorting, and data that outgrows the processor's caches, cost a little more than their share.
MARGIN = 1.3


class Plan(Struct):
    database: str
    seed: int
    only: re.Pattern[str]
    cpu: bool
    """Whether to count Earmark's CPU time, in place of the time that passes."""


class Timing(Struct):
    first_ms: float
    megabytes: float
    """A command's peak, or how far a request raised its process's."""
    again_ms: float | None = None
    status: int | None = None


def report(by_size: dict[int, dict[str, Timing]], plan: Plan) -> str:
    """The slowest come first."""
    *smaller, size = by_size
    largest = by_size[size]
    rows = [
        ["route or command", "status", *(f"{n:,} clips" for n in by_size), "again", "peak memory"],
        ["---", *["--:"] * (len(by_size) + 3)],
    ]
    for name, timing in sorted(largest.items(), key=lambda row: -row[1].first_ms):
        times = [*(each[name].first_ms for each in by_size.values()), timing.again_ms]
        cells = [ABSENT if ms is None else amount(ms, "ms") for ms in times]
        rows.append([f"`{name}`", str(timing.status or ABSENT), *cells, f"{timing.megabytes:.0f} MB"])
    lines = [markdown(rows), "", f"{plan.database}, by {'CPU time' if plan.cpu else 'the clock'}."]
    if CLAIM in largest:
        claims = (f"{each[CLAIM].again_ms:.1f} ms at {n:,} clips" for n, each in by_size.items())
        lines.append(f"A claim takes {', '.join(claims)}.")
    if smaller:
        outgrown = outgrowing(by_size[smaller[-1]], largest, size / smaller[-1])
        lines.append(f"Growing faster than the data, from {smaller[-1]:,} to {size:,} clips:")
        lines += [f"- {each}" for each in outgrown or ["nothing"]]
    return "\n".join(lines)


def outgrowing(small: dict[str, Timing], large: dict[str, Timing], times: float) -> list[str]:
    """Less than a megabyte counts as one, since memory that a process already held is not seen."""
    return [
        f"`{name}`: {ratio:.1f} times the {what}"
        for name, after in large.items()
        for what, ratio in [
            ("time", after.first_ms / small[name].first_ms),
            ("memory", after.megabytes / max(small[name].megabytes, 1)),
        ]
        if ratio > times * MARGIN
    ]
