"""A recording as segmenters see it, from a release or from a transcript."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from annotation.releases.format import RecordingRow, ReleasedUtterance, SegmentRow, read_table
from corpus.transcript import Split
from models_bench.run_folder import Level
from workspace.progress import Progress


class Recording(Struct, kw_only=True):
    id: str
    language: str
    utterances: list[ReleasedUtterance]
    """Their times are seconds, and may be estimated."""
    firsts: list[int] = []
    """Where the reference label's segments start, 0 first. Empty in all that a model is asked about."""

    def lengths(self, firsts: Sequence[int]) -> list[int]:
        """The segments that start at `firsts`, as `annotation.agreement.boundaries` takes them."""
        return [after - first for first, after in pairwise([*firsts, len(self.utterances)])]


Segmenter = Callable[[Sequence[Recording], Progress], list[list[int]]]
"""Gives, for each recording, the first utterance of each segment, in order and starting with 0."""


def labelled_recordings(release: Path, level: Level, split: Split) -> list[Recording]:
    firsts = defaultdict(list)
    for segment in read_table(release, level, split, SegmentRow):
        firsts[segment.recording].append(segment.first)
    return [
        Recording(id=row.id, language=row.language, utterances=row.utterances, firsts=firsts[row.id])
        for row in read_table(release, "recordings", split, RecordingRow)
        if row.id in firsts
    ]
