"""Reads previews from labels and from what the chosen runs wrote, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import F, Q

from annotation.labels import ranked_labels_on
from annotation.models import Label, PredictedChapters, PredictedExtract, Previewer, PreviewPart
from annotation.previews.shapes import ClipPreview, Preference, PreviewChapter, PreviewLine, Previews, Source
from corpus.models import Clip, Recording, Stream
from corpus.recordings import decode_utterances
from corpus.transcript import Utterance
from workspace.models import UNFINISHED, Project

LONGEST = 5
LATEST = 3
PARTS_OF_A_CLIP = 30


class Found(NamedTuple):
    source: Source
    credit: str
    content: dict[str, Any]
    """As a label's."""


def previews_of(
    project: Project, recordings: Sequence[Recording], prefer: Preference = "best", from_clip: int = 0
) -> list[Previews]:
    """`best` takes the reference label, else the chosen run, else the longest utterances.

    The caller has found the recordings through `annotation.previews.access`.
    """
    ids = [recording.pk for recording in recordings]
    previewers = list(project.previewers.select_related("job")) if prefer in ("best", "run") else []
    at_work = {each.part for each in previewers if each.job and each.job.status in UNFINISHED}
    extracts, chapters = _predicted(previewers, ids)
    if prefer != "run":
        labels = ranked_labels_on(ids).defer("figures").reverse()
        chapters |= {each.recording_id: _labelled(each) for each in labels.filter(kind="chapters")}
        if prefer != "longest":
            extracts |= {each.clip_id or 0: _labelled(each) for each in labels.filter(kind="summary")}

    tails = dict(Stream.objects.filter(recording__in=ids).values_list("pk", "utterances"))
    previews = {
        each.pk: Previews(
            recording=each.pk,
            language=each.language,
            duration_ms=each.duration_ms,
            live=each.pk in tails,
            changing=each.pk in tails or (PreviewPart.CHAPTERS in at_work and each.pk not in chapters),
            latest=_lines(decode_utterances(tails[each.pk])[-LATEST:]) if each.pk in tails else [],
        )
        for each in recordings
    }
    starts: defaultdict[int, dict[int, int]] = defaultdict(dict)
    clips = Clip.objects.filter(Q(number__gte=from_clip) | Q(recording__in=chapters), recording__in=ids)
    for clip in clips.order_by("recording_id", "number").iterator(200):
        utterances, whole = decode_utterances(clip.utterances), previews[clip.recording_id]
        if clip.recording_id in chapters:
            starts[clip.recording_id] |= {each.index: each.start_ms for each in utterances}
        if clip.number >= from_clip:
            found = extracts.get(clip.pk) or (_longest(utterances) if prefer in ("best", "longest") else None)
            preview = _clip_preview(clip, utterances, found)
            preview.provisional = PreviewPart.EXTRACTS in at_work and clip.pk not in extracts
            whole.clips.append(preview)
            whole.changing |= preview.provisional
            # The recording's row may have been read just before this clip closed.
            whole.duration_ms = max(whole.duration_ms, clip.end_ms)
    for recording, found in chapters.items():
        whole = previews[recording]
        whole.chapters = _chapters(found.content["segments"], starts[recording], whole.duration_ms)
        whole.chapters_credit = found.credit
    return list(previews.values())


def _predicted(previewers: list[Previewer], ids: list[int]) -> tuple[dict[int, Found], dict[int, Found]]:
    """Extracts by clip, and chapters by recording."""
    if not previewers:
        return {}, {}
    credits = {each.pk: f"From {each.name}" for each in previewers}
    extracts = PredictedExtract.objects.filter(previewer__in=credits, clip__recording__in=ids)
    chapters = PredictedChapters.objects.filter(
        previewer__in=credits, recording__in=ids, digest=F("recording__digest")
    )
    return (
        {each.pk: Found("run", credits[each.previewer_id], {"extract": each.extract}) for each in extracts},
        {each.pk: Found("run", credits[each.previewer_id], {"segments": each.segments}) for each in chapters},
    )


def _labelled(label: Label) -> Found:
    credit = "Adjudicated label" if label.adjudicated else f"Labelled by {label.annotator}"
    return Found("labels", credit + " (a model)" * label.model_made, label.content)


def _longest(utterances: list[Utterance]) -> Found:
    picked = nlargest(LONGEST, utterances, key=attrgetter("word_count"))
    return Found("longest", "The longest utterances", {"extract": [each.index for each in picked]})


def _clip_preview(clip: Clip, utterances: list[Utterance], found: Found | None) -> ClipPreview:
    content = found.content if found else {}
    picked = set(content.get("extract", ()))
    return ClipPreview(
        number=clip.number,
        start_ms=clip.start_ms,
        end_ms=clip.end_ms,
        source=found.source if found else None,
        credit=found.credit if found else "",
        chitchat=content.get("chitchat", False),
        extract=_lines(each for each in utterances if each.index in picked),
        pace=_pace(clip, utterances),
    )


def _pace(clip: Clip, utterances: list[Utterance]) -> list[int]:
    pace, part_ms = [0.0] * PARTS_OF_A_CLIP, max(clip.duration_ms, 1) / PARTS_OF_A_CLIP
    for each in utterances:
        first = int((each.start_ms - clip.start_ms) / part_ms)
        after = int((each.end_ms - clip.start_ms) / part_ms) + 1
        for part in range(first, min(after, PARTS_OF_A_CLIP)):
            pace[part] += each.word_count / (after - first)
    return list(map(round, pace))


def _lines(utterances: Iterable[Utterance]) -> list[PreviewLine]:
    return [
        PreviewLine(each.index, each.start_ms, each.end_ms, each.speaker, each.text) for each in utterances
    ]


def _chapters(
    segments: list[dict[str, Any]], starts: dict[int, int], duration_ms: int
) -> list[PreviewChapter]:
    """A file's order need not be that of its times, and chapters must not overlap."""
    chapters: list[PreviewChapter] = []
    for segment in segments:
        start_ms = starts.get(segment["first"], duration_ms)
        if chapters:
            chapters[-1].end_ms = start_ms = max(start_ms, chapters[-1].start_ms)
        chapters.append(
            PreviewChapter(
                first=segment["first"],
                start_ms=start_ms,
                end_ms=duration_ms,
                keyphrases=segment.get("keyphrases", []),
                off_topic=segment.get("off_topic", False),
            )
        )
    return chapters
