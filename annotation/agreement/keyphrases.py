"""The report on paragraph or chapter labels: Tables 1 and 2 of the transcript keyphrase paper."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from annotation.agreement import boundaries
from annotation.agreement.coefficients import NO_OVERLAP
from annotation.agreement.estimate import LEAST_RECORDINGS, Estimate, estimate, in_words, undefined
from annotation.agreement.extracts import LEAST_AGREED_SHOWN, ratio
from annotation.agreement.matching import DEEPEST_RANK, Match, paired, rank_matches
from annotation.agreement.segment_figures import SegmentsFigures
from annotation.agreement.tallies import Tally, by_pair, mean_shares, resampled_shares
from annotation.kinds.kind import Measured
from corpus.text.language import language
from workspace.wording import counted

CUTOFFS = [str(rank) for rank in range(1, DEEPEST_RANK + 1)]
# Where each figure is in a tally. Exact matches come first, by cutoff, and then partial ones.
PAIRED, SIMILARITY, WINDOW_DIFF, FIGURES = range(2 * DEEPEST_RANK, 2 * DEEPEST_RANK + 4)

NOTHING_PAIRED = "No two people's segments share more than half of their utterances."
NO_PHRASES = "The paired segments have no keyphrases."
NO_BOUNDARY = "Nobody placed a boundary in a shared recording."
NO_WINDOW = "No shared recording has both a boundary and three or more utterances."


class Agreement(Struct):
    """Shares from 0 to 1, null where undefined."""

    exact: dict[str, float | None]
    """By cutoff."""
    partial: dict[str, float | None]
    """By cutoff. An exact match is a partial one too."""
    paired: float | None
    """The share of segments that have a counterpart."""
    boundary_similarity: float | None
    window_diff: float | None
    """Lower is closer."""


class Estimates(Struct):
    """The figures of `Agreement`, each with its interval or the reason why it is null."""

    exact: dict[str, Estimate]
    partial: dict[str, Estimate]
    paired: Estimate
    boundary_similarity: Estimate
    window_diff: Estimate


class SegmentsPair(Agreement):
    first: str
    second: str
    recordings: int


class SharedRecording(Agreement):
    recording: str
    raters: int


class SegmentsStatistics(Struct):
    """`labels` and `annotators` count everyone. The rest is of each recording's earliest label."""

    recordings: int
    annotators: int
    labels: int
    segments: int
    off_topic_segments: int
    keyphrases: int
    keyphrases_per_segment: float | None
    words_per_keyphrase: float | None
    words_per_segment: float | None
    present_share: float | None
    """The share of keyphrases that occur in their segment."""


class SegmentsReport(Agreement):
    reason: str | None
    """Why `exact` and `partial` are null."""
    shared_recordings: int
    estimates: Estimates
    pairs: list[SegmentsPair]
    least_agreed: list[SharedRecording]
    statistics: SegmentsStatistics


Figure = TypeVar("Figure")
Labelled = dict[str, dict[str, SegmentsFigures]]


def report(labels: Sequence[Measured]) -> SegmentsReport:
    labelled: Labelled = {}
    unaided: Labelled = {}
    every_figures = msgspec.convert([label.figures for label in labels], list[SegmentsFigures])
    for label, figures in zip(labels, every_figures, strict=True):
        labelled.setdefault(label.recording, {})[label.annotator] = figures
        if not label.suggestion_shown:
            unaided.setdefault(label.recording, {})[label.annotator] = figures
    shared = {key: unaided[key] for key in sorted(unaided) if len(unaided[key]) > 1}
    few = len(shared) < LEAST_RECORDINGS
    by_recording = {key: list(_tallies(key, people, by_segment=few)) for key, people in shared.items()}
    tallies = [tally for own in by_recording.values() for tally in own]
    in_common = Counter(pair for people in shared.values() for pair in combinations(sorted(people), 2))
    disputed = [
        SharedRecording(*_by_name(_values(own)), recording=key, raters=len(shared[key]))
        for key, own in by_recording.items()
    ]
    estimates = _estimates(tallies, few) if tallies else [undefined(NO_OVERLAP)] * FIGURES
    return SegmentsReport(
        *_by_name([figure.value for figure in estimates]),
        reason=estimates[0].reason,
        shared_recordings=len(shared),
        estimates=Estimates(*_by_name(estimates)),
        pairs=[
            SegmentsPair(*_by_name(_values(own)), *pair, recordings=in_common[pair])
            for pair, own in by_pair(tallies).items()
        ],
        least_agreed=sorted(disputed, key=_closeness)[:LEAST_AGREED_SHOWN],
        statistics=_statistics(labelled),
    )


def between(ours: SegmentsFigures, theirs: SegmentsFigures) -> Agreement:
    """Of two labels on one recording."""
    tallies = _tallies("", {"ours": ours, "theirs": theirs}, by_segment=False)
    return Agreement(*_by_name(_values(list(tallies))))


def describe(report: SegmentsReport) -> str:
    figures, statistics = report.estimates, report.statistics
    lines = [
        f"{counted(statistics.segments, 'segment')} and {counted(statistics.keyphrases, 'keyphrase')} in "
        f"{counted(statistics.recordings, 'recording')}, {report.shared_recordings:,} by two or more people."
    ]
    if not report.shared_recordings:
        return "\n".join([*lines, f"Agreement is undefined. {report.reason}"])
    return "\n".join(
        [
            *lines,
            *(f"Exact match at {cutoff}: {in_words(figures.exact[cutoff])}" for cutoff in CUTOFFS),
            *(f"Partial match at {cutoff}: {in_words(figures.partial[cutoff])}" for cutoff in CUTOFFS),
            f"Segments paired: {in_words(figures.paired)}",
            f"Boundary similarity: {in_words(figures.boundary_similarity)}",
            f"WindowDiff (lower is closer): {in_words(figures.window_diff)}",
        ]
    )


def _tallies(recording: str, people: dict[str, SegmentsFigures], by_segment: bool) -> Iterator[Tally]:
    """One for each pair of people, or with `by_segment`, for each pair and segment of the earliest label."""
    earliest = next(iter(people.values()))
    spoken = language(earliest.language)
    starts = [segment.first for segment in earliest.segments] if by_segment else [0]
    units, cuts = {}, {}
    for who, label in people.items():
        units[who] = [bisect_right(starts, (each.first + each.last) // 2) - 1 for each in label.segments]
        cuts[who] = [each.last - each.first + 1 for each in label.segments]

    for first, second in combinations(sorted(people), 2):
        ours, theirs = people[first].segments, people[second].segments
        counts = np.zeros((len(starts), 2, FIGURES))
        parts, wholes = counts[:, 0], counts[:, 1]
        wholes[:, PAIRED] = np.bincount(units[first] + units[second], minlength=len(starts))
        outcomes: Counter[tuple[int, int, Match]] = Counter()
        for here, there in paired(ours, theirs):
            unit = units[first][here]
            parts[unit, PAIRED] += 1
            parts[units[second][there], PAIRED] += 1
            for rank, match in enumerate(
                rank_matches(ours[here].keyphrases, theirs[there].keyphrases, spoken)
            ):
                outcomes[unit, rank, match] += 1
        for (unit, rank, match), times in outcomes.items():
            # A rank counts at its own cutoff and at the deeper ones.
            exact, partial = slice(rank, DEEPEST_RANK), slice(DEEPEST_RANK + rank, PAIRED)
            wholes[unit, exact] += times
            wholes[unit, partial] += times
            parts[unit, exact] += times * (match is Match.EXACT)
            parts[unit, partial] += times * (match is not Match.NONE)

        counts[0, :, SIMILARITY] = boundaries.similarity_parts(cuts[first], cuts[second])
        if (difference := boundaries.mutual_window_diff(cuts[first], cuts[second])) is not None:
            counts[0, :, WINDOW_DIFF] = difference, 1
        yield from (Tally((first, second), (recording, unit), each) for unit, each in enumerate(counts))


def _estimates(tallies: Sequence[Tally], by_segment: bool) -> list[Estimate]:
    values, resampled = _values(tallies), resampled_shares(tallies)
    if by_segment:
        # Boundary figures are of whole recordings, and those are too few to resample.
        resampled[:, [SIMILARITY, WINDOW_DIFF]] = np.nan
    reasons = {SIMILARITY: NO_BOUNDARY, WINDOW_DIFF: NO_WINDOW}
    no_ranks = NO_PHRASES if values[PAIRED] else NOTHING_PAIRED
    return [
        undefined(reasons.get(figure, no_ranks)) if value is None else estimate(value, resampled[:, figure])
        for figure, value in enumerate(values)
    ]


def _values(tallies: Sequence[Tally]) -> list[float | None]:
    return [None if math.isnan(share) else share for share in mean_shares(tallies).tolist()]


def _by_name(
    figures: Sequence[Figure],
) -> tuple[dict[str, Figure], dict[str, Figure], Figure, Figure, Figure]:
    """As the fields of `Agreement`."""
    exact = dict(zip(CUTOFFS, figures[:DEEPEST_RANK], strict=True))
    partial = dict(zip(CUTOFFS, figures[DEEPEST_RANK:PAIRED], strict=True))
    return exact, partial, figures[PAIRED], figures[SIMILARITY], figures[WINDOW_DIFF]


def _closeness(shared: SharedRecording) -> tuple[float, float]:
    """People can part over segments or over phrases, so both count. With no phrases, segments alone do."""
    share_paired, share_matched = shared.paired or 0, shared.partial[CUTOFFS[-1]]
    return share_paired * (1 if share_matched is None else share_matched), share_paired


def _statistics(labelled: Labelled) -> SegmentsStatistics:
    earliest = [next(iter(people.values())) for people in labelled.values()]
    segments = [segment for label in earliest for segment in label.segments]
    phrases = sum(len(segment.keyphrases) for segment in segments)
    phrase_words = sum(
        sum(map(language(label.language).count_words, segment.keyphrases))
        for label in earliest
        for segment in label.segments
    )
    return SegmentsStatistics(
        recordings=len(labelled),
        annotators=len({who for people in labelled.values() for who in people}),
        labels=sum(map(len, labelled.values())),
        segments=len(segments),
        off_topic_segments=sum(segment.off_topic for segment in segments),
        keyphrases=phrases,
        keyphrases_per_segment=ratio(phrases, len(segments)),
        words_per_keyphrase=ratio(phrase_words, phrases),
        words_per_segment=ratio(sum(segment.word_count for segment in segments), len(segments)),
        present_share=ratio(sum(segment.present for segment in segments), phrases),
    )
