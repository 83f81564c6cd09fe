"""Checks the shape of the labels that come with a recording, and writes them back."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any, get_args

from corpus.readers.draft import DraftAnnotation, DraftSegment, DraftSentence, as_text
from corpus.readers.faults import MAX_SECONDS, Fault, check_length, shortened
from corpus.readers.times import milliseconds
from corpus.transcript import (
    AbstractSentence,
    AnyAnnotation,
    ChaptersAnnotation,
    ParagraphsAnnotation,
    Segment,
    Standing,
    SummaryAnnotation,
    Transcript,
)


def checked_annotations(
    drafts: Sequence[DraftAnnotation], transcript: Transcript
) -> tuple[AnyAnnotation, ...]:
    annotations = []
    for at, draft in enumerate(drafts):
        try:
            annotations.append(_annotation(draft, transcript))
        except Fault as fault:
            raise Fault(f"in annotations[{at}], {fault.cause}") from None
    return tuple(annotations)


def annotation_draft(annotation: AnyAnnotation) -> DraftAnnotation:
    draft = DraftAnnotation(
        task=str(annotation.__struct_config__.tag),
        annotator=annotation.annotator,
        submitted_at=annotation.submitted_at,
        active_seconds=annotation.active_ms / 1000 or None,
        model_made=annotation.model_made or None,
        suggestion_shown=annotation.suggestion_shown or None,
        status=None if annotation.status == "accepted" else annotation.status,
        after_review=annotation.after_review or None,
    )
    if isinstance(annotation, SummaryAnnotation):
        draft.extract = list(annotation.extract)
        draft.abstract = [
            DraftSentence(sentence.text, list(sentence.utterances) or None, sentence.clip)
            for sentence in annotation.abstract
        ]
        draft.clips = None if annotation.clips is None else list(annotation.clips)
        draft.clip_seconds = annotation.clip_seconds
        draft.clips_only = annotation.clips_only or None
    else:
        draft.segments = _segment_drafts(annotation.segments)
    if isinstance(annotation, ChaptersAnnotation):
        draft.paragraphs = _segment_drafts(annotation.paragraphs) or None
    return draft


def _segment_drafts(segments: Iterable[Segment]) -> list[DraftSegment]:
    return [DraftSegment(each.first, list(each.keyphrases), each.off_topic or None) for each in segments]


def _annotation(draft: DraftAnnotation, transcript: Transcript) -> AnyAnnotation:
    shared: dict[str, Any] = {
        "submitted_at": draft.submitted_at and _in_utc(draft.submitted_at),
        "active_ms": max(0, milliseconds(draft.active_seconds)),
        "model_made": bool(draft.model_made),
        "suggestion_shown": bool(draft.suggestion_shown),
        "status": (draft.status or "").strip().lower() or "accepted",
        "after_review": bool(draft.after_review),
    }
    if shared["status"] not in get_args(Standing):
        raise Fault(
            f"the status “{shortened(shared['status'])}” is not one of {', '.join(get_args(Standing))}"
        )
    if annotator := as_text(draft.annotator):
        shared["annotator"] = check_length("annotator", annotator)
    match draft.task.strip().lower():
        case "summary":
            return _summary(draft, transcript, shared)
        case "paragraphs":
            return ParagraphsAnnotation(segments=_segments(draft.segments, transcript), **shared)
        case "chapters":
            paragraphs = _segments(draft.paragraphs, transcript) if draft.paragraphs else ()
            return ChaptersAnnotation(
                segments=_segments(draft.segments, transcript), paragraphs=paragraphs, **shared
            )
    raise Fault(f"the task “{shortened(draft.task)}” is not summary, paragraphs or chapters")


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise Fault(f"submitted_at is not a real date: {moment}") from None


def _summary(draft: DraftAnnotation, transcript: Transcript, shared: dict[str, Any]) -> SummaryAnnotation:
    if draft.extract is None and draft.abstract is None and not draft.chitchat:
        raise Fault("the summary has no extract, abstract or chitchat")
    if draft.chitchat and draft.extract:
        raise Fault("the summary is marked as chit-chat but has an extract")
    given = [draft.abstract] if isinstance(draft.abstract, str) else draft.abstract or []
    sentences = [DraftSentence(sentence) if isinstance(sentence, str) else sentence for sentence in given]
    summary = SummaryAnnotation(
        extract=_positions("the extract", draft.extract or (), transcript),
        abstract=tuple(
            AbstractSentence(
                each.text, _positions("the abstract", each.utterances or (), transcript), each.clip
            )
            for each in sentences
            if each.text.strip()
        ),
        clips=None if draft.clips is None else tuple(dict.fromkeys(draft.clips)),
        clip_seconds=draft.clip_seconds,
        clips_only=bool(draft.clips_only),
        **shared,
    )
    _check_clips(summary, transcript)
    return summary


def _check_clips(summary: SummaryAnnotation, transcript: Transcript) -> None:
    if summary.clips is not None and summary.clip_seconds is None:
        raise Fault("clips needs clip_seconds, the length at which they were cut")
    if summary.clip_seconds is not None and not 1 <= summary.clip_seconds <= MAX_SECONDS:
        raise Fault(f"clip_seconds must be from 1 to {MAX_SECONDS:,}")
    # Without a length, only a clip that no length could give is known to be wrong.
    clip_ms = (summary.clip_seconds or 1) * 1000
    for clip in (*(summary.clips or ()), *(sentence.clip or 0 for sentence in summary.abstract)):
        if not 0 <= clip * clip_ms <= transcript.duration_ms:
            raise Fault(f"clip {clip} is outside the recording")
    if summary.clips is not None:
        listed = set(summary.clips)
        for pick in summary.extract:
            if (clip := transcript.utterances[pick].start_ms // clip_ms) not in listed:
                raise Fault(f"the extract picks utterance {pick} in clip {clip}, which clips does not list")


def _segments(drafts: list[DraftSegment] | None, transcript: Transcript) -> tuple[Segment, ...]:
    if not drafts:
        raise Fault("there are no segments")
    firsts = [segment.first for segment in drafts]
    _positions("a segment", firsts, transcript)
    if firsts[0] != 0:
        raise Fault(f"the first segment must start at utterance 0, not {firsts[0]}")
    for earlier, later in pairwise(firsts):
        if later <= earlier:
            raise Fault(f"segments must be in ascending order, but {later} follows {earlier}")
    return tuple(
        Segment(segment.first, tuple(filter(str.strip, segment.keyphrases or ())), bool(segment.off_topic))
        for segment in drafts
    )


def _positions(what: str, positions: Iterable[int], transcript: Transcript) -> tuple[int, ...]:
    distinct = tuple(dict.fromkeys(positions))
    last = len(transcript.utterances) - 1
    for position in distinct:
        if not 0 <= position <= last:
            raise Fault(f"{what} points at utterance {position}, but the recording has only 0 to {last}")
    return distinct
