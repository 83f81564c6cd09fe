"""A table's times: clocks, or numbers whose unit is told by the header or by the pace of speech."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from corpus.readers.faults import Fault, shortened
from corpus.readers.options import TimeUnit

CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,4}):([0-5]?\d)(?:[.,](\d{1,9}))?(?: ?([AP])M)?", re.IGNORECASE)
NUMBER = re.compile(r"([-+]?(?:\d{1,15}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?\d\d?)?) ?(ms|s|secs?)?", re.I)
GROUPED = re.compile(r"[1-9]\d{0,2}([., '’\xa0\u202f])\d{3}(?:\1\d{3}){0,3}(?P<fraction>(?!\1)[.,]\d{1,9})?")
NO_TIME = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "none", "null"}
UNITS: dict[TimeUnit, re.Pattern[str]] = {
    "milliseconds": re.compile(r"(?:(?<![a-z.])(?i:ms|msecs?|millis\w*)|(?<=[a-z])Ms)\W*$"),
    "seconds": re.compile(r"(?:(?<![a-z])(?i:s|secs?|seconds|ss\.msec)|(?<=[a-z])Sec(?:ond)?s?)\W*$"),
}
# A word takes about 0.4 seconds or 400 ms. Between these, a number could be either.
SLOWEST_SECONDS_A_WORD = 15
FASTEST_MS_A_WORD = 50

Times = list[float | None]
"""A row's start, end and duration."""


def table_seconds(
    rows: Sequence[tuple[int, Sequence[str]]],
    word_counts: Sequence[int],
    headers: Sequence[str],
    unit: TimeUnit | None,
) -> list[Times]:
    """`rows` has each row's line, and its start, end and duration as written."""
    cells = [cell for _, written in rows for cell in written if cell.lower() not in NO_TIME]
    times = _read(rows, grouped=False)
    # "1,500" is a second and a half, or 1500 ms. Only the times beside it, such as "900", can tell.
    if any(map(GROUPED.fullmatch, cells)) and all(
        cell.isdigit() or GROUPED.fullmatch(cell) for cell in cells
    ):
        whole = _read(rows, grouped=True)
        if (unit or _stated_unit(headers)) == "milliseconds" or _disorder(whole) < _disorder(times):
            times = whole
    numbers = [cell for cell in cells if not _has_unit(cell)]
    pace = _pace(times, word_counts)
    if not numbers:
        # A spreadsheet takes a typed 12:30 for half past twelve, and saves it as 12:30:00.
        shifted = (
            pace and pace > SLOWEST_SECONDS_A_WORD / 2 and all(_is_whole_minutes(cell) for cell in cells)
        )
        return [[time and time / 60 for time in row] for row in times] if shifted else times
    units = [unit or _stated_unit([header]) or _stated_unit(headers) for header in headers]
    if None in units:
        units = [_unit_by_pace(pace, numbers, clocks=len(numbers) < len(cells))] * len(headers)
    return [
        [
            time / 1000 if time and counted == "milliseconds" and not _has_unit(cell) else time
            for time, cell, counted in zip(row, written, units, strict=True)
        ]
        for row, (_, written) in zip(times, rows, strict=True)
    ]


def _read(rows: Sequence[tuple[int, Sequence[str]]], *, grouped: bool) -> list[Times]:
    return [[_time(cell, line, grouped) for cell in written] for line, written in rows]


def _time(written: str, line: int, grouped: bool) -> float | None:
    cell = unicodedata.normalize("NFKC", written)
    if cell.lower() in NO_TIME:
        return None
    if (clock := CLOCK.fullmatch(cell.strip("[]()"))) and not (clock[1] and int(clock[2]) > 59):
        hours, minutes, seconds = int(clock[1] or 0), int(clock[2]), float(f"{clock[3]}.{clock[4] or 0}")
        # Excel shows 0:00:15 as 12:00:15 AM.
        if clock[5]:
            half_day = 12 * (clock[5].upper() == "P")
            hours, minutes = (hours % 12 + half_day, minutes) if clock[1] else (0, minutes % 12 + half_day)
        return hours * 3600 + minutes * 60 + seconds
    number = NUMBER.fullmatch(cell)
    if (groups := GROUPED.fullmatch(cell)) and (grouped or not number):
        return float(cell.replace(groups[1], "").replace(",", "."))
    if number:
        return float(number[1].replace(",", ".")) / (1000 if (number[2] or "").lower() == "ms" else 1)
    raise Fault(
        f"the time “{shortened(cell)}” is not a clock such as 1:02:03.5 or a number such as 63.5", line
    )


def _has_unit(cell: str) -> bool:
    return ":" in cell or cell[-1].isalpha()


def _is_whole_minutes(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+:\d\d:00(?: ?[AP]M)?", cell))


def _stated_unit(headers: Sequence[str]) -> TimeUnit | None:
    return next((unit for header in headers for unit, name in UNITS.items() if name.search(header)), None)


def _disorder(times: Sequence[Times]) -> int:
    edges = [time for row in times for time in row[:2] if time is not None]
    return sum(later < earlier for earlier, later in pairwise(edges))


def _pace(times: Sequence[Times], word_counts: Sequence[int]) -> float | None:
    """The usual time that a word takes, in the table's unit."""
    paces = []
    next_starts = [row[0] for row in times[1:]] + [None]
    for (start, end, duration), following, words in zip(times, next_starts, word_counts, strict=False):
        until = following if end is None else end
        length = duration if start is None or until is None else until - start
        if length and length > 0 and words:
            paces.append(length / words)
    return median(paces) if paces else None


def _unit_by_pace(pace: float | None, numbers: Sequence[str], *, clocks: bool) -> TimeUnit:
    if pace is not None and pace >= FASTEST_MS_A_WORD and not clocks:
        return "milliseconds"
    telling = [number for number in numbers if number.strip("0.,")]
    fractions = any(re.search(r"[.,]\d*[1-9]", number) for number in telling)
    if not telling or fractions or (pace is not None and pace <= SLOWEST_SECONDS_A_WORD):
        return "seconds"
    raise Fault(f"a time such as {telling[0]} could be seconds or milliseconds. Say which with --time-unit")
