"""Shares whole recordings out over a pool, evenly by length."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Lot(NamedTuple):
    """A task, as sharing out sees it."""

    task: int
    length: int
    room: int
    holders: frozenset[int]
    """Those who have it in their share or in hand, or have labelled it."""
    skippers: frozenset[int]


def share_out(lots: Sequence[Lot], pool: Iterable[int]) -> Mapping[int, list[int]]:
    """The tasks that fall to each person. The longest go first, each to whoever has the least so far."""
    loads = dict.fromkeys(pool, 0)
    for lot in lots:
        for person in lot.holders & loads.keys():
            loads[person] += lot.length
    shares: dict[int, list[int]] = {person: [] for person in loads}
    for lot in sorted((lot for lot in lots if lot.room), key=lambda lot: (-lot.room, -lot.length, lot.task)):
        free = loads.keys() - lot.holders - lot.skippers
        for person in sorted(free, key=lambda person: (loads[person], person))[: lot.room]:
            loads[person] += lot.length
            shares[person].append(lot.task)
    return shares
