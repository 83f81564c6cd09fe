"""What may show haste or carelessness in a single label. Any of it happens to honest people now and then."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple

from annotation.agreement.extracts import SummaryFigures
from annotation.agreement.segment_figures import SegmentFigures

# Several times what anyone reads.
MOST_WORDS_A_MINUTE = 1500
TIMES_FASTER = 4
TIMES_LONGER = 4
MOSTLY_OFF_TOPIC = 0.5
MOSTLY_COPIED = 0.7
# Fewer labels than this say nothing of what is usual for a person.
LEAST_LABELS = 5


class Piece(NamedTuple):
    """One label, as its author submitted it."""

    label: int
    recording: int
    clip: int | None
    words: int
    """In the clip or the recording."""
    ms: int
    summary: SummaryFigures | None
    segments: Sequence[SegmentFigures] = ()
    """Its paragraphs or chapters."""


@dataclass
class Team:
    work: Mapping[str, Sequence[Piece]]
    """Each person's labels, newest first."""

    @cached_property
    def ms_a_word(self) -> dict[str, float]:
        """The median of each person who has enough labels."""
        read = {name: _read_through(pieces) for name, pieces in self.work.items()}
        return {
            name: median(piece.ms / piece.words for piece in pieces)
            for name, pieces in read.items()
            if len(pieces) >= LEAST_LABELS
        }

    @cached_property
    def words_a_segment(self) -> dict[str, float]:
        """The median of each person who has enough labels."""
        return {
            name: median(piece.words / len(piece.segments) for piece in pieces)
            for name, pieces in self.work.items()
            if len(pieces) >= LEAST_LABELS and pieces[0].segments
        }

    @property
    def signs(self) -> dict[str, "Sign"]:
        """Those that this kind of work can show."""
        cuts = any(piece.segments for pieces in self.work.values() for piece in pieces)
        return SEGMENT_SIGNS if cuts else SUMMARY_SIGNS

    @cached_property
    def chitchat_votes(self) -> dict[int | None, dict[str, bool]]:
        """By clip and person."""
        votes: dict[int | None, dict[str, bool]] = defaultdict(dict)
        for name, pieces in self.work.items():
            for piece, summary in _summaries(pieces):
                votes[piece.clip].setdefault(name, summary.chitchat)
        return votes


class Reading(NamedTuple):
    """A label that could have shown a sign."""

    piece: Piece
    shown: str | None
    """How it shows it, if it does."""
    twin: int | None = None
    """The earlier label that it repeats."""


class Sign(NamedTuple):
    title: str
    read: Callable[[str, Team], Iterator[Reading]]
    tolerated: float
    """The share of a person's labels that may show it."""
    margin: float | None = None
    """Where the material decides what is usual: how far above the others' share is also tolerated."""
    alike: float = 0
    """How strongly clips of one recording go together in this, as a correlation."""


def _too_fast(person: str, team: Team) -> Iterator[Reading]:
    usual = median([pace for name, pace in team.ms_a_word.items() if name != person] or [0])
    least = max(usual / TIMES_FASTER, 60_000 / MOST_WORDS_A_MINUTE)
    for piece in _read_through(team.work[person]):
        if piece.ms >= least * piece.words:
            yield Reading(piece, None)
        else:
            others = f" The others take about {usual * piece.words / 1000:,.0f} s." if usual else ""
            yield Reading(piece, f"{piece.ms / 1000:,.0f} s for {piece.words:,} words.{others}")


def _read_through(pieces: Sequence[Piece]) -> list[Piece]:
    """Chit-chat is rightly quick."""
    return [piece for piece in pieces if piece.words and not (piece.summary and piece.summary.chitchat)]


def _copied(person: str, team: Team) -> Iterator[Reading]:
    for piece, summary in _summaries(team.work[person]):
        if summary.abstract_words:
            share = summary.habits.copied_share
            shown = f"{share:.0%} of the abstract is in the transcript word for word."
            yield Reading(piece, shown if share >= MOSTLY_COPIED else None)


def _reused(person: str, team: Team) -> Iterator[Reading]:
    first_use: dict[int, Piece] = {}
    readings = []
    for piece, summary in _summaries(team.work[person][::-1]):
        if summary.abstract_words:
            earlier = [first_use.setdefault(run, piece) for run in summary.habits.run_hashes]
            # A clip that is in two queues may well get the same abstract twice.
            twin = next((each.label for each in earlier if each.clip != piece.clip), None)
            readings.append(
                Reading(piece, "It repeats another clip's abstract." if twin else None, twin=twin)
            )
    return reversed(readings)


def _first_lines(person: str, team: Team) -> Iterator[Reading]:
    for piece, summary in _summaries(team.work[person]):
        if not summary.chitchat:
            yield Reading(
                piece, "Every pick is near the clip's start." if summary.habits.first_lines else None
            )


def _chitchat(person: str, team: Team) -> Iterator[Reading]:
    for piece, summary in _summaries(team.work[person]):
        others = [vote for name, vote in team.chitchat_votes[piece.clip].items() if name != person]
        shown = "Marked as chit-chat" + (", but someone else found lines to pick." if others else ".")
        # A clip that the others call chit-chat too says nothing about this person.
        if not others or 2 * sum(others) < len(others):
            yield Reading(piece, shown if summary.chitchat else None)


def _summaries(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, SummaryFigures]]:
    return ((piece, piece.summary) for piece in pieces if piece.summary)


def _few_cuts(person: str, team: Team) -> Iterator[Reading]:
    usual = median([words for name, words in team.words_a_segment.items() if name != person] or [0])
    for piece in team.work[person]:
        # A shorter recording could not show it, even with no cut.
        if piece.words > TIMES_LONGER * usual > 0:
            mean = piece.words / len(piece.segments)
            shown = f"{mean:,.0f} words between cuts. The others leave about {usual:,.0f}."
            yield Reading(piece, shown if mean > TIMES_LONGER * usual else None)


def _off_topic(person: str, team: Team) -> Iterator[Reading]:
    for piece in team.work[person]:
        if piece.words:
            share = sum(each.word_count for each in piece.segments if each.off_topic) / piece.words
            shown = f"{share:.0%} of the words are marked off-topic."
            yield Reading(piece, shown if share > MOSTLY_OFF_TOPIC else None)


TOO_FAST = Sign("Too fast", _too_fast, tolerated=0.15)
SEGMENT_SIGNS = {
    "fast": TOO_FAST,
    "few_cuts": Sign("Too few cuts", _few_cuts, tolerated=0.15),
    "off_topic": Sign("Too much off-topic", _off_topic, tolerated=0.15, margin=0.1),
}
SUMMARY_SIGNS = {
    "fast": TOO_FAST,
    "copied": Sign("Copies the transcript", _copied, tolerated=0.2),
    "reused": Sign("Reuses abstracts", _reused, tolerated=0.15),
    "first_lines": Sign("Picks the first lines", _first_lines, tolerated=0.15, margin=0.1),
    "chitchat": Sign("Too much chit-chat", _chitchat, tolerated=0.15, margin=0.1, alike=0.2),
}
SIGNS = SUMMARY_SIGNS | SEGMENT_SIGNS
