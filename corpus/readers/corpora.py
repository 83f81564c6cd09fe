"""Corpora that are folders, in which no one file is a recording."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from corpus.transcript import Transcript


class Corpus(Struct, frozen=True):
    name: str
    files: list[Path]
    """All that belong to it, which are not to be read one by one."""
    read: Callable[[str], Iterator[Transcript]]
    """Takes the language. Like `read_file`, it may raise `BadFile` after good recordings."""


def find_corpora(files: list[Path]) -> list[Corpus]:
    return []
