"""Work and adjustments, added up into the lines of a statement."""

from collections.abc import Iterable

from django.db.models import QuerySet, Sum
from msgspec import Struct

from annotation.models import Adjustment, Rate, RateUnit, Work
from annotation.pay.money import Money, as_given, cost, rounded, totals
from workspace.models import Project


class PayLine(Struct, kw_only=True):
    """One person's work in one queue at one rate, or one adjustment."""

    user: int
    username: str
    subject: str
    """The queue's name, or the adjustment's reason."""
    adjustment: int | None = None
    labels: int = 0
    media_ms: int = 0
    active_ms: int = 0
    rate: Money | None = None
    unit: RateUnit | None = None
    pay: Money | None = None
    """Null for work that was done while no rate applied."""


class PersonsPay(Struct):
    username: str
    lines: list[PayLine]
    totals: list[Money]


class PaySheet(Struct):
    people: list[PersonsPay]
    totals: list[Money]
    """One for each currency."""

    @property
    def lines(self) -> list[PayLine]:
        return [line for person in self.people for line in person.lines]


def sheet_of(lines: Iterable[PayLine]) -> PaySheet:
    by_name: dict[str, list[PayLine]] = {}
    for line in lines:
        by_name.setdefault(line.username, []).append(line)
    people = [
        PersonsPay(name, own, totals(line.pay for line in own)) for name, own in sorted(by_name.items())
    ]
    return PaySheet(people, totals(total for person in people for total in person.totals))


def open_work(project: Project) -> QuerySet[Work]:
    return Work.objects.filter(queue__project=project, statement=None)


def open_sheet(project: Project, **of_whom: object) -> PaySheet:
    """What no statement holds yet."""
    adjustments = project.adjustments.filter(statement=None, **of_whom)
    return sheet_of(lines_of(project, open_work(project).filter(**of_whom), adjustments))


def lines_of(project: Project, work: QuerySet[Work], adjustments: QuerySet[Adjustment]) -> list[PayLine]:
    rates = project.rates.in_bulk()
    sums = work.values_list("user_id", "user__username", "queue_id", "queue__name", "rate_id").annotate(
        Sum("labels"), Sum("media_ms"), Sum("active_ms")
    )
    lines = []
    for user, name, _, queue, rate, labels, media_ms, active_ms in sums.order_by("queue_id", "rate_id"):
        line = PayLine(
            user=user, username=name, subject=queue, labels=labels, media_ms=media_ms, active_ms=active_ms
        )
        lines.append(_priced(line, rates[rate]) if rate else line)
    return lines + [
        PayLine(
            user=each.user_id,
            username=each.user.username,
            subject=each.reason,
            adjustment=each.pk,
            pay=rounded(each.amount, each.currency),
        )
        for each in adjustments.select_related("user").order_by("id")
    ]


def _priced(line: PayLine, rate: Rate) -> PayLine:
    line.rate, line.unit = as_given(rate.amount, rate.currency), RateUnit(rate.unit)
    line.pay = rounded(cost(rate, line.labels, line.media_ms, line.active_ms), rate.currency)
    return line
