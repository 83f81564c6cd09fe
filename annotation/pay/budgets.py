"""What a queue has cost, and what it will have cost when it is finished."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from django.db.models import BigIntegerField, F, QuerySet, Sum
from django.db.models.functions import Coalesce
from msgspec import Struct

from annotation.models import Budget, Queue, Rate, RateUnit, Task, Work
from annotation.pay.ledger import count_down, rate_for
from annotation.pay.money import Money, as_given, checked, cost, rounded, totals
from workspace.database import atomic_in_turn
from workspace.models import Project


class NewBudget(Struct, forbid_unknown_fields=True):
    amount: Decimal
    currency: str
    pauses: bool = False
    """Pause the queue once the amount is spent. Tasks in hand can still be submitted, and are paid."""


class QueueCost(Struct):
    queue: int
    name: str
    paused: bool
    budget: Money | None
    pauses: bool
    spent: list[Money]
    """One for each currency. A budget counts only its own."""
    forecast: list[Money] | None
    """When it is finished, at today's rates. Null without a rate, or with an hourly one and no work yet."""
    spent_share: float | None = None
    forecast_share: float | None = None
    """Of the budget."""


class Done(NamedTuple):
    """One person's work in a queue at one rate."""

    user: int | None
    rate: Rate | None
    labels: int
    media_ms: int
    active_ms: int


@atomic_in_turn()
def set_budget(queue: Queue, new: NewBudget) -> None:
    money = checked(new.amount, new.currency)
    settings = {"amount": money.amount, "currency": money.currency, "pauses": new.pauses}
    restart_countdown(Budget.objects.update_or_create(queue=queue, defaults=settings)[0])


@atomic_in_turn()
def remove_budget(queue: Queue) -> None:
    Budget.objects.filter(queue=queue).delete()


def restart_countdown(budget: Budget) -> None:
    done = _done_in(budget.queue.project, Queue.objects.filter(pk=budget.queue_id))[budget.queue_id]
    spent = sum(each.amount for each in _spent(done) if each.currency == budget.currency)
    count_down(budget, budget.amount - spent)


def costs_of(project: Project, queues: QuerySet[Queue]) -> list[QueueCost]:
    done, rates = _done_in(project, queues), list(project.rates.filter(ended_at=None))
    budgets = {budget.queue_id: budget for budget in Budget.objects.filter(queue__in=queues)}
    wanted = F("overlap") - F("labelled")
    length = Coalesce("clip__duration_ms", "recording__duration_ms", output_field=BigIntegerField())
    waiting = Task.objects.filter(queue__in=queues, set_aside=False, is_gold=False).values_list("queue_id")
    left = {
        queue: (labels, media_ms)
        for queue, labels, media_ms in waiting.annotate(labels=Sum(wanted), media_ms=Sum(wanted * length))
    }
    costs = []
    for queue in queues:
        budget, spent = budgets.get(queue.pk), _spent(done[queue.pk])
        to_come = _to_come(queue, done[queue.pk], rates, *left.get(queue.pk, (0, 0)))
        each = QueueCost(
            queue=queue.pk,
            name=queue.name,
            paused=queue.paused,
            budget=as_given(budget.amount, budget.currency) if budget else None,
            pauses=bool(budget and budget.pauses),
            spent=_in_coins(spent),
            forecast=None if to_come is None else _in_coins(spent + to_come),
        )
        if each.budget and each.budget.amount:
            each.spent_share = _share(each.spent, each.budget)
            each.forecast_share = None if each.forecast is None else _share(each.forecast, each.budget)
        costs.append(each)
    return costs


def _done_in(project: Project, queues: QuerySet[Queue]) -> defaultdict[int, list[Done]]:
    rates, done = project.rates.in_bulk(), defaultdict(list)
    work = Work.objects.filter(queue__in=queues).values_list("queue_id", "user_id", "rate_id")
    for queue, user, rate, *sums in work.annotate(Sum("labels"), Sum("media_ms"), Sum("active_ms")):
        done[queue].append(Done(user, rates.get(rate), *sums))
    return done


def _spent(done: list[Done]) -> list[Money]:
    return totals(Money(cost(rate, *sums), rate.currency) for _, rate, *sums in done if rate)


def _to_come(
    queue: Queue, done: list[Done], rates: list[Rate], labels: int, media_ms: int
) -> list[Money] | None:
    """Supposes that people keep their shares of the work and their speeds."""
    if not labels:
        return []
    so_far = sum(each.labels for each in done)
    # Gold is paid too, and comes on top of the tasks that are left.
    with_gold = 1 / (1 - Decimal(str(queue.gold_rate)))
    parts = []
    for each in done if so_far else [Done(None, None, 1, 0, 0)]:
        rate = rate_for(each.user, queue.pk, rates)
        if rate is None or (rate.unit == RateUnit.ACTIVE_HOUR and not so_far):
            return None
        weighted = cost(rate, labels * each.labels, media_ms * each.labels, labels * each.active_ms)
        parts.append(Money(weighted * with_gold / (so_far or 1), rate.currency))
    return parts


def _in_coins(amounts: Iterable[Money]) -> list[Money]:
    return [rounded(each.amount, each.currency) for each in totals(amounts)]


def _share(amounts: list[Money], budget: Money) -> float:
    return float(sum(each.amount for each in amounts if each.currency == budget.currency) / budget.amount)
