"""The report on summary labels: agreement, and the statistics of StreamHover's Table 2."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from annotation.agreement import bins
from annotation.agreement.bins import Pair, RaterCount
from annotation.agreement.coefficients import NO_OVERLAP
from annotation.agreement.estimate import Estimate, in_words, undefined
from annotation.agreement.habits import Habits
from annotation.kinds.kind import ClipFacts, Measured
from workspace.wording import counted

LEAST_AGREED_SHOWN = 20


class SummaryFigures(Struct, array_like=True, gc=False):
    bins: tuple[int, ...]
    chitchat: bool
    extract_utterances: int
    extract_words: int
    extract_ms: int
    abstract_sentences: int
    abstract_words: int
    habits: Habits = Habits()


class SummaryStatistics(Struct):
    """Of the labelled clips. Averages of extracts and abstracts are over the labels that have one."""

    recordings: int
    hours: float
    clips: int
    chitchat_clips: int
    annotators: int
    labels: int
    utterances: int
    utterances_per_clip: float | None
    seconds_per_utterance: float | None
    words_per_utterance: float | None
    sentences_per_abstract: float | None
    words_per_abstract: float | None
    utterances_per_extract: float | None
    words_per_extract: float | None
    extract_share_of_speech: float | None


class DisputedClip(Struct):
    clip_id: int
    recording: str
    clip: int
    raters: int
    agreement: float
    chitchat_votes: int


class SummaryReport(Struct):
    shared_clips: int
    bins: int
    fleiss_kappa: float | None
    """For the number of raters that has the most bins."""
    krippendorff_alpha: float | None
    reason: str | None
    """Why either is null."""
    kappa: Estimate
    alpha: Estimate
    by_raters: list[RaterCount]
    pairs: list[Pair]
    least_agreed: list[DisputedClip]
    statistics: SummaryStatistics


Labelled = dict[int, dict[str, SummaryFigures]]


def report(labels: Sequence[Measured], clips: dict[int, ClipFacts]) -> SummaryReport:
    labelled: Labelled = {}
    unaided: Labelled = {}
    recordings: dict[int, str] = {}
    every_figures = msgspec.convert([label.figures for label in labels], list[SummaryFigures])
    for (recording, clip_id, annotator, _, suggestion_shown), figures in zip(
        labels, every_figures, strict=True
    ):
        assert clip_id is not None
        # Someone who labelled a clip in two queues is one rater, by their later label.
        labelled.setdefault(clip_id, {})[annotator] = figures
        if not suggestion_shown:
            unaided.setdefault(clip_id, {})[annotator] = figures
        recordings[clip_id] = recording

    shared = {}
    for clip_id in sorted(unaided, key=lambda clip_id: (recordings[clip_id], clips[clip_id].number)):
        count = bins.bin_count(clips[clip_id].duration_ms)
        if len(unaided[clip_id]) > 1 and count:
            marks = {
                who: frozenset(n for n in each.bins if n < count) for who, each in unaided[clip_id].items()
            }
            shared[clip_id] = bins.SharedClip(recordings[clip_id], count, marks)

    disputed = [
        DisputedClip(
            clip_id=clip_id,
            recording=clip.recording,
            clip=clips[clip_id].number,
            raters=len(clip.marks),
            agreement=bins.observed_agreement(clip),
            chitchat_votes=sum(each.chitchat for each in unaided[clip_id].values()),
        )
        for clip_id, clip in shared.items()
    ]
    pooled = list(shared.values())
    by_raters = bins.kappa_by_raters(pooled)
    kappa = by_raters[0].fleiss_kappa if by_raters else undefined(NO_OVERLAP)
    alpha = bins.alpha(pooled)
    return SummaryReport(
        shared_clips=len(pooled),
        bins=sum(clip.bins for clip in pooled),
        fleiss_kappa=kappa.value,
        krippendorff_alpha=alpha.value,
        reason=kappa.reason or alpha.reason,
        kappa=kappa,
        alpha=alpha,
        by_raters=by_raters,
        pairs=bins.pairs(pooled),
        least_agreed=sorted(disputed, key=lambda clip: clip.agreement)[:LEAST_AGREED_SHOWN],
        statistics=_statistics(labelled, clips, len(set(recordings.values()))),
    )


def describe(report: SummaryReport) -> str:
    clips, pooled = counted(report.statistics.clips, "labelled clip"), counted(report.bins, "bin")
    lines = [f"{clips}, {report.shared_clips:,} by two or more people, in {pooled} of 10 seconds."]
    for count in report.by_raters:
        over = f"{count.raters} raters ({counted(count.bins, 'bin')})"
        lines.append(f"Fleiss' kappa, {over}: {in_words(count.fleiss_kappa)}")
    return "\n".join([*lines, f"Krippendorff's alpha: {in_words(report.alpha)}"])


def _statistics(labelled: Labelled, clips: dict[int, ClipFacts], recordings: int) -> SummaryStatistics:
    facts = [clips[clip_id] for clip_id in labelled]
    labels = [(clips[clip_id], each) for clip_id, people in labelled.items() for each in people.values()]
    extracts = [each for _, each in labels if not each.chitchat]
    abstracts = [each for each in extracts if each.abstract_words]
    utterances = sum(clip.utterance_count for clip in facts)
    return SummaryStatistics(
        recordings=recordings,
        hours=sum(clip.duration_ms for clip in facts) / 3_600_000,
        clips=len(facts),
        chitchat_clips=sum(next(iter(people.values())).chitchat for people in labelled.values()),
        annotators=len({who for people in labelled.values() for who in people}),
        labels=len(labels),
        utterances=utterances,
        utterances_per_clip=ratio(utterances, len(facts)),
        seconds_per_utterance=ratio(sum(clip.speech_ms for clip in facts) / 1000, utterances),
        words_per_utterance=ratio(sum(clip.word_count for clip in facts), utterances),
        sentences_per_abstract=ratio(sum(each.abstract_sentences for each in abstracts), len(abstracts)),
        words_per_abstract=ratio(sum(each.abstract_words for each in abstracts), len(abstracts)),
        utterances_per_extract=ratio(sum(each.extract_utterances for each in extracts), len(extracts)),
        words_per_extract=ratio(sum(each.extract_words for each in extracts), len(extracts)),
        extract_share_of_speech=ratio(
            sum(each.extract_ms for each in extracts),
            sum(clip.speech_ms for clip, each in labels if not each.chitchat),
        ),
    )


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
