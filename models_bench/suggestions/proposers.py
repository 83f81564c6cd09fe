"""Turns what a model predicts into a label of a queue's kind."""

from collections.abc import Callable, Sequence
from typing import Protocol, cast

from annotation.kinds.kind import Material
from annotation.kinds.segments import SegmentsLabel
from annotation.kinds.summary import SummaryLabel
from annotation.models import Task
from annotation.suggestions.stored import Suggested
from corpus.transcript import ParagraphsAnnotation, Segment, Transcript
from models_bench.keyphrase.prediction import passages_of, recording_of
from models_bench.keyphrase.systems import load_extractor, load_segmenter
from models_bench.run_folder import Level
from models_bench.suggestions.sources import Source
from models_bench.summarize.clips import Clip, Opinion
from models_bench.summarize.systems import load_summarizer
from workspace.progress import QUIET, Progress

Proposer = Callable[[Sequence[tuple[Task, Material]]], list[Suggested]]


class Opinionated(Protocol):
    def opinion(self, clip: Clip) -> Opinion: ...


def extract_proposer(source: Source, languages: set[str], progress: Progress) -> Proposer:
    summarizer = load_summarizer(source.system, languages, progress)

    def propose(task: Task, material: Material) -> Suggested:
        assert task.clip
        clip = Clip(
            recording=task.recording.key,
            number=task.clip.number,
            language=material.language,
            utterances=list(material.utterances),
        )
        if not source.has_doubt:
            return Suggested(SummaryLabel(tuple(summarizer(clip))))
        opinion = cast(Opinionated, summarizer).opinion(clip)
        label = SummaryLabel(tuple(opinion.ranking), chitchat=opinion.is_likely_chitchat)
        return Suggested(label, opinion.priority)

    return lambda tasks: [propose(*each) for each in tasks]


def segment_proposer(model: Source | None, segmenter: Source | None, level: Level) -> Proposer:
    extract = load_extractor(model.system, level) if model else None
    cut = load_segmenter(segmenter.system if segmenter else "even", level)

    def propose(tasks: Sequence[tuple[Task, Material]]) -> list[Suggested]:
        transcripts = [_transcript(*each) for each in tasks]
        cuts = cut([recording_of(each) for each in transcripts], QUIET)
        passages = [
            list(passages_of(transcript, _snapped(firsts, material.starts), level))
            for transcript, firsts, (_, material) in zip(transcripts, cuts, tasks, strict=True)
        ]
        together = [each for own in passages for each in own]
        phrases = iter(extract(together, QUIET) if extract else [[]] * len(together))
        return [
            Suggested(SegmentsLabel(tuple(Segment(each.first, tuple(next(phrases))) for each in own)))
            for own in passages
        ]

    return propose


def _transcript(task: Task, material: Material) -> Transcript:
    """The model gets what the annotator does: where paragraphs start, and none of their keyphrases."""
    recording, paragraphs = task.recording, tuple(Segment(first) for first in material.starts)
    return Transcript(
        id=recording.key,
        title=recording.title,
        language=recording.language,
        duration_ms=recording.duration_ms,
        utterances=material.utterances,
        annotations=(ParagraphsAnnotation(segments=paragraphs),) if paragraphs else (),
    )


def _snapped(firsts: list[int], starts: tuple[int, ...]) -> list[int]:
    """A chapter can start only where a paragraph does."""
    if not starts:
        return firsts
    return sorted({min(starts, key=lambda start: abs(start - first)) for first in firsts})
