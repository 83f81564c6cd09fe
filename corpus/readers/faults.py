"""What is wrong with a file, and the limits past which one is refused."""

from collections.abc import Iterator
from contextlib import contextmanager

from workspace.errors import Refused

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 2048 * MEGABYTE
"""On disk, and once unpacked."""
MAX_DOCUMENT_BYTES = 100 * MEGABYTE
"""What is held in memory at once: a line of a bundle, or a whole file of another format."""
MAX_LINES = 2_000_000
MAX_UTTERANCES = 200_000
MAX_WORDS = 2_000_000
MAX_NAME_LENGTH = 200
MAX_HOURS = 168
MAX_SECONDS = MAX_HOURS * 3600


class BadFile(Refused):
    def __init__(self, name: str, line: int | None, cause: str) -> None:
        super().__init__(f"{name}, line {line}: {cause}." if line else f"{name}: {cause}.", field="file")
        self.name = name
        self.line = line
        self.cause = cause


class NotTranscript(BadFile):
    """It is in no known format, as a README beside the transcripts is."""


class Fault(Exception):
    """Raised by readers, which do not know the file's name. `named` turns it into a `BadFile`."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class UnknownFormat(Fault):
    pass


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """Gives a line to the faults that have none."""
    try:
        yield
    except Fault as fault:
        fault.line = fault.line or line
        raise


@contextmanager
def named(name: str) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        refusal = NotTranscript if isinstance(fault, UnknownFormat) else BadFile
        raise refusal(name, fault.line, fault.cause) from None


def shortened(text: str) -> str:
    """Someone's text, made fit to quote in a one-line message."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return printable + "…" * (len(text) > 60)


def check_length(what: str, name: str) -> str:
    if len(name) > MAX_NAME_LENGTH:
        raise Fault(f"the {what} has {len(name):,} characters, and the limit is {MAX_NAME_LENGTH}")
    return name
