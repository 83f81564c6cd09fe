"""Keeps the pairs of labels that agreement is added up from, and reads only the recordings that changed."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from django.core.cache import cache
from django.db.models import QuerySet

from annotation.agreement.trends import PAIR, Measure, Pairs
from annotation.dashboard.scope import Scope
from annotation.models import Label

# Past this, one query for everything is quicker than a list of ids.
MOST_NAMED = 500


class KeptPairs(NamedTuple):
    versions: dict[int, tuple[int, int]]
    people: dict[str, int]
    """The number by which the rows name each person."""
    rows: Pairs


class Rating(NamedTuple):
    at: float
    guidelines: tuple[int, int]
    figures: Any
    duration_ms: int


def pairs_in(scope: Scope, measure: Measure) -> KeptPairs:
    key = scope.cache_key("pairs")
    kept: KeptPairs = cache.get(key) or KeptPairs({}, {}, np.zeros(0, PAIR))
    changed = {recording for recording, _ in kept.versions.items() ^ scope.versions.items()}
    if not changed:
        return kept
    labels, rows = scope.labels, kept.rows[:0]
    if len(changed) <= MOST_NAMED:
        labels = labels.filter(recording__in=changed)
        rows = kept.rows[~np.isin(kept.rows["recording"], list(changed))]
    fresh = np.array(list(_pairs(labels, measure, kept.people)), PAIR)
    kept = KeptPairs(scope.versions, kept.people, np.concatenate([rows, fresh]))
    cache.set(key, kept, timeout=None)
    return kept


def _pairs(labels: QuerySet[Label], measure: Measure, people: dict[str, int]) -> Iterator[tuple[object, ...]]:
    tasks: defaultdict[tuple[int, int], dict[int, Rating]] = defaultdict(dict)
    rows = (
        labels.filter(suggestion_shown=False)
        .order_by("first_stored_at", "id")
        .values_list(
            *(
                "recording_id",
                "clip_id",
                "annotator",
                "submitted_at",
                "assignment__queue_id",
                "guideline_version",
            ),
            *("figures", "clip__duration_ms"),
        )
    )
    for recording, clip, name, at, queue, version, figures, duration_ms in rows.iterator():
        guidelines = (queue, version) if queue and version else (0, 0)
        # Someone who labelled it in two queues is one rater, by their later label.
        person = people.setdefault(name, len(people))
        tasks[recording, clip or recording][person] = Rating(at.timestamp(), guidelines, figures, duration_ms)
    for (recording, task), ratings in tasks.items():
        if len(ratings) < 2:
            continue
        prepared = {
            person: measure.prepared(each.figures, each.duration_ms) for person, each in ratings.items()
        }
        for (first, ours), (second, theirs) in combinations(ratings.items(), 2):
            guidelines = ours.guidelines if ours.guidelines == theirs.guidelines else (0, 0)
            counts = measure.counts(prepared[first], prepared[second])
            yield recording, task, len(ratings), (first, second), max(ours.at, theirs.at), guidelines, counts
