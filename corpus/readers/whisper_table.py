"""Whisper's TSV and whisper.cpp's CSV: start, end and text, in whole milliseconds."""

import csv
import io
import re
from collections.abc import Iterator

from corpus.readers.draft import Draft, DraftUtterance
from corpus.readers.faults import Fault, at_line, shortened
from corpus.readers.source import Source
from corpus.readers.times import milliseconds

COLUMNS = {"start", "end", "text"}
HEADER_WITHIN_LINES = 10
QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def recognises(source: Source) -> bool:
    return _header(source) is not None


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    header = _header(source)
    assert header is not None
    header_line, delimiter, names = header
    fragments = []
    for line, cells in _rows(source.text, header_line, delimiter):
        with at_line(line):
            if any(cells[len(names) :]) or len(cells) <= max(names.index("start"), names.index("end")):
                raise Fault(f"the header has {len(names)} columns, but this row has {len(cells)}")
            row = dict(zip(names, cells, strict=False))
            start, end = _seconds(row["start"]), _seconds(row["end"])
        fragments.append(
            DraftUtterance(start=start, end=end, speaker=row.get("speaker"), text=row.get("text", ""))
        )
    yield None, Draft(utterances=fragments)


def _header(source: Source) -> tuple[int, str, list[str]] | None:
    """Its line, the delimiter and the columns' names. A title may stand above it."""
    for number, line in enumerate(source.text[:5000].split("\n")[:HEADER_WITHIN_LINES], 1):
        for delimiter in "\t,;":
            names = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
            if COLUMNS.issubset(names):
                return number, delimiter, names
    return None


def _rows(text: str, header_line: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    *above, body = (text + "\n").split("\n", header_line)
    # Whisper writes quotation marks as they are, even unmatched. A spreadsheet doubles and encloses them.
    quoted_cells = [cell for cell in re.split("[\t\n]", body) if '"' in cell]
    enclosed = all(map(QUOTED.fullmatch, quoted_cells)) and ('""' in body or '"' in above[-1])
    quote = '"' if enclosed or delimiter != "\t" else None
    rows = csv.reader(io.StringIO(body), delimiter=delimiter, quotechar=quote, strict=True)
    try:
        for row in rows:
            if any(cells := [cell.strip() for cell in row]):
                yield header_line + rows.line_num, cells
    except csv.Error as error:
        raise Fault(f"the row is not valid ({error})", header_line + rows.line_num) from None


def _seconds(cell: str) -> float | None:
    if not cell:
        return None
    if not re.fullmatch(r"-?[0-9]{1,15}", cell):
        raise Fault(f"the time {shortened(cell)} is not a whole number of milliseconds, such as 10380")
    return milliseconds(int(cell) / 1000) / 1000
