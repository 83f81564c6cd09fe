"""Flags a person when a sign is too common in their labels for chance to explain.

The test is the exact lower bound of a binomial share (Clopper and Pearson, 1934), with the allowed chance of
a false flag divided among all people, signs and windows (Bonferroni).
"""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from msgspec import Struct

from annotation.dashboard.signs import LEAST_LABELS, SIGNS, Reading, Sign, Team

# At most the chance that one look at a team flags anyone whose habits are within what is tolerated.
FALSE_ALARM = 0.05
# A person's latest labels. The short window sees a change of habit, and the long one a slight habit.
WINDOWS = (30, 300)
# With nobody to compare with, nothing is known of the material.
USUAL_ALONE = 0.4


class Evidence(Struct):
    label: int
    finding: str
    twin: int | None


class Flag(Struct):
    person: str
    sign: str
    title: str
    count: int
    out_of: int
    """Their latest labels that could have shown it."""
    at_least: float
    """The lower bound of the share."""
    tolerated: float
    others: float | None
    """The median share among the other people."""
    evidence: list[Evidence]


def flags_of(team: Team) -> list[Flag]:
    """The surest first."""
    risk = FALSE_ALARM / (max(len(team.work), 1) * len(team.signs) * len(WINDOWS))
    flags = []
    for name, sign in team.signs.items():
        readings = {person: list(sign.read(person, team)) for person in team.work}
        shares = {
            person: sum(bool(each.shown) for each in own) / len(own)
            for person, own in readings.items()
            if len(own) >= LEAST_LABELS
        }
        for person in shares:
            theirs = [share for other, share in shares.items() if other != person]
            others = median(theirs) if theirs else None
            windows = [_tested(person, name, readings[person][:size], others, risk) for size in WINDOWS]
            flags += sorted(filter(None, windows), key=_doubt)[:1]
    return sorted(flags, key=_doubt)


def _tested(
    person: str, name: str, readings: Sequence[Reading], others: float | None, risk: float
) -> Flag | None:
    sign = SIGNS[name]
    tolerated = sign.tolerated
    if sign.margin is not None:
        tolerated = max(tolerated, (USUAL_ALONE if others is None else others) + sign.margin)
    evidence = [Evidence(each.piece.label, each.shown, each.twin) for each in readings if each.shown]
    share = len(evidence) / len(readings)
    if share <= tolerated:
        return None
    from statsmodels.stats.proportion import proportion_confint

    worth = _effective_size(readings, sign)
    # The library's interval has two sides, and only the lower one is used.
    at_least = float(proportion_confint(share * worth, worth, alpha=2 * risk, method="beta")[0])
    if at_least <= tolerated:
        return None
    return Flag(person, name, sign.title, len(evidence), len(readings), at_least, tolerated, others, evidence)


def _effective_size(readings: Sequence[Reading], sign: Sign) -> float:
    """Ten clips of one idle hour are not ten pieces of evidence. This is Kish's design effect."""
    sizes = Counter(each.piece.recording for each in readings).values()
    together = sum(size**2 for size in sizes) / len(readings)
    return len(readings) / (1 + (together - 1) * sign.alike)


def _doubt(flag: Flag) -> tuple[float, str]:
    return flag.tolerated - flag.at_least, flag.person
