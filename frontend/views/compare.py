"""One or two paragraph or chapter labels beside their transcript."""

from itertools import zip_longest
from typing import NamedTuple

import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Struct

from annotation.agreement.keyphrases import between
from annotation.agreement.matching import Match, paired, rank_matches
from annotation.agreement.segment_figures import SegmentFigures, SegmentsFigures
from annotation.follow_on import basis_is_outdated, overlapping_phrases
from annotation.kinds.registry import dataset_kind_named
from annotation.labels import ranked_labels
from annotation.models import Label
from corpus.recordings import utterances_of
from corpus.text.language import language
from frontend.views.page import InProject, project_page, query, show
from frontend.views.recordings import listening_data
from workspace.access import Ability
from workspace.errors import Refused

NOBODY = 0


class CompareQuery(Struct):
    recording: str
    kind: str = "paragraphs"
    left: int | None = None
    right: int | None = None


class ShownSegment(NamedTuple):
    segment: SegmentFigures
    phrases: list[tuple[str, Match | None]]
    """None where its rank was not compared."""
    counterpart: int | None
    """The first utterance of the other label's segment that it is paired with."""
    differs: bool


class Side(NamedTuple):
    label: Label
    segments: list[ShownSegment]
    repeated_phrases: set[str]
    basis_is_outdated: bool


@project_page(Ability.READ)
def compare(request: InProject) -> HttpResponse:
    project, asked = request.membership.project, query(request, CompareQuery)
    kind = dataset_kind_named(asked.kind)
    if not kind.whole_recording:
        raise Refused("Only paragraphs and chapters open side by side. Open a clip to see its summaries.")
    recording = get_object_or_404(project.recordings, key=asked.recording)
    labels = list(ranked_labels(project).filter(recording=recording, kind=kind.name))
    chosen = _chosen(labels, asked)
    figures = [msgspec.convert(label.figures, SegmentsFigures) for label in chosen]
    others = figures[::-1] if len(chosen) == 2 else [None] * len(chosen)
    return show(
        request,
        "compare",
        "agreement",
        kind=kind,
        recording=recording,
        labels=labels,
        sides=[
            Side(label, _shown(ours, theirs), overlapping_phrases(label), basis_is_outdated(label))
            for label, ours, theirs in zip(chosen, figures, others, strict=True)
        ],
        agreement=between(*figures) if len(chosen) == 2 else None,
        listening=listening_data(recording, 0, recording.duration_ms, utterances_of(recording)),
    )


def _chosen(labels: list[Label], asked: CompareQuery) -> list[Label]:
    """Unless asked otherwise, the first two people's, each by the label that agreement counts."""
    by_id = {label.pk: label for label in labels}
    if not {asked.left, asked.right} <= {*by_id, None, NOBODY}:
        raise Http404
    counted = list({label.annotator: label for label in labels}.values())
    if not counted:
        return []
    left = by_id[asked.left] if asked.left else counted[0]
    if asked.right is None:
        return [left, *[label for label in counted if label.annotator != left.annotator][:1]]
    return [left] if asked.right in (NOBODY, left.pk) else [left, by_id[asked.right]]


def _shown(ours: SegmentsFigures, theirs: SegmentsFigures | None) -> list[ShownSegment]:
    others = theirs.segments if theirs else []
    counterparts = {here: others[there] for here, there in paired(ours.segments, others)}
    shown = []
    for position, segment in enumerate(ours.segments):
        other = counterparts.get(position)
        matches = rank_matches(segment.keyphrases, other.keyphrases, language(ours.language)) if other else []
        phrases = list(zip_longest(segment.keyphrases, matches[: len(segment.keyphrases)]))
        differs = bool(theirs) and (other is None or Match.NONE in matches)
        shown.append(ShownSegment(segment, phrases, other.first if other else None, differs))
    return shown
