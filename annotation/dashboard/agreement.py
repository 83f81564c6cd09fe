"""Agreement as a whole, over time, by version of the guidelines and by person."""

import math
from datetime import date, datetime, time, timedelta

import numpy as np
from django.utils import timezone
from msgspec import Struct

from annotation.agreement.estimate import Estimate
from annotation.agreement.trends import MEASURES, Measure, Pairs, commonest_overlap, task_count
from annotation.dashboard.pairs import pairs_in
from annotation.dashboard.scope import Scope

MOST_PERIODS = 21


class AgreementInPeriod(Struct):
    first_day: date
    shared_tasks: int
    figure: Estimate


class AgreementInVersion(Struct):
    queue: int
    version: int
    shared_tasks: int
    figure: Estimate


class AgreementWithOthers(Struct):
    shared_tasks: int
    value: float | None
    without_them: float | None
    """Between all other pairs of people."""


class AgreementTrends(Struct):
    measure: str
    task: str
    shared_tasks: int
    """Of the commonest number of raters, which `overall` is for."""
    overall: Estimate
    period_days: int
    periods: list[AgreementInPeriod]
    """Two labels belong to the period of the later one."""
    versions: list[AgreementInVersion]
    """Only of labels that were both made under that version."""
    people: dict[str, AgreementWithOthers]


def agreement_trends(scope: Scope) -> AgreementTrends | None:
    """None for a kind that has no measure of two labels."""
    if (measure := MEASURES.get(scope.kind)) is None:
        return None
    _, people, pairs = pairs_in(scope, measure)
    headline = commonest_overlap(pairs)
    versions = []
    for queue, version in sorted(set(zip(*pairs["guidelines"].T.tolist(), strict=True)) - {(0, 0)}):
        under = pairs[(pairs["guidelines"] == (queue, version)).all(axis=1)]
        versions.append(AgreementInVersion(queue, version, task_count(under), measure.estimate(under)))
    with_others = {}
    for name, number in people.items():
        if (theirs := (pairs["people"] == number).any(axis=1)).any():
            own = pairs[theirs]
            with_others[name] = AgreementWithOthers(
                task_count(own), measure.value(own), measure.value(pairs[~theirs])
            )
    return AgreementTrends(
        measure.title,
        measure.task,
        task_count(headline),
        measure.estimate(headline),
        *_over_time(measure, pairs),
        versions,
        with_others,
    )


def _over_time(measure: Measure, pairs: Pairs) -> tuple[int, list[AgreementInPeriod]]:
    """By day, or else by as few whole weeks as keep the periods few."""
    if not len(pairs):
        return 1, []
    zone = timezone.get_current_timezone()
    # An imported label can claim any date.
    times = pairs["at"].clip(0, timezone.now().timestamp())
    first, last = (datetime.fromtimestamp(each, zone).date() for each in (times.min(), times.max()))
    days = (last - first).days + 1
    step = 1 if days <= MOST_PERIODS else 7 * math.ceil(days / 7 / MOST_PERIODS)
    starts = [first + timedelta(days=offset) for offset in range(0, days, step)]
    midnights = [datetime.combine(day, time(), zone).timestamp() for day in starts[1:]]
    period_of = np.searchsorted(midnights, times, side="right")
    periods = [(day, pairs[period_of == number]) for number, day in enumerate(starts)]
    return step, [
        AgreementInPeriod(day, task_count(within), measure.estimate(within))
        for day, within in periods
        if len(within)
    ]
