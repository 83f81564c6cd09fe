"""What suggestions do to time and to agreement.

Only tasks that could have had one are compared, since among those chance alone decided which did.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from annotation.agreement.estimate import Estimate, draw, estimate, resampling_units, undefined
from annotation.dashboard.scope import Scope
from annotation.kinds.registry import KINDS
from annotation.labels import independent_labels
from annotation.models import Offer

# A bootstrap over fewer says more than it knows.
LEAST_FOR_AN_INTERVAL = 10
MOST_UNITS = 500


class Side(Struct):
    labels: int
    figure: Estimate


class Contrast(Struct):
    shown: Side
    control: Side
    difference: Estimate
    """Shown less control."""


class SuggestionEffects(Struct):
    time: Contrast
    """Active seconds for each minute of recording."""
    with_model: Contrast
    """From 0 to 1, as gold is scored: how close a label is to its suggestion, seen or not."""
    with_others: Contrast
    """The same, to the labels that other people went on to make of that task, unaided."""


class Observed(NamedTuple):
    """A figure is the sum of `amount` over the sum of `out_of`."""

    recording: int
    shown: bool
    amount: float
    out_of: float = 1


class _Work(NamedTuple):
    user: int | None
    annotator: str
    suggestion_shown: bool
    stored_at: datetime
    active_ms: int
    figures: Any


def suggestion_effects(scope: Scope) -> SuggestionEffects | None:
    """None until a task that could have had a suggestion is labelled."""
    offers = Offer.objects.filter(recording__project=scope.project, kind=scope.kind)
    if not offers.exists():
        return None
    # A second label may be in another queue, so the figures follow the labels of them all.
    name = f"suggestions:{scope.queue and scope.queue.pk}"
    return Scope(scope.project, scope.kind).kept(name, lambda _: _effects(scope))


def _effects(scope: Scope) -> SuggestionEffects | None:
    time, with_model, with_others, score = [], [], [], KINDS[scope.kind].score
    for offer, own, others in _labelled_offers(scope):
        side = offer.recording_id, offer.shown
        duration_ms = offer.clip__duration_ms or offer.recording__duration_ms
        if own.active_ms and duration_ms:
            time.append(Observed(*side, own.active_ms / 1000, duration_ms / 60_000))
        with_model.append(Observed(*side, score(own.figures, offer.figures)))
        if others:
            with_others.append(Observed(*side, fmean(score(own.figures, each.figures) for each in others)))
    return SuggestionEffects(*map(contrast, (time, with_model, with_others))) if with_model else None


def _labelled_offers(scope: Scope) -> Iterator[tuple[Any, _Work, list[_Work]]]:
    """Labels from before an offer are left out, since its model may have learned from them."""
    offers = Offer.objects.filter(recording__project=scope.project, kind=scope.kind)
    offers = offers.filter(queue=scope.queue) if scope.queue else offers
    labels = independent_labels(scope.project).filter(
        kind=scope.kind, recording__in=offers.values("recording")
    )
    by_subject = defaultdict(list)
    for row in labels.values_list(
        *("recording_id", "clip_id", "assignment__user", "annotator", "suggestion_shown"),
        *("first_stored_at", "active_ms", "figures"),
    ).iterator():
        by_subject[row[:2]].append(_Work(*row[2:]))
    for offer in offers.order_by("id").values_list(
        *("recording_id", "clip_id", "user_id", "shown", "made_at", "figures"),
        *("clip__duration_ms", "recording__duration_ms"),
        named=True,
    ):
        later = [
            each for each in by_subject[offer.recording_id, offer.clip_id] if each.stored_at >= offer.made_at
        ]
        if own := next((each for each in later if each.user == offer.user_id), None):
            others = [each for each in later if each.annotator != own.annotator and not each.suggestion_shown]
            yield offer, own, others


def contrast(observed: list[Observed]) -> Contrast:
    """Both sides are resampled together, by recording."""
    units = resampling_units([each.recording for each in observed]) % MOST_UNITS
    count = int(units.max(initial=-1)) + 1
    # The first row is the data as they are.
    weights = np.vstack([np.ones(count), draw(count)])
    shown, amounts, out_of = np.array([each[1:] for each in observed], dtype=float).reshape(-1, 3).T
    sizes, figures = [], []
    for side in (shown, 1 - shown):
        totals = [weights @ np.bincount(units, side * each, count) for each in (amounts, out_of)]
        with np.errstate(invalid="ignore"):
            figures.append(totals[0] / totals[1])
        sizes.append(int(side.sum()))

    def summed_up(values: Any, size: int) -> Estimate:
        if not size:
            return undefined("There are no such labels yet.")
        return estimate(values[0], values[1:] if size >= LEAST_FOR_AN_INTERVAL else [])

    sides = (Side(size, summed_up(values, size)) for size, values in zip(sizes, figures, strict=True))
    return Contrast(next(sides), next(sides), summed_up(figures[0] - figures[1], min(sizes)))
