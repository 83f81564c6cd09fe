"""What is kept of a paragraph or chapter label for agreement and statistics."""

from msgspec import Struct


class SegmentFigures(Struct, array_like=True, gc=False):
    first: int
    last: int
    word_count: int
    off_topic: bool
    keyphrases: tuple[str, ...]
    present: int
    """How many of its phrases occur in it."""


class SegmentsFigures(Struct, array_like=True):
    language: str
    segments: list[SegmentFigures]
    """In order. Together they cover the recording."""
