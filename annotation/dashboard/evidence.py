"""Feeds each person's latest labels to the flags, and shows the labels behind a flag."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from heapq import nlargest

import msgspec
from django.db.models import F, Window
from django.db.models.functions import RowNumber
from msgspec import Struct

from annotation.agreement.extracts import SummaryFigures
from annotation.agreement.habits import copied_lines
from annotation.agreement.segment_figures import SegmentsFigures
from annotation.dashboard.flags import WINDOWS, Evidence
from annotation.dashboard.scope import Scope
from annotation.dashboard.signs import Piece, Team
from annotation.kinds.registry import KINDS
from annotation.kinds.segments import Segments
from annotation.kinds.summary import Summary
from annotation.models import Label
from corpus.recordings import decode_utterances
from corpus.text.language import language

LONGEST_SHOWN = 5


class Line(Struct):
    number: int
    """In the clip, from 1."""
    text: str


class Exhibit(Struct):
    label: int
    finding: str
    recording: str
    title: str
    clip_id: int | None
    clip: int | None
    submitted_at: datetime
    abstract: str = ""
    lines: int = 0
    """In the clip."""
    picked: list[Line] = []
    copied: list[Line] = []
    """The lines that the abstract has words from."""
    longest: list[Line] = []
    """For a clip that was marked as chit-chat: the lines that are likeliest to say something."""
    twin: "Exhibit | None" = None


def latest_work(scope: Scope) -> Team:
    kind = KINDS[scope.kind]
    newness = Window(
        RowNumber(), partition_by="annotator", order_by=[F("first_stored_at").desc(), F("id").desc()]
    )
    latest = scope.team_labels.annotate(newness=newness).filter(newness__lte=max(WINDOWS)).values("id")
    rows = (
        Label.objects.filter(pk__in=latest)
        .order_by("-first_stored_at", "-id")
        .values_list(
            *("annotator", "id", "recording_id", "clip_id", "clip__word_count", "figures"),
            *("active_ms", "assignment__claimed_at", "submitted_at"),
        )
    )
    work = defaultdict(list)
    for name, label, recording, clip, words, figures, active_ms, claimed_at, submitted_at in rows:
        summary = msgspec.convert(figures, SummaryFigures) if isinstance(kind, Summary) else None
        segments = msgspec.convert(figures, SegmentsFigures).segments if isinstance(kind, Segments) else []
        if segments:
            words = sum(each.word_count for each in segments)
        # A client that reports no time took at most as long as it held the task.
        ms = active_ms or (submitted_at - claimed_at) // timedelta(milliseconds=1)
        # In other kinds the clip's words are not what a person has to read.
        known = isinstance(kind, Summary | Segments)
        work[name].append(Piece(label, recording, clip, words if known else 0, ms, summary, segments))
    return Team(work)


def exhibits(scope: Scope, evidence: Sequence[Evidence]) -> list[Exhibit]:
    wanted = [label for each in evidence for label in (each.label, each.twin) if label]
    labels = scope.labels.select_related("recording", "clip").in_bulk(wanted)
    found = []
    for each in evidence:
        if each.label in labels:
            found.append(_exhibit(labels[each.label], each.finding))
            found[-1].twin = _exhibit(labels[each.twin], "") if each.twin in labels else None
    return found


def _exhibit(label: Label, finding: str) -> Exhibit:
    recording, clip = label.recording, label.clip
    exhibit = Exhibit(
        label.pk,
        finding,
        recording.key,
        recording.title,
        label.clip_id,
        clip.number if clip else None,
        label.submitted_at,
    )
    if clip:
        utterances, picks = decode_utterances(clip.utterances), set(label.content.get("extract", ()))
        lines = [Line(number, each.text) for number, each in enumerate(utterances, 1)]
        exhibit.abstract, exhibit.lines = label.content.get("abstract", ""), len(lines)
        exhibit.picked = [line for line, each in zip(lines, utterances, strict=True) if each.index in picks]
        if label.content.get("chitchat"):
            longest = nlargest(LONGEST_SHOWN, lines, key=lambda line: len(line.text))
            exhibit.longest = sorted(longest, key=lambda line: line.number)
        exhibit.copied = [
            lines[place] for place in copied_lines(exhibit.abstract, utterances, language(recording.language))
        ]
    return exhibit
