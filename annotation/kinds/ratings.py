"""Ratings of a recording's Short summaries, as in Li et al. (2021, section 5.1, tasks 1 and 2)."""

from collections import defaultdict
from typing import Annotated, Literal

from msgspec import Meta, Struct

from annotation.hierarchies.levels import Item
from annotation.kinds.kind import Kind, Material, NoRules, Shown
from workspace.errors import Refused
from workspace.shapes import Count
from workspace.wording import listed

Source = Literal["medium", "long", "transcript", "audio", "neighbours", "nothing"]
SOURCES: dict[Source, str] = {
    "medium": "Medium summary",
    "long": "Long summary",
    "transcript": "Transcript",
    "audio": "Audio",
    "neighbours": "Neighbouring summaries",
    "nothing": "Nothing",
}


class Rating(Struct, omit_defaults=True):
    item: Count
    """A position in the hierarchy's `short`."""
    grammar: bool | None = None
    meaning: bool | None = None
    """Whether it can be understood, and matches what was said."""
    cleared_by: Source | None = None
    """Where `meaning` is false: what made the meaning clear."""

    @property
    def is_complete(self) -> bool:
        return (
            self.grammar is not None and self.meaning is not None and (self.meaning or bool(self.cleared_by))
        )


class RatingsLabel(Struct):
    ratings: Annotated[tuple[Rating, ...], Meta(max_length=20_000)] = ()


class RatingsFigures(Struct):
    summaries: int


class Ratings(Kind[RatingsLabel, NoRules]):
    name = "ratings"
    title = "Ratings"
    description = (
        "Rate a recording's Short summaries for grammar and meaning, and say what cleared up a doubt."
    )
    judges = True
    whole_recording = True
    lease_minutes = 24 * 60
    overlap = 3
    label_shape = RatingsLabel
    rules_shape = NoRules

    def check(self, label: RatingsLabel, material: Material, rules: NoRules) -> RatingsLabel:
        wanted, by_item = range(len(_short(material))), {each.item: each for each in label.ratings}
        if len(by_item) < len(label.ratings):
            raise Refused("A summary is rated twice.", field="ratings")
        if outside := by_item.keys() - wanted:
            raise Refused(
                f"The items run from 0 to {wanted[-1]}, so there is no {min(outside)}.", field="ratings"
            )
        if lacking := [item for item in wanted if item not in by_item or not by_item[item].is_complete]:
            raise Refused(f"These items, counted from 0, lack an answer: {listed(lacking)}.", field="ratings")
        if any(each.meaning and each.cleared_by for each in label.ratings):
            raise Refused("Only a summary whose meaning is unclear has `cleared_by`.", field="ratings")
        return RatingsLabel(tuple(by_item[item] for item in wanted))

    def figures(self, label: RatingsLabel, material: Material) -> RatingsFigures:
        return RatingsFigures(len(label.ratings))

    def shown(self, label: RatingsLabel, material: Material) -> Shown:
        """A summary with a fault is marked at its first utterance."""
        marks = defaultdict(list)
        for rating, item in zip(label.ratings, _short(material), strict=True):
            faults = [] if rating.grammar else ["poor grammar"]
            if rating.cleared_by:
                faults.append(f"unclear (cleared up by: {SOURCES[rating.cleared_by].lower()})")
            if faults:
                marks[item.utterances[0]].append(f"“{item.text}”: {', '.join(faults)}")
        sound = sum(bool(each.grammar and each.meaning) for each in label.ratings)
        return Shown(
            f"{sound} of {len(label.ratings)} without a fault",
            {at: " ".join(said) for at, said in marks.items()},
        )


def _short(material: Material) -> list[Item]:
    assert material.levels is not None
    return material.levels.short
