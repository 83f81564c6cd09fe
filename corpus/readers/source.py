"""A file as readers see it: lines of bytes, text or JSON, unpacked and within the limits."""

import gzip
import json
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from io import BufferedIOBase
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from corpus.readers.faults import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, MAX_LINES, MEGABYTE, Fault
from corpus.readers.office import Kind, Row, excel_sheets, office_kind, word_text
from corpus.readers.options import ReadOptions
from corpus.text.language import Language

Shape = TypeVar("Shape")

LEGACY_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh",
    "big5": "zh yue",
}
JSON_OPENING = re.compile(r'\s*(?:\{|\[\s*[\[\]{"])')
JSON_SPACE = re.compile(r"\s*")
JSON_TYPES = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false"}
TOO_DEEP = "the JSON is nested too deeply"


class Source:
    def __init__(self, path: Path, name: str, language: Language, options: ReadOptions) -> None:
        self.path = path
        self.name = name
        self.language = language
        self.options = options

    @cached_property
    def opening(self) -> bytes:
        with self._open() as file:
            return file.read(4096)

    @cached_property
    def content(self) -> bytes:
        with self._open() as file:
            content = file.read(MAX_DOCUMENT_BYTES + 1)
        _check_size("the file", len(content), MAX_DOCUMENT_BYTES)
        return content

    @cached_property
    def office(self) -> Kind | None:
        return office_kind(self.path, self.opening)

    @cached_property
    def sheets(self) -> list[list[Row]]:
        return excel_sheets(self.path)

    def byte_lines(self) -> Iterator[tuple[int, bytes]]:
        """The lines that are not blank, with their numbers, holding one at a time."""
        size = 0
        with self._open() as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_DOCUMENT_BYTES + 1), b""), 1):
                size += len(line)
                _check_size("the line", len(line), MAX_DOCUMENT_BYTES, number)
                _check_size("the unpacked file", size, MAX_FILE_BYTES)
                _check_lines(number)
                line = line.removeprefix(b"\xef\xbb\xbf")
                if line and not line.isspace():
                    yield number, line

    @cached_property
    def text(self) -> str:
        """The whole file, with every kind of line end as a line feed."""
        if self.office == "Excel":
            raise Fault("an Excel file can be read only as a table")
        decoded = word_text(self.path) if self.office else self._decoded()
        text = re.sub(r"\r\r\n|\r\n?", "\n", decoded).replace("\ufeff", "").rstrip("\0\x1a")
        text = unicodedata.normalize("NFC", text)
        # Copied from a chat or a web page. The blank line keeps the lines' numbers.
        if text.startswith("```"):
            text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
        _check_lines(text.count("\n"))
        if not text.strip():
            raise Fault("the file is empty")
        return text

    def _decoded(self) -> str:
        from charset_normalizer import from_bytes

        legacy = [page for page, codes in LEGACY_CODE_PAGES.items() if self.language.code in codes.split()]
        readings = from_bytes(self.content, cp_isolation=["utf_8", "utf_16", *(legacy or ["cp1252"])])
        # They come best first, but the library ranks Shift JIS above UTF-8 for a file with a few "♫" or "é".
        decoded = max(readings, key=lambda reading: reading.encoding == "utf_8", default=None)
        if decoded is None:
            raise Fault(
                f"this is not text in UTF-8, UTF-16 or the code page of its language, {self.language.code}."
                " Save it as UTF-8, or give its language with --language"
            )
        return str(decoded)

    @cached_property
    def is_json(self) -> bool:
        return not self.office and bool(self.first_line_fields or JSON_OPENING.match(self.text))

    @cached_property
    def first_line_fields(self) -> frozenset[str]:
        """The field names on the first line, if it is a whole JSON object. The rest is not read."""
        for _, line in self.byte_lines():
            with suppress(ValueError, RecursionError):
                return frozenset(json.loads(line.decode()).keys() if line.lstrip()[:1] == b"{" else ())
            break
        return frozenset()

    @cached_property
    def fields(self) -> frozenset[str]:
        """The field names of the first JSON object, by which the JSON formats are told apart."""
        if self.first_line_fields or not self.is_json:
            return self.first_line_fields
        return frozenset(self.json[0][1] if self.json and isinstance(self.json[0][1], dict) else ())

    @cached_property
    def json(self) -> list[tuple[int, Any]]:
        return list(json_values(self.text))

    def fields_in(self, field: str) -> frozenset[str]:
        """The names in a field that holds an object, or in the first object of its list."""
        value = self.json[0][1][field] if field in self.fields and "utterances" not in self.fields else None
        first = value[0] if isinstance(value, list) and value else value
        return frozenset(first if isinstance(first, dict) else ())

    def json_as(self, shape: type[Shape]) -> Shape:
        return shaped(self.only_json_value(), shape, None)

    def json_list(self, shape: type[Shape]) -> list[Shape]:
        return [shaped(value, shape, line) for line, value in self.json]

    def only_json_value(self) -> Any:
        if not self.json:
            raise Fault("the JSON is an empty list")
        if len(self.json) > 1:
            raise Fault("a second transcript starts here. Save each in a file of its own", self.json[1][0])
        return self.json[0][1]

    @contextmanager
    def _open(self) -> Iterator[BufferedIOBase]:
        try:
            _check_size("the file", self.path.stat().st_size, MAX_FILE_BYTES)
            with self.path.open("rb") as file:
                yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise Fault("the gzip data is damaged or cut short") from None
        except OSError as error:
            raise Fault(f"it cannot be read ({error.strerror})") from None


def json_values(text: str, line: int = 1) -> Iterator[tuple[int, Any]]:
    """The values that follow one another in a text, or fill its one array, each with its first line.

    The standard parser is used since it takes the NaN that Python programs write, and gives positions.
    """
    decode = json.JSONDecoder(strict=False).raw_decode

    def after_space(position: int) -> int:
        return JSON_SPACE.match(text, position).end()  # type: ignore[union-attr]

    at, counted = after_space(0), 0
    in_array = text.startswith("[", at)
    at = after_space(at + in_array)
    try:
        while at < len(text) or in_array:
            if in_array and text.startswith("]", at):
                at, in_array = after_space(at + 1), False
                continue
            line, counted = line + text.count("\n", counted, at), at
            value, at = decode(text, at)
            yield line, value
            at = after_space(at)
            at = after_space(at + text.startswith(",", at))
    except json.JSONDecodeError as error:
        # What is missing belongs after the last thing that was read, not on the line below it.
        read = text[: error.pos].rstrip()
        cut_short = not text[error.pos :].strip()
        cause = "it is cut short" if cut_short else error.msg.lower().removesuffix(" at")
        where = "" if cut_short else f" near “{' '.join(text[error.pos : error.pos + 20].split())}”"
        raise Fault(f"the JSON is not valid: {cause}{where}", line + read.count("\n", counted)) from None
    except RecursionError:
        raise Fault(TOO_DEEP, line) from None
    except ValueError:
        raise Fault("the JSON holds a number that is too long", line) from None


def folded(value: Any, depth: int = 16) -> Any:
    """With "startTime", "StartTime" and "start_time" all as "starttime"."""
    if depth and isinstance(value, dict):
        return {name.replace("_", "").lower(): folded(each, depth - 1) for name, each in value.items()}
    return [folded(each, depth - 1) for each in value] if depth and isinstance(value, list) else value


def shaped(value: object, shape: type[Shape], line: int | None) -> Shape:
    """A JSON value as `shape`. Numbers may be written as text."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        where = path.strip("`.") or "the recording"
        if missing := re.fullmatch(r"Object missing required field `(.+)`", problem):
            raise Fault(f"{where} has no {missing[1]}", line) from None
        if wrong := re.fullmatch(r"Expected `(.+)`, got `(.+)`", problem):
            kinds = [JSON_TYPES.get(kind, f"an {kind}") for kind in wrong[1].split(" | ") if kind != "null"]
            raise Fault(f"{where} must be {' or '.join(kinds)}", line) from None
        raise Fault(f"{where} is not valid ({problem})", line) from None
    except UnicodeError:
        raise Fault("a field's name or number holds a broken character", line) from None


def _check_size(what: str, size: int, limit: int, line: int | None = None) -> None:
    if size > limit:
        raise Fault(f"{what} is larger than the limit of {limit // MEGABYTE:,} MB", line)


def _check_lines(count: int) -> None:
    if count > MAX_LINES:
        raise Fault(f"the file has more than the limit of {MAX_LINES:,} lines")
