"""Chapters of whole paragraphs, each with keyphrases in the annotator's own words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from annotation.kinds.kind import Accepted, Material, Releasing
from annotation.kinds.segments import (
    Breach,
    HasPhrase,
    Segments,
    SegmentsLabel,
    Severity,
    Stretch,
    stretches,
)
from annotation.kinds.spans import overlapping
from annotation.releases.format import ChapterParagraph, ChapterRow, HostedKeyphrase
from corpus.text.language import language
from corpus.text.phrases import PhraseFinder, phrase_key
from corpus.transcript import AnyAnnotation, ChaptersAnnotation


class ChapterRules(Struct, forbid_unknown_fields=True):
    not_repeated: Annotated[Severity, Meta(title="A phrase repeats no other chapter's")] = "warn"
    # It cannot block: a refusal would tell the annotator what the paragraph keyphrases are.
    not_in_paragraphs: Annotated[
        Literal["warn", "off"], Meta(title="It repeats no paragraph keyphrase (annotators never see this)")
    ] = "warn"
    has_phrase: HasPhrase = "block"


class Chapters(Segments[ChapterRules]):
    name = table = "chapters"
    title = "Chapters"
    noun = "chapter"
    description = "Group a recording's paragraphs into chapters, and name each in keyphrases."
    follows = "paragraphs"
    rules_shape = ChapterRules
    row_shape = ChapterRow

    def breaches(self, segments: list[Stretch], material: Material) -> Iterator[Breach]:
        spoken = language(material.language)
        holders = defaultdict(list)
        keyed = [
            (number, segment.first, phrase, phrase_key(phrase, spoken))
            for number, segment in enumerate(segments, 1)
            for phrase in segment.keyphrases
        ]
        for number, _, _, key in keyed:
            holders[key].append(number)
        for number, first, phrase, key in keyed:
            if other := next((each for each in holders[key] if each != number), None):
                yield Breach(
                    "not_repeated", first, phrase, f"“{phrase}” is also a phrase of chapter {other}."
                )

    def echoes(self, label: SegmentsLabel, basis: SegmentsLabel, code: str, rules: ChapterRules) -> set[str]:
        if rules.not_in_paragraphs == "off":
            return set()
        taken = {phrase_key(phrase, language(code)) for phrase in self.phrases(basis)}
        return {phrase for phrase in self.phrases(label) if phrase_key(phrase, language(code)) in taken}

    def imported_basis(self, annotation: AnyAnnotation) -> SegmentsLabel | None:
        assert isinstance(annotation, ChaptersAnnotation)
        return SegmentsLabel(annotation.paragraphs) if annotation.paragraphs else None

    def exported(
        self, label: SegmentsLabel, clip: int | None, clip_seconds: int, basis: SegmentsLabel | None
    ) -> AnyAnnotation:
        return ChaptersAnnotation(segments=label.segments, paragraphs=basis.segments if basis else ())

    def release_rows(
        self, releasing: Releasing, labels: Sequence[Accepted[SegmentsLabel]]
    ) -> Iterator[ChapterRow]:
        basis = labels[0].basis if labels else None
        paragraphs = stretches(basis, len(releasing.utterances)) if basis else []
        for row in super().release_rows(releasing, labels):
            # An imported chapter may start inside a paragraph. Each chapter then gets its part.
            inside = [
                _paragraph(
                    releasing, each._replace(first=max(each.first, row.first), last=min(each.last, row.last))
                )
                for each in overlapping(paragraphs, Stretch(row.first, row.last, (), False))
            ]
            yield ChapterRow(**structs.asdict(row), paragraphs=inside)


def _paragraph(releasing: Releasing, paragraph: Stretch) -> ChapterParagraph:
    hosts = [(phrase, _host_sentence(releasing, phrase, paragraph)) for phrase in paragraph.keyphrases]
    phrases = [HostedKeyphrase(phrase, host is not None, host) for phrase, host in hosts]
    return ChapterParagraph(paragraph.first, paragraph.last, phrases, paragraph.off_topic)


def _host_sentence(releasing: Releasing, phrase: str, paragraph: Stretch) -> str | None:
    found = releasing.finder.find(phrase, paragraph.first, paragraph.last)
    if found is None:
        return None
    spoken = language(releasing.language)
    sentences = [sentence for n in found for sentence in spoken.sentences(releasing.utterances[n].text)]
    narrowed = PhraseFinder(sentences, spoken).find(phrase) if len(sentences) > 1 else None
    return spoken.join([sentences[n] for n in narrowed] if narrowed else sentences)
