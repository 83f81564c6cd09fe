"""A judging queue's results, and its judgements as a table."""

from collections.abc import Iterator

import msgspec
from django.db.models import QuerySet

from annotation.agreement.estimate import Estimate
from annotation.agreement.judgements import (
    BestWorstResults,
    RatingsResults,
    best_worst_results,
    ratings_results,
)
from annotation.kinds.best_worst import CRITERIA, BestWorst, BestWorstFigures
from annotation.kinds.ratings import RatingsLabel
from annotation.kinds.registry import JUDGING_KINDS
from annotation.models import Hierarchy, Label, LabelStatus, Queue
from workspace.access import Ability, find
from workspace.models import User
from workspace.spreadsheet import csv_file


def judging_queue(user: User, ability: Ability, **lookup: object) -> Queue:
    return find(Queue.objects.filter(kind__in=JUDGING_KINDS), user, ability, **lookup)


def counted_judgements(queue: Queue) -> QuerySet[Label]:
    """Each as it stands, unless it waits for review or was rejected."""
    return Label.objects.filter(assignment__queue=queue, current=True, status=LabelStatus.ACCEPTED).order_by(
        "id"
    )


def results_of(queue: Queue) -> BestWorstResults | RatingsResults:
    labels = counted_judgements(queue)
    if queue.kind == BestWorst.name:
        judged = [
            ((recording, clip), msgspec.convert(figures, BestWorstFigures))
            for recording, clip, figures in labels.values_list("recording__key", "clip__number", "figures")
        ]
        return best_worst_results(queue.study.systems, judged)
    rated = labels.values_list("recording__key", "content")
    return ratings_results([(key, msgspec.convert(content, RatingsLabel).ratings) for key, content in rated])


def results_csv(queue: Queue) -> Iterator[bytes]:
    """A row for each figure, with the ends of its interval."""
    results, ends = results_of(queue), ("value", "low", "high")
    if isinstance(results, BestWorstResults):
        rows = (
            [row.system, criterion, figure, *_cells(getattr(standing, figure)), results.judgements]
            for row in results.systems
            for criterion, standing in row.criteria.items()
            for figure in ("score", "best", "worst")
        )
        return csv_file(["system", "criterion", "figure", *ends, "out_of"], rows)
    accuracies = {"grammar": results.grammar, "meaning": results.meaning, "overall": results.overall}
    cleared = sum(each.count for each in results.sources)
    return csv_file(
        ["figure", *ends, "out_of", "deviation"],
        [
            *(
                [name, *_cells(each.share), results.ratings, each.deviation]
                for name, each in accuracies.items()
            ),
            ["understood", *_cells(results.understood), results.ratings, None],
            ["recovered", *_cells(results.recovered), results.doubts, None],
            *([f"cleared_by_{each.source}", *_cells(each.share), cleared, None] for each in results.sources),
        ],
    )


def judgements_csv(queue: Queue) -> Iterator[bytes]:
    """Judges are numbered in the order in which they began."""
    labels = counted_judgements(queue)
    names = dict.fromkeys(labels.values_list("annotator", flat=True))
    judges = {name: f"judge-{number}" for number, name in enumerate(names, 1)}
    if queue.kind == BestWorst.name:
        header = ["recording", "clip", "judge", "criterion", "best", "worst", "model_made"]
        return csv_file(header, list(_best_worst_rows(labels, judges, queue.study.systems)))
    header = [
        "recording",
        "hierarchy",
        "item",
        "summary",
        "judge",
        "grammar",
        "meaning",
        "cleared_by",
        "model_made",
    ]
    return csv_file(header, list(_rating_rows(labels, judges)))


def _best_worst_rows(
    labels: QuerySet[Label], judges: dict[str, str], systems: list[str]
) -> Iterator[list[object]]:
    columns = ("recording__key", "clip__number", "annotator", "figures", "model_made")
    for recording, clip, name, stored, by_model in labels.filter(annotator__in=judges).values_list(*columns):
        picks = msgspec.convert(stored, BestWorstFigures)
        for each in CRITERIA:
            yield [
                recording,
                clip,
                judges[name],
                each,
                systems[picks.best[each]],
                systems[picks.worst[each]],
                by_model,
            ]


def _rating_rows(labels: QuerySet[Label], judges: dict[str, str]) -> Iterator[list[object]]:
    columns = ("recording__key", "assignment__task__lineup__hierarchy", "annotator", "content", "model_made")
    rows = list(labels.filter(annotator__in=judges).values_list(*columns))
    rated = Hierarchy.objects.filter(pk__in={row[1] for row in rows})
    short = dict(rated.values_list("id", "content__short"))
    for recording, hierarchy, name, content, by_model in rows:
        for each in msgspec.convert(content, RatingsLabel).ratings:
            subject = [recording, hierarchy, each.item, short[hierarchy][each.item]["text"]]
            yield [*subject, judges[name], each.grammar, each.meaning, each.cleared_by, by_model]


def _cells(figure: Estimate) -> list[float | None]:
    return [figure.value, figure.low, figure.high]
