"""A clip as summarizers see it, from a release or from a transcript."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from msgspec import Struct

from annotation.releases.format import RecordingRow, ReleasedUtterance, SummaryRow, read_manifest, read_table
from corpus.transcript import Split, Utterance
from workspace.progress import Progress

LEAST_WORDS = 5
EXTRACT_LENGTH = 5

AnyUtterance = Utterance | ReleasedUtterance


def seconds_of(utterance: AnyUtterance) -> tuple[float, float]:
    """Its start and its end."""
    if isinstance(utterance, Utterance):
        return utterance.start_ms / 1000, utterance.end_ms / 1000
    return utterance.start, utterance.end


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

Summary = list[int] | str
"""A `Summarizer`'s positions, or an abstract."""


class Abstractive(Struct, frozen=True):
    """A summarizer that writes its own text. It takes all the clips at once, to work in batches."""

    write: Callable[[Sequence[Clip], Progress], list[str]]


class Opinion(Struct, kw_only=True):
    """What a ranker makes of a clip."""

    chances: dict[int, float]
    """By each candidate's position: that a person would pick it, if the clip is not chit-chat."""
    chitchat: float
    """The chance that a person would mark the clip as chit-chat."""
    doubt: float
    """The mean entropy of `chances`, from 0 where all are certain to 1 where all are even."""

    @property
    def is_likely_chitchat(self) -> bool:
        return self.chitchat > 0.5

    @property
    def priority(self) -> float:
        """Label the highest first: the clips in most doubt, and likely chit-chat last."""
        return self.doubt * (1 - self.chitchat) - self.is_likely_chitchat

    @property
    def ranking(self) -> list[int]:
        return sorted(self.chances, key=lambda position: -self.chances[position])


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


def selected_clips(release: Path, split: Split, *, only_chitchat: bool = False) -> Iterator[Clip]:
    """Labelled or not, and without their labels."""
    clip_seconds = read_manifest(release).clip_seconds
    for row in read_table(release, "recordings", split, RecordingRow):
        numbers = row.chitchat_clips if only_chitchat else row.selected_clips
        spoken: dict[int, list[AnyUtterance]] = {number: [] for number in numbers}
        for utterance in row.utterances:
            spoken.get(int(utterance.start // clip_seconds), []).append(utterance)
        for number, said in spoken.items():
            yield Clip(recording=row.id, number=number, language=row.language, utterances=said)


def sample_clips(clips: Iterable[Clip], words: int | None, seed: int) -> list[Clip]:
    """Shuffles, and stops at the clip whose candidates bring the total to `words`."""
    shuffled, total = list(clips), 0
    Random(seed).shuffle(shuffled)
    for taken, clip in enumerate(shuffled, start=1):
        total += sum(utterance.word_count for utterance in clip.candidates)
        if words is not None and total >= words:
            return shuffled[:taken]
    return shuffled
