"""Each person's volume, time, gold score and rejections."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean

from django.db.models import Count, Max, Q, Sum
from msgspec import Struct

from annotation.dashboard.scope import Scope
from annotation.gold import Score, scores_in
from annotation.models import Gold, Purpose, Review, Verdict, Work


class GoldScore(Struct):
    tasks: int
    score: float
    others: float | None
    """What other people get on the same tasks."""


class PersonFigures(Struct):
    username: str
    labels: int = 0
    """Real work, without gold, practice and qualification."""
    last_label_at: datetime | None = None
    active_ms: int = 0
    ms_a_label: float | None = None
    gold: GoldScore | None = None
    reviewed: int = 0
    rejected: int = 0
    """Of the tasks that were reviewed, those that were ever sent back or rejected."""


def people_figures(scope: Scope) -> list[PersonFigures]:
    people: dict[str, PersonFigures] = {}

    def figures_of(name: str) -> PersonFigures:
        return people.setdefault(name, PersonFigures(name))

    for name, count, last in scope.team_labels.values_list("annotator").annotate(
        Count("id"), Max("submitted_at")
    ):
        figures_of(name).labels, figures_of(name).last_label_at = count, last
    work = Work.objects.filter(queue__in=scope.queues).values_list("user__username")
    for name, labels, active_ms in work.annotate(Sum("labels"), Sum("active_ms")):
        figures_of(name).active_ms = active_ms
        figures_of(name).ms_a_label = active_ms / labels if labels and active_ms else None
    reviews = Review.objects.filter(label__assignment__queue__in=scope.queues).values_list("label__annotator")
    unwanted = Q(verdict__in=[Verdict.SENT_BACK, Verdict.REJECTED])
    for name, reviewed, rejected in reviews.annotate(
        reviewed=Count("label__assignment", distinct=True),
        rejected=Count("label__assignment", distinct=True, filter=unwanted),
    ):
        figures_of(name).reviewed, figures_of(name).rejected = reviewed, rejected
    for name, scores in _gold_scores(scope).items():
        figures_of(name).gold = _pooled(scores)
    return list(people.values())


def _gold_scores(scope: Scope) -> dict[str, list[Score]]:
    with_gold = set(
        Gold.objects.filter(task__queue__in=scope.queues).values_list("task__queue_id", flat=True)
    )
    scores = defaultdict(list)
    for queue in scope.queues:
        for score in scores_in(queue) if queue.pk in with_gold else ():
            if score.purpose == Purpose.GOLD:
                scores[score.username].append(score)
    return scores


def _pooled(scores: Sequence[Score]) -> GoldScore:
    tasks = [each.tasks for each in scores]
    others = [(each.others, each.tasks) for each in scores if each.others is not None]
    return GoldScore(
        sum(tasks),
        fmean([each.score for each in scores], tasks),
        sum(score * weight for score, weight in others) / sum(weight for _, weight in others)
        if others
        else None,
    )
