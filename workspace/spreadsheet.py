"""CSV that a spreadsheet opens safely: text that looks like a formula stays text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator

# Where a cell could start with a formula. A spreadsheet that is set to part cells at semicolons or tabs
# overlooks the quotes, so to it a cell also starts after one of those, or after a line break.
BEFORE_FORMULA = re.compile(r'^(?=[\t\r]|\s*[=+\-@＝＋－＠])|(?<=[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])')


def csv_file(header: Iterable[str], rows: Iterable[Iterable[object]] = ()) -> Iterator[bytes]:
    # Without the mark, Excel does not read the file as UTF-8.
    yield codecs.BOM_UTF8 + csv_lines([header])
    for row in rows:
        yield csv_lines([row])


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [BEFORE_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()
