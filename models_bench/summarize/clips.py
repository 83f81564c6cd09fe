"""A clip as summarizers see it, from a release or from a transcript."""

from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from annotation.releases.format import ReleasedUtterance, SummaryRow, read_table
from corpus.transcript import Split, Utterance

LEAST_WORDS = 5
EXTRACT_LENGTH = 5

AnyUtterance = Utterance | ReleasedUtterance


class Clip(Struct, kw_only=True):
    recording: str
    number: int
    language: str
    utterances: list[AnyUtterance]
    extract: list[int] = []
    """The reference label's picks, where there is one. Only scoring, tuning and `oracle` look at them."""
    abstract: str = ""

    @property
    def candidates(self) -> list[AnyUtterance]:
        """The utterances that a summarizer may pick."""
        return [utterance for utterance in self.utterances if utterance.word_count >= LEAST_WORDS]

    def picked(self, extract: Container[int]) -> list[AnyUtterance]:
        """The utterances at those positions, in time order."""
        return [utterance for utterance in self.utterances if utterance.index in extract]

    def best_first(self, scores: Iterable[float]) -> list[int]:
        """The candidates' positions, given a score for each. Ties favour the earlier one."""
        scored = sorted(zip(scores, self.candidates, strict=True), key=lambda pair: -pair[0])
        return [utterance.index for _, utterance in scored]


Summarizer = Callable[[Clip], list[int]]
"""Gives positions of the clip's utterances, best first. The first k are its extract of k."""


def labelled_clips(release: Path, split: Split) -> Iterator[Clip]:
    """The clips that can be scored: all that are labelled, less chit-chat."""
    for row in read_table(release, "summaries", split, SummaryRow):
        if row.reference.extract and not row.reference.chitchat:
            yield Clip(
                recording=row.recording,
                number=row.clip,
                language=row.language,
                utterances=list(row.utterances),
                extract=row.reference.extract,
                abstract=next((label.abstract for label in row.labels if label.abstract.strip()), ""),
            )
