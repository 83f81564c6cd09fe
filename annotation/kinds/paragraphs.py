"""Paragraphs, each with keyphrases taken from its own words."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from annotation.kinds.kind import Material
from annotation.kinds.segments import Breach, HasPhrase, Segments, SegmentsLabel, Severity, Stretch
from corpus.transcript import AnyAnnotation, ParagraphsAnnotation


class ParagraphRules(Struct, forbid_unknown_fields=True):
    in_paragraph: Annotated[Severity, Meta(title="A phrase occurs in its paragraph")] = "block"
    not_in_neighbours: Annotated[Severity, Meta(title="It occurs in neither neighbour")] = "warn"
    has_phrase: HasPhrase = "block"


class Paragraphs(Segments[ParagraphRules]):
    name = table = "paragraphs"
    title = "Paragraphs"
    noun = "paragraph"
    description = "Cut each recording into paragraphs, and rank their keyphrases."
    rules_shape = ParagraphRules

    def breaches(self, segments: list[Stretch], material: Material) -> Iterator[Breach]:
        def occurs(phrase: str, number: int) -> bool:
            exists = 0 <= number < len(segments)
            return (
                exists
                and material.finder.find(phrase, segments[number].first, segments[number].last) is not None
            )

        for number, segment in enumerate(segments):
            for phrase in segment.keyphrases:
                if not occurs(phrase, number):
                    yield Breach(
                        "in_paragraph", segment.first, phrase, f"“{phrase}” is not in this paragraph."
                    )
                if sides := [
                    side for side, step in (("previous", -1), ("next", 1)) if occurs(phrase, number + step)
                ]:
                    message = f"“{phrase}” is also in the {' and the '.join(sides)} paragraph."
                    yield Breach("not_in_neighbours", segment.first, phrase, message)

    def exported(
        self, label: SegmentsLabel, clip: int | None, clip_seconds: int, basis: None
    ) -> AnyAnnotation:
        return ParagraphsAnnotation(segments=label.segments)
