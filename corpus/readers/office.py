"""The paragraphs of a Word file and the cells of an Excel one."""

import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Literal

from corpus.readers.archives import DAMAGE, ZIP_OPENINGS, check_zip_member
from corpus.readers.faults import MAX_DOCUMENT_BYTES, MAX_LINES, MEGABYTE, Fault
from corpus.readers.markup import check_xml

Kind = Literal["Word", "Excel"]
Row = tuple[int, list[str]]
"""Its line, and its cells."""

MAX_COLUMNS = 200
OLD_OFFICE_OPENING = b"\xd0\xcf\x11\xe0"
EXCEL_DAY_ZERO = datetime.fromisoformat("1899-12-31")


def office_kind(path: Path, opening: bytes) -> Kind | None:
    if opening.startswith(OLD_OFFICE_OPENING):
        raise Fault("this is an old Word or Excel file, or has a password. Save it as a plain .docx or .xlsx")
    if not opening.startswith(ZIP_OPENINGS):
        return None
    try:
        with zipfile.ZipFile(path) as package:
            folders = {name.partition("/")[0] for name in package.namelist()}
    except (*DAMAGE, OSError):
        raise Fault("the file is damaged or cut short") from None
    if "[Content_Types].xml" in folders and folders & {"word", "xl"}:
        return "Word" if "word" in folders else "Excel"
    raise Fault("this is a zip, but not a Word or Excel file. Save it as .docx, .xlsx or text")


def word_text(path: Path) -> str:
    """A line for each paragraph. A table's row is a line too, with tabs between its cells."""
    import docx
    from docx.oxml.xmlchemy import BaseOxmlElement

    def text(element: BaseOxmlElement) -> str:
        # Runs are taken wherever they are, since `Paragraph.text` leaves out tracked insertions.
        runs = element.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r)]")
        return "".join(run.text for run in runs)

    with _package(path, "Word") as package:
        body = docx.Document(package).element.body
        lines = []
        for block in body.xpath("(.//w:p | .//w:tr)[not(ancestor::w:tr or ancestor::w:p)]"):
            cells = [" ".join(" ".join(map(text, cell.p_lst)).split()) for cell in block.xpath("w:tc")]
            lines.append("\t".join(cells) if cells else text(block))
        return "\n".join(lines)


def excel_sheets(path: Path) -> list[list[Row]]:
    """The rows that hold anything, of each visible sheet, with cells as a CSV would have them."""
    import openpyxl

    sheets = []
    size = 0
    with _package(path, "Excel") as package:
        for sheet in openpyxl.load_workbook(package, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Many programs state them wrongly.
            rows = []
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                cells = list(map(_cell, values[:MAX_COLUMNS]))
                # Cells can share one long string, and a row can claim to be the billionth.
                size += sum(map(len, cells)) + 8 * len(values)
                if line > MAX_LINES or size > MAX_DOCUMENT_BYTES:
                    raise _too_large()
                if any(cells):
                    rows.append((line, cells))
            if rows and sheet.sheet_state == "visible":
                sheets.append(rows)
    return sheets


def _cell(value: object) -> str:
    if isinstance(value, time):
        value = datetime.combine(EXCEL_DAY_ZERO, value)
    if isinstance(value, datetime) and value.year <= 1900:
        value -= EXCEL_DAY_ZERO
    if isinstance(value, timedelta):
        minutes, milliseconds = divmod(round(value.total_seconds() * 1000), 60_000)
        return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}".removesuffix(".000")
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else unicodedata.normalize("NFC", str(value)).replace("_x000D_", "").strip()


@contextmanager
def _package(path: Path, kind: Kind) -> Iterator[io.BytesIO]:
    """A copy without the pictures' bytes, measured as it is unpacked, for a library to read."""
    copy = io.BytesIO()
    try:
        with zipfile.ZipFile(path) as packed, zipfile.ZipFile(copy, "w") as unpacked:
            for member in {member.filename: member for member in packed.infolist()}.values():
                check_zip_member(member)
                room = MAX_DOCUMENT_BYTES - copy.tell()
                is_xml = member.filename.endswith((".xml", ".rels"))
                if is_xml and member.file_size > room:
                    raise _too_large()
                with packed.open(member) as part:
                    content = part.read(member.file_size if is_xml else 0)
                check_xml(content)
                unpacked.writestr(member.filename, content)
        with warnings.catch_warnings(action="ignore"):
            yield copy
    except Fault:
        raise
    except Exception:  # On a damaged file, these libraries raise whatever their code happens to meet.
        raise Fault(f"the {kind} file is damaged. Open it and save it again") from None


def _too_large() -> Fault:
    return Fault(f"it unpacks to more than the limit of {MAX_DOCUMENT_BYTES // MEGABYTE} MB")
