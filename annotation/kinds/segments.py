"""What the two keyphrase tasks share (Veyseh et al. 2022, section 2): a recording cut into segments."""

import unicodedata
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, convert

from annotation.agreement import keyphrases
from annotation.agreement.segment_figures import SegmentFigures, SegmentsFigures
from annotation.kinds.closeness import closeness
from annotation.kinds.kind import (
    Accepted,
    ClipFacts,
    DatasetKind,
    Finding,
    Importing,
    Material,
    Measured,
    Releasing,
    RulesShape,
    Shown,
    as_spoken,
)
from annotation.kinds.spans import overlapping
from annotation.releases.format import Keyphrase, LabelledSegment, SegmentRow, SegmentsLabelRow
from corpus.text.language import language
from corpus.transcript import AnyAnnotation, Segment, SummaryAnnotation, Utterance
from workspace.errors import Refused
from workspace.wording import counted

LONGEST_PHRASE = 200
MOST_PHRASES = 50
SUGGESTED_PHRASES = 3

Severity = Literal["block", "warn", "off"]
HasPhrase = Annotated[Severity, Meta(title="Every segment has a phrase or is off-topic")]


class SegmentsLabel(Struct):
    segments: tuple[Segment, ...] = ()
    """Each runs from its `first` utterance to the next one's. Phrases come most important first."""


class Stretch(NamedTuple):
    first: int
    last: int
    keyphrases: tuple[str, ...]
    off_topic: bool


class SegmentCells(Struct):
    first: int
    last: int
    start: float
    end: float
    opening: str
    off_topic: bool
    keyphrases: str


class Breach(NamedTuple):
    rule: str
    segment: int
    phrase: str | None
    message: str


def stretches(label: SegmentsLabel, utterance_count: int) -> list[Stretch]:
    ends = [*(segment.first for segment in label.segments[1:]), utterance_count]
    return [
        Stretch(segment.first, end - 1, segment.keyphrases, segment.off_topic)
        for segment, end in zip(label.segments, ends, strict=True)
    ]


class Segments(DatasetKind[SegmentsLabel, RulesShape]):
    noun: str
    whole_recording = True
    lease_minutes = 3 * 24 * 60
    overlap = None
    sample = 0.05
    has_right_answer = True
    label_shape = SegmentsLabel
    report_shape = keyphrases.SegmentsReport
    row_shape: type[Struct] = SegmentRow
    csv_shape = SegmentCells

    @abstractmethod
    def breaches(self, segments: list[Stretch], material: Material) -> Iterator[Breach]:
        """Of this kind's own rules, whatever their severity."""

    def findings(self, label: SegmentsLabel, material: Material, rules: RulesShape) -> list[Finding]:
        self._check_cuts(label, material)
        segments = stretches(label, len(material.utterances))
        on_topic = [each._replace(keyphrases=()) if each.off_topic else each for each in segments]
        bare = [
            Breach(
                "has_phrase", each.first, None, f"This {self.noun} needs a phrase, or to be marked off-topic."
            )
            for each in segments
            if not (each.keyphrases or each.off_topic)
        ]
        return [
            Finding(breach.rule, level, breach.segment, breach.phrase, breach.message)
            for breach in sorted([*bare, *self.breaches(on_topic, material)], key=lambda each: each.segment)
            if (level := getattr(rules, breach.rule)) != "off"
        ]

    def check(self, label: SegmentsLabel, material: Material, rules: RulesShape) -> SegmentsLabel:
        tidy = SegmentsLabel(tuple(map(self._tidy, label.segments)))
        for finding in self.findings(tidy, material, rules):
            if finding.level == "block":
                number = [segment.first for segment in tidy.segments].index(finding.segment) + 1
                raise Refused(f"{self.noun.capitalize()} {number}: {finding.message}", field="segments")
        return tidy

    def suggested(self, label: SegmentsLabel, material: Material, rules: RulesShape) -> SegmentsLabel:
        """Phrases that a rule blocks are dropped, and those that one warns of go last."""
        levels = {
            (each.segment, each.phrase): each.level
            for each in sorted(self.findings(label, material, rules), key=lambda each: each.level == "block")
        }

        def best(segment: Segment) -> tuple[str, ...]:
            allowed = [each for each in segment.keyphrases if levels.get((segment.first, each)) != "block"]
            allowed.sort(key=lambda each: (segment.first, each) in levels)
            return tuple(allowed[:SUGGESTED_PHRASES])

        return SegmentsLabel(tuple(Segment(each.first, best(self._tidy(each))) for each in label.segments))

    def phrases(self, label: SegmentsLabel) -> list[str]:
        return [phrase for segment in label.segments for phrase in segment.keyphrases]

    def starts(self, label: SegmentsLabel) -> tuple[int, ...]:
        return tuple(segment.first for segment in label.segments)

    def shown(self, label: SegmentsLabel, material: Material) -> Shown:
        marks = {
            each.first: "Off-topic" if each.off_topic else " · ".join(each.keyphrases) or "No phrases"
            for each in label.segments
        }
        return Shown(counted(len(label.segments), self.noun), marks)

    def score(self, figures: Any, answer: Any) -> float:
        return closeness(convert(figures, SegmentsFigures), convert(answer, SegmentsFigures))

    def figures(self, label: SegmentsLabel, material: Material) -> SegmentsFigures:
        segments = [
            SegmentFigures(
                first=first,
                last=last,
                word_count=sum([utterance.word_count for utterance in material.utterances[first : last + 1]]),
                off_topic=off_topic,
                keyphrases=phrases,
                present=sum(material.finder.find(phrase, first, last) is not None for phrase in phrases),
            )
            for first, last, phrases, off_topic in stretches(label, len(material.utterances))
        ]
        return SegmentsFigures(material.language, segments)

    def imported(
        self, annotation: AnyAnnotation, importing: Importing
    ) -> Iterator[tuple[int | None, SegmentsLabel, Material]]:
        assert not isinstance(annotation, SummaryAnnotation)
        yield None, SegmentsLabel(annotation.segments), importing.whole

    def csv_rows(
        self, label: SegmentsLabel, clip: int | None, utterances: list[Utterance]
    ) -> Iterator[SegmentCells]:
        for first, last, phrases, off_topic in stretches(label, len(utterances)):
            inside = utterances[first : last + 1]
            start, end = min([each.start_ms for each in inside]), max([each.end_ms for each in inside])
            opening = as_spoken(inside[0])
            yield SegmentCells(first, last, start / 1000, end / 1000, opening, off_topic, "\n".join(phrases))

    def agreement(self, labels: Sequence[Measured], clips: dict[int, ClipFacts]) -> keyphrases.SegmentsReport:
        return keyphrases.report(labels)

    def describe_agreement(self, report: keyphrases.SegmentsReport) -> str:
        return keyphrases.describe(report)

    def release_rows(
        self, releasing: Releasing, labels: Sequence[Accepted[SegmentsLabel]]
    ) -> Iterator[SegmentRow]:
        if not labels:
            releasing.left_out["recordings", f"no {self.noun} label"] += 1
            return
        everyones = [(each, stretches(each.label, len(releasing.utterances))) for each in labels]
        reference, segments = everyones[0]
        for segment in segments:
            inside = releasing.utterances[segment.first : segment.last + 1]
            yield SegmentRow(
                recording=releasing.recording,
                first=segment.first,
                last=segment.last,
                start=min([utterance.start for utterance in inside]),
                end=max([utterance.end for utterance in inside]),
                language=releasing.language,
                text=language(releasing.language).join([utterance.text for utterance in inside]),
                keyphrases=[
                    Keyphrase(phrase, releasing.finder.find(phrase, segment.first, segment.last) is not None)
                    for phrase in segment.keyphrases
                ],
                off_topic=segment.off_topic,
                annotator=reference.pseudonym,
                labels=[
                    SegmentsLabelRow(
                        each.pseudonym,
                        each.model_made,
                        [
                            LabelledSegment(a, b, list(phrases), off)
                            for a, b, phrases, off in overlapping(theirs, segment)
                        ],
                        each.suggestion_shown,
                    )
                    for each, theirs in everyones
                ],
            )

    def _check_cuts(self, label: SegmentsLabel, material: Material) -> None:
        starts = self.starts(label)
        if not starts or starts[0] != 0:
            raise Refused(f"The first {self.noun} must start at utterance 0.", field="segments")
        if any(earlier >= later for earlier, later in pairwise(starts)):
            raise Refused(f"Each {self.noun} must start after the one before it.", field="segments")
        if starts[-1] >= len(material.utterances):
            last = len(material.utterances) - 1
            raise Refused(
                f"A {self.noun} starts after the last utterance, which is {last}.", field="segments"
            )
        if material.starts and (inside := set(starts) - set(material.starts)):
            raise Refused(
                f"Utterance {min(inside)} is inside a paragraph, so no {self.noun} can start there.",
                field="segments",
            )
        for segment in label.segments:
            if len(segment.keyphrases) > MOST_PHRASES or any(
                len(each) > LONGEST_PHRASE for each in segment.keyphrases
            ):
                limits = f"at most {MOST_PHRASES} phrases, each of at most {LONGEST_PHRASE} characters"
                raise Refused(f"A {self.noun} takes {limits}.", field="segments")

    def _tidy(self, segment: Segment) -> Segment:
        """Drops stray spaces, and any phrase that repeats a more important one."""
        phrases: dict[str, str] = {}
        for phrase in filter(None, (" ".join(each.split()) for each in segment.keyphrases)):
            phrases.setdefault(unicodedata.normalize("NFC", phrase).casefold(), phrase)
        if segment.off_topic and phrases:
            raise Refused(f"An off-topic {self.noun} has no phrases.", field="segments")
        return Segment(segment.first, tuple(phrases.values()), segment.off_topic)
