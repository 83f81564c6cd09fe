"""Scores a paragraph or chapter label against a known answer."""

from statistics import fmean, harmonic_mean

from annotation.agreement.boundaries import similarity_parts
from annotation.agreement.matching import Match, match
from annotation.agreement.segment_figures import SegmentsFigures
from annotation.kinds.spans import overlapping
from corpus.text.language import language

CREDIT = {Match.EXACT: 1.0, Match.PARTIAL: 0.5, Match.NONE: 0.0}


def closeness(label: SegmentsFigures, answer: SegmentsFigures) -> float:
    """The mean of boundary similarity and the F1 of the phrases. A part that neither has is left out."""
    cuts = ([each.last - each.first + 1 for each in side.segments] for side in (label, answer))
    credit, boundaries = similarity_parts(*cuts)
    parts = [credit / boundaries] if boundaries else []
    given, wanted = _credits(label, answer), _credits(answer, label)
    if given or wanted:
        parts.append(float(harmonic_mean([fmean(given or [0]), fmean(wanted or [0])])))
    return fmean(parts or [1])


def _credits(ours: SegmentsFigures, theirs: SegmentsFigures) -> list[float]:
    """For each of our phrases, its best match among those that they gave to any of the same utterances."""
    spoken, credits = language(ours.language), []
    for segment in ours.segments:
        near = [phrase for other in overlapping(theirs.segments, segment) for phrase in other.keyphrases]
        credits += [
            max((CREDIT[match(phrase, other, spoken)] for other in near), default=0.0)
            for phrase in segment.keyphrases
        ]
    return credits
