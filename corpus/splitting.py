"""Shares recordings among the splits, keeping together those that would leak into each other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from corpus.seeded import shuffled
from corpus.transcript import SPLITS, Split
from workspace.errors import Conflict
from workspace.shapes import Count
from workspace.wording import listed

Size = Annotated[float, Meta(ge=0, le=1e9)]


class SplitRule(Struct, forbid_unknown_fields=True, frozen=True):
    train: Size = 80
    validation: Size = 10
    test: Size = 10
    unit: Literal["ratio", "count"] = "ratio"
    """Counts are of recordings. Once all three are reached, the rest go to `train`."""
    seed: Count = 0
    group_by: Literal["group", "recording"] = "group"
    """With `group`, a recording that names no group is a group of its own."""
    use_declared: bool = True
    """Whether a new group takes the split that its file declares."""

    def __post_init__(self) -> None:
        if not self.train + self.validation + self.test:
            raise ValueError("At least one split needs a size above zero")


TEASER_RULE = SplitRule(train=76.5, validation=8.5, test=15)
"""The 85/15 of Vico and Niehues, with a tenth of the training part for validation."""


class Candidate(NamedTuple):
    key: str
    group: str
    fingerprint: str
    declared: Split | None
    stored: Split | None
    had_suggestions: bool = False


def place(recordings: Sequence[Candidate], wanted: Collection[str], rule: SplitRule) -> dict[str, Split]:
    """The split of each wanted recording that has none yet. `recordings` is all of the project's."""
    filled = Counter(recording.stored for recording in recordings if recording.stored)
    families = [
        family for family in _families(recordings, rule) if any(each.key in wanted for each in family)
    ]
    settled = [(_settled_split(family, rule), family) for family in families]
    # Families with a split go first, so that the rest fill what is really emptiest.
    settled.sort(key=lambda pair: (pair[0] is None, shuffled(min(each.key for each in pair[1]), rule.seed)))
    placed: dict[str, Split] = {}
    for split, family in settled:
        split = split or _emptiest(filled, rule)
        new = [each.key for each in family if each.key in wanted and not each.stored]
        placed.update(dict.fromkeys(new, split))
        filled[split] += len(new)
    return placed


def _families(recordings: Sequence[Candidate], rule: SplitRule) -> Iterator[list[Candidate]]:
    """Recordings joined, directly or through others, by a group or an identical transcript."""

    def ties(recording: Candidate) -> list[tuple[str, str]]:
        grouped = rule.group_by == "group" and recording.group
        return [("words", recording.fingerprint), *([("group", recording.group)] if grouped else [])]

    tied: defaultdict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for recording in recordings:
        for tie in ties(recording):
            tied[tie].append(recording)
    seen: set[str] = set()
    for first in recordings:
        family, waiting = [], [first]
        while waiting:
            recording = waiting.pop()
            if recording.key not in seen:
                seen.add(recording.key)
                family.append(recording)
                waiting += [other for tie in ties(recording) for other in tied.pop(tie, ())]
        if family:
            yield family


def _settled_split(family: list[Candidate], rule: SplitRule) -> Split | None:
    """The split that is stored for the family or declared for it, if there is one."""
    stored_groups = {each.group for each in family if each.stored and each.group and rule.group_by == "group"}
    claims: defaultdict[Split, list[str]] = defaultdict(list)
    # Labels that lean on a model would flatter it, so they are never scored against.
    use_declared = rule.use_declared and not any(each.had_suggestions for each in family)
    for each in family:
        declared = each.declared if use_declared and each.group not in stored_groups else None
        if split := "train" if each.had_suggestions else each.stored or declared:
            claims[split].append(each.key)
        if each.had_suggestions and each.stored not in (None, "train"):
            raise Conflict(
                f"{each.key} is in {each.stored}, but has labels that were made with suggestions. "
                "Start a new split plan, which will put it in train."
            )
    if len(claims) > 1:
        sides = "; ".join(f"{listed(sorted(claims[split]), most=3)} in {split}" for split in sorted(claims))
        raise Conflict(
            f"Recordings that share a group or a transcript must share a split, but these do not: {sides}. "
            "Correct the files, or start a split plan that ignores declared splits."
        )
    return next(iter(claims), None)


def _emptiest(filled: Counter[Split], rule: SplitRule) -> Split:
    sizes: dict[Split, float] = {split: getattr(rule, split) for split in SPLITS if getattr(rule, split)}
    emptiest = min(sizes, key=lambda split: filled[split] / sizes[split])
    return "train" if rule.unit == "count" and filled[emptiest] >= sizes[emptiest] else emptiest
