"""What is measured, the goal for each measure, and the table that compares them."""

import math
import os
import platform
from collections.abc import Iterable, Sequence
from statistics import median

import psutil
from msgspec import Struct


class Measure(Struct, frozen=True):
    name: str
    unit: str
    times_better: float | None = None
    """The goal, as a multiple of the peer."""
    at_most: float | None = None
    """The goal, in the measure's own unit."""
    higher_is_better: bool = False


class Transfer(Struct, frozen=True):
    seconds: Measure
    memory: Measure


Figures = dict[Measure, float]


class Round(Struct):
    peer: Figures
    earmark: Figures


def _transfer(name: str, times_faster: float) -> Transfer:
    return Transfer(Measure(name, "s", times_faster), Measure(f"{name}, peak memory", "MB", 3))


DATABASES = SQLITE, POSTGRES = "SQLite", "PostgreSQL"
CROWDS = (1, 12, 50)
CYCLES = {
    (database, n): Measure(f"Claim and submit, {n} at once, {database}", "/s", 10, higher_is_better=True)
    for database in DATABASES
    for n in CROWDS
}
CLAIM_P95 = {
    (database, n): Measure(f"Claim p95, {n} at once, {database}", "ms", 10 if n == 50 else None)
    for database, n in CYCLES
}
INGEST_BY_API = _transfer("Ingest by API", 4)
INGEST_BY_COMMAND = _transfer("Ingest by command", 4)
RELEASE_BY_API = _transfer("Release by API", 10)
RELEASE_BY_COMMAND = _transfer("Release by command", 10)
PROJECTS_PAGE = Measure("A lead's page of projects", "ms", 3)
CORPUS_PAGE = Measure("A lead's page of the corpus", "ms", 3)
LABELS_PAGE = Measure("A lead's page of 30 labels, by API", "ms", 3)
START = Measure("Start", "s", 4)
IDLE_MEMORY = Measure("Idle memory", "MB", 3)
PLAYABLE = {kind: Measure(f"Submit until playable, {kind}", "ms", 8) for kind in ("audio", "video")}
SCRIPTS = Measure("JavaScript for labelling, gzipped", "KB", at_most=60)
TWO_FRAMES_MS = 2 * 1000 / 60
# By the length of the recording, and then by the names of `long_recording.measure`.
LONG = {
    n: {
        "open": Measure(f"Open {n:,} utterances", "ms", at_most=1000),
        "mark": Measure(f"Mark a boundary among {n:,}", "ms", at_most=TWO_FRAMES_MS),
        "open_of_many": Measure(f"Open {n:,} in 300 paragraphs", "ms", at_most=1000),
        "mark_of_many": Measure(f"Mark among {n:,} in 300 paragraphs", "ms", at_most=TWO_FRAMES_MS),
    }
    for n in (900, 3000)
}

ORDER = [
    *CYCLES.values(),
    *CLAIM_P95.values(),
    *(
        measure
        for transfer in (INGEST_BY_API, INGEST_BY_COMMAND, RELEASE_BY_API, RELEASE_BY_COMMAND)
        for measure in (transfer.seconds, transfer.memory)
    ),
    PROJECTS_PAGE,
    CORPUS_PAGE,
    LABELS_PAGE,
    START,
    IDLE_MEMORY,
    *PLAYABLE.values(),
    SCRIPTS,
    *(measure for by_name in LONG.values() for measure in by_name.values()),
]
ABSENT = "–"


def markdown(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def table(rounds: Sequence[Round]) -> str:
    rows = [
        ["measure", "Label Studio", "Earmark", "times better", "by round", "goal", "met"],
        ["---", "--:", "--:", "--:", "--:", "--:", "---"],
        *(_row(measure, rounds) for measure in ORDER if measure in rounds[0].earmark),
    ]
    return markdown(rows)


def _row(measure: Measure, rounds: Sequence[Round]) -> list[str]:
    ours = [each.earmark[measure] for each in rounds]
    theirs = [each.peer[measure] for each in rounds if measure in each.peer]
    ratio = _ratio(measure, median(theirs), median(ours)) if theirs else None
    goal, met = ABSENT, None
    if measure.at_most:
        goal, met = amount(measure.at_most, measure.unit), median(ours) <= measure.at_most
    elif measure.times_better:
        goal, met = f"{measure.times_better:g}×", None if ratio is None else ratio >= measure.times_better
    if theirs and not measure.at_most:
        by_round = [f"{_ratio(measure, *pair)}×" for pair in zip(theirs, ours, strict=True)]
    else:
        by_round = [amount(each, measure.unit) for each in ours]
    return [
        measure.name,
        amount(median(theirs), measure.unit) if theirs else ABSENT,
        amount(median(ours), measure.unit),
        ABSENT if ratio is None else f"{ratio}×",
        ", ".join(by_round),
        goal,
        {True: "yes", False: "no", None: ABSENT}[met],
    ]


def _ratio(measure: Measure, theirs: float, ours: float) -> float:
    """Rounded down, so that a near miss never reads as the goal."""
    return math.floor(10 * (ours / theirs if measure.higher_is_better else theirs / ours)) / 10


def amount(value: float, unit: str) -> str:
    decimals = 2 if value < 10 else 1 if value < 100 else 0
    return f"{value:,.{decimals}f} {unit}"


def conditions(seed: int, loads: Sequence[tuple[str, float]]) -> str:
    return (
        f"{os.cpu_count()} {platform.machine()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}, seed {seed}. "
        f"One-minute load: {', '.join(f'{load:.2f} {when}' for when, load in loads)}."
    )
