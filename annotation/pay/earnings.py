"""One person's own time and pay. Nothing here depends on gold or on review, so it gives neither away."""

from datetime import date, timedelta

from django.utils import timezone
from msgspec import Struct

from annotation.models import RateUnit, Work
from annotation.pay.ledger import rate_for
from annotation.pay.lines import PaySheet, open_sheet
from annotation.pay.money import Money, as_given, totals
from annotation.pay.rates import current_rates
from annotation.pay.statements import StatementBody, statements_of
from annotation.pools import workable_queues
from workspace.models import Project, User

DAYS_SHOWN = 14


class OwnRate(Struct):
    queue: int
    name: str
    rate: Money | None
    unit: RateUnit | None


class WorkDay(Struct):
    day: date
    labels: int = 0
    active_ms: int = 0


class Earnings(Struct):
    rates: list[OwnRate]
    days: list[WorkDay]
    """The last two weeks, today first."""
    open: PaySheet
    """What no statement holds yet."""
    statements: list[StatementBody]
    stated: list[Money]
    """The sum of those."""


def earnings_of(user: User, project: Project) -> Earnings:
    rates, statements = list(current_rates(project)), statements_of(project, user)
    own_rates = []
    for queue in workable_queues(user, project):
        rate = rate_for(user.pk, queue.pk, rates)
        terms = (as_given(rate.amount, rate.currency), RateUnit(rate.unit)) if rate else (None, None)
        own_rates.append(OwnRate(queue.pk, queue.name, *terms))
    return Earnings(
        rates=own_rates,
        days=_days(user, project),
        open=open_sheet(project, user=user),
        statements=statements,
        stated=totals(total for statement in statements for total in statement.totals),
    )


def _days(user: User, project: Project) -> list[WorkDay]:
    today, zone = timezone.localdate(), timezone.get_current_timezone()
    days = {day: WorkDay(day) for day in (today - timedelta(days=back) for back in range(DAYS_SHOWN))}
    recent = Work.objects.filter(
        user=user, queue__project=project, at__gte=timezone.now() - timedelta(days=DAYS_SHOWN + 1)
    )
    for at, labels, active_ms in recent.values_list("at", "labels", "active_ms"):
        if day := days.get(at.astimezone(zone).date()):
            day.labels += labels
            day.active_ms += active_ms
    return list(days.values())
