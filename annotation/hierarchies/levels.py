"""The three levels of a hierarchical summary, as plain values."""

from typing import Literal, get_args

from msgspec import Struct

LevelName = Literal["long", "medium", "short"]
LEVEL_NAMES: tuple[LevelName, ...] = get_args(LevelName)


class Item(Struct, omit_defaults=True):
    text: str
    utterances: list[int]
    """The positions, in order, of those that it was made from. They need not be neighbours."""
    parts: list[int] = []
    """The positions of the items that it sums up, in the next longer level. A Long item has none."""
    verbatim: bool = False
    """Its text is the speakers' own words, less their fillers, and not the summarizer's."""


class Levels(Struct):
    """Each level is in the order of its items' first utterances."""

    long: list[Item]
    medium: list[Item]
    short: list[Item]

    def behind(self, short: Item) -> tuple[list[Item], list[Item]]:
        """The Medium and Long items that a Short one sums up."""
        medium = [self.medium[at] for at in short.parts]
        return medium, [self.long[at] for at in sorted(at for item in medium for at in item.parts)]
