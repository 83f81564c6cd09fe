"""What a lead pays: rates, and the odd bonus or deduction."""

from datetime import datetime
from decimal import Decimal

from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Struct

from annotation.models import Adjustment, Budget, Rate, RateUnit
from annotation.pay.budgets import restart_countdown
from annotation.pay.lines import open_work
from annotation.pay.money import LARGEST, Money, as_given, checked, rounded
from workspace.database import atomic_in_turn
from workspace.errors import Conflict, Refused
from workspace.models import Project, User
from workspace.shapes import Id, Name


class NewRate(Struct, forbid_unknown_fields=True):
    amount: Decimal
    currency: str
    unit: RateUnit
    queue: Id | None = None
    username: Name | None = None
    cover_unpriced: bool = False
    """Also pay this rate for earlier work that was done while no rate applied."""


class RateBody(Struct):
    id: int
    rate: Money
    unit: RateUnit
    queue: int | None
    queue_name: str | None
    username: str | None
    started_at: datetime
    ended_at: datetime | None


class NewAdjustment(Struct, forbid_unknown_fields=True):
    username: Name
    amount: Decimal
    """Below zero for a deduction."""
    currency: str
    reason: Name
    """Its person sees it."""


@atomic_in_turn()
def set_rate(project: Project, new: NewRate) -> Rate:
    """It applies from now on, in place of the rate for the same queue and person."""
    money, now = checked(new.amount, new.currency), timezone.now()
    if new.queue and not project.queues.filter(pk=new.queue).exists():
        raise Refused("The project has no such queue.", field="queue")
    scope = {"queue_id": new.queue, "user_id": _payee(project, new.username).pk if new.username else None}
    current_rates(project).filter(**scope).update(ended_at=now)
    rate = project.rates.create(
        **scope, unit=new.unit, amount=money.amount, currency=money.currency, started_at=now
    )
    if new.cover_unpriced:
        within = {name: pk for name, pk in scope.items() if pk}
        open_work(project).filter(rate=None, **within).update(rate=rate)
        for budget in Budget.objects.filter(queue__project=project, countdown__isnull=False):
            restart_countdown(budget)
    return rate


@atomic_in_turn()
def end_rate(rate: Rate) -> None:
    Rate.objects.filter(pk=rate.pk, ended_at=None).update(ended_at=timezone.now())


def current_rates(project: Project) -> QuerySet[Rate]:
    return project.rates.filter(ended_at=None)


def rates_of(project: Project) -> list[RateBody]:
    """Newest first, ended ones too."""
    return [rate_body(rate) for rate in project.rates.select_related("queue", "user").order_by("-id")]


def rate_body(rate: Rate) -> RateBody:
    return RateBody(
        id=rate.pk,
        rate=as_given(rate.amount, rate.currency),
        unit=RateUnit(rate.unit),
        queue=rate.queue_id,
        queue_name=rate.queue.name if rate.queue else None,
        username=rate.user.username if rate.user else None,
        started_at=rate.started_at,
        ended_at=rate.ended_at,
    )


@atomic_in_turn()
def adjust_pay(project: Project, new: NewAdjustment) -> Adjustment:
    money = checked(new.amount, new.currency, least=-LARGEST)
    if not money.amount or rounded(money.amount, money.currency) != money:
        raise Refused(
            f"An adjustment is a whole number of coins in {money.currency}, and not 0.", field="amount"
        )
    return project.adjustments.create(
        user=_payee(project, new.username), amount=money.amount, currency=money.currency, reason=new.reason
    )


@atomic_in_turn()
def withdraw_adjustment(adjustment: Adjustment) -> None:
    deleted, _ = Adjustment.objects.filter(pk=adjustment.pk, statement=None).delete()
    if not deleted:
        raise Conflict("A statement holds this adjustment. Add another one to put it right.")


def payees(project: Project) -> QuerySet[User]:
    """The members, and those who worked here before they left."""
    worked = project.queues.filter(work__isnull=False).values("work__user")
    members = project.memberships.values("user")
    return (User.objects.filter(pk__in=members) | User.objects.filter(pk__in=worked)).order_by("username")


def _payee(project: Project, username: str) -> User:
    user = User.objects.named(username).filter(pk__in=payees(project)).first()
    if user is None:
        raise Refused(f"{username} is not a member, and has done no work here.", field="username")
    return user
