"""A CSV, TSV, Excel or Word table as a header and rows, whatever stands above it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from corpus.readers.faults import MAX_DOCUMENT_BYTES, Fault
from corpus.readers.office import MAX_COLUMNS, Row
from corpus.readers.source import Source

Field = TypeVar("Field", bound=str)

HEADER_WITHIN_ROWS = 30
OPENING_CHARACTERS = 50_000
LONGEST_NAME = 80
DELIMITERS = "\t,;|"
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
NUMBER_OR_CLOCK = re.compile(r"[\d.,:]+")
REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]| - .*")

csv.field_size_limit(MAX_DOCUMENT_BYTES)


class Grid(Struct):
    header: list[str]
    rows: list[Row]


def key(header: str) -> str:
    """ "Start Time (s)", "start_time" and "StartTime" are one name."""
    return "".join(filter(str.isalnum, REMARK.sub("", header[:200]).casefold() or header[:200].casefold()))


def named_columns(header: list[str], names: Mapping[Field, Iterable[str]]) -> dict[Field, int]:
    """Where each field is, by the first of its names that the header has."""
    places = {key(name): at for at, name in reversed(list(enumerate(header)))}
    found = {field: [places[name] for name in known if name in places] for field, known in names.items()}
    return {field: columns[0] for field, columns in found.items() if columns}


def headed_grids(source: Source, known: Collection[str], fewest: int = 2) -> list[Grid]:
    """A grid for each sheet that has a row with `fewest` of the `known` keys."""

    def header(rows: Iterable[Row]) -> tuple[int, int]:
        """How many names the best row has, and its line."""
        scores = [
            (len({key(cell) for cell in cells[:MAX_COLUMNS]}.intersection(known)), line)
            for line, cells in islice(rows, HEADER_WITHIN_ROWS)
            # A paragraph of speech has commas too, and may have "words" or "time" between them.
            if max(map(len, cells)) <= LONGEST_NAME
        ]
        return max(scores, key=lambda score: score[0], default=(0, 0))

    if source.office == "Excel":
        return [
            _grid([row for row in sheet if row[0] >= line])
            for sheet in source.sheets
            for count, line in [header(sheet)]
            if count >= fewest
        ]
    openings = {delimiter: _opening_rows(source, delimiter) for delimiter in DELIMITERS}
    delimiter = max(openings, key=lambda delimiter: header(openings[delimiter])[0])
    count, line = header(openings[delimiter])
    if count < fewest:
        return []
    # Otter lists a meeting's keywords between commas too, but the lines below them are not rows.
    width, *widths = (len(cells) for at, cells in openings[delimiter] if at >= line)
    if sum(each >= max(fewest, width - 2) for each in widths) < 0.6 * len(widths):
        return []
    return [_grid(_text_rows(source, delimiter, line))]


def shaped_grid(source: Source) -> Grid | None:
    """A table whose names are unknown or absent, found by its rows being of one width."""
    if source.office == "Excel":
        sheet = max(source.sheets, key=len, default=[])
        line = _first_full_row(sheet[:HEADER_WITHIN_ROWS])
        return _grid([row for row in sheet if row[0] >= line]) if sheet else None
    for delimiter in "\t;,|":
        rows = _opening_rows(source, delimiter)
        widths = Counter(len(cells) for _, cells in rows)
        for width, count in widths.most_common(1):
            if width > 1 and count > 1 and count >= 0.7 * len(rows):
                return _grid(_text_rows(source, delimiter, _first_full_row(rows)))
    return None


def check_width(grid: Grid, row: Row) -> list[str]:
    """A row's cells, one for each column."""
    line, cells = row
    width = len(grid.header)
    if any(cells[width:]):
        cause = f"the header has {width} columns, but this row has {len(cells)}"
        raise Fault(f"{cause}. Put quotation marks around a cell that holds the separator", line)
    return cells[:width] + [""] * (width - len(cells))


def _first_full_row(rows: list[Row]) -> int:
    filled = [sum(map(bool, cells)) for _, cells in rows]
    usual = max(Counter(filled).most_common(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    return next((line for (line, _), count in zip(rows, filled, strict=True) if count >= usual), 0)


def _grid(rows: list[Row]) -> Grid:
    """A column with no name is called by its number. A first row that holds a time is not a header."""
    if not rows:
        raise Fault("the table has no rows")
    first = rows[0][1]
    if len(first) > MAX_COLUMNS:
        raise Fault(f"the table has more than the limit of {MAX_COLUMNS} columns", rows[0][0])
    if any(map(NUMBER_OR_CLOCK.fullmatch, first)) and sum(cell[:1].isalpha() for cell in first) < 3:
        width = min(MAX_COLUMNS, max(len(cells) for _, cells in rows))
        return Grid([str(number) for number in range(1, width + 1)], rows)
    header = [" ".join(name.split()) or str(number) for number, name in enumerate(first, 1)]
    # Tables that were joined end to end repeat their header.
    return Grid(header, [row for row in rows[1:] if row[1] != first])


def _opening_rows(source: Source, delimiter: str) -> list[Row]:
    opening = source.text[:OPENING_CHARACTERS]
    return list(islice(_rows(opening, delimiter, '"', first_line=1, strict=False), HEADER_WITHIN_ROWS))


def _text_rows(source: Source, delimiter: str, first_line: int) -> list[Row]:
    body = source.text.split("\n", first_line - 1)[-1]
    quote: str | None = '"'
    if delimiter == "\t" and '"' in body:
        # Whisper writes quotation marks as they are, even unmatched. A spreadsheet doubles and encloses them.
        cells = re.findall(rf"(?:^|(?<=[\t\n]))(?:{QUOTED.pattern}(?=[\t\n]|$)|[^\t\n]+)", body)
        quoted = [cell for cell in cells if '"' in cell]
        needed = '""' in body or body.startswith('"') or any(re.search("[\t\n,]", cell) for cell in quoted)
        if source.office or not (needed and all(map(QUOTED.fullmatch, quoted))):
            quote = None
    return list(_rows(body, delimiter, quote, first_line=first_line, strict=True))


def _rows(text: str, delimiter: str, quote: str | None, *, first_line: int, strict: bool) -> Iterator[Row]:
    rows = csv.reader(
        io.StringIO(text), delimiter=delimiter, quotechar=quote, strict=strict, skipinitialspace=True
    )
    line = first_line
    try:
        for row in rows:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = first_line + rows.line_num
    except csv.Error as error:
        raise Fault(f"a quotation mark in this row is out of place ({error})", line) from None
