"""Deals training examples into folds, so that each can be described by what was learned from the others."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from annotation.releases.format import read_table


class _Grouped(Struct):
    id: str
    group: str


def deal_folds(release: Path, recordings: Sequence[str], folds: int) -> list[int]:
    """A fold for each example, given its recording. A group stays together, as it does in a split.

    One group alone is dealt by recording, and one recording alone by example.
    """
    group = {row.id: row.group or row.id for row in read_table(release, "recordings", "train", _Grouped)}
    choices = ([group[name] for name in recordings], recordings, list(map(str, range(len(recordings)))))
    units = next((choice for choice in choices if len(set(choice)) > 1), recordings)
    sizes, fold_of = [0] * folds, {}
    for unit, size in Counter(units).most_common():
        fold_of[unit] = sizes.index(min(sizes))
        sizes[fold_of[unit]] += size
    return [fold_of[unit] for unit in units]
