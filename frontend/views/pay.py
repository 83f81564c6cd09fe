"""A lead's page of rates, budgets and statements, and each person's own earnings."""

from django.http import HttpResponse

from annotation.models import RateUnit
from annotation.pay.budgets import costs_of
from annotation.pay.earnings import earnings_of
from annotation.pay.lines import open_sheet
from annotation.pay.rates import payees, rates_of
from annotation.pay.statements import statement_for, statements_of
from frontend.views.page import InProject, project_page, show
from workspace.access import Ability, can


@project_page(Ability.MANAGE)
def pay(request: InProject) -> HttpResponse:
    project = request.membership.project
    rates, sheet = rates_of(project), open_sheet(project)
    return show(
        request,
        "pay",
        "pay",
        rates=[rate for rate in rates if not rate.ended_at],
        ended_rates=[rate for rate in rates if rate.ended_at],
        currency=rates[0].rate.currency if rates else "USD",
        units=RateUnit.choices,
        payees=list(payees(project)),
        costs=costs_of(project, project.queues.all()),
        sheet=sheet,
        unpriced=[line for line in sheet.lines if not line.pay],
        statements=statements_of(project),
    )


@project_page(Ability.BELONG)
def statement(request: InProject, id: int) -> HttpResponse:
    body = statement_for(request.user, pk=id, project=request.membership.project)
    section = "pay" if can(request.membership, Ability.MANAGE) else "own-earnings"
    return show(request, "statement", section, statement=body)


@project_page(Ability.BELONG)
def own_earnings(request: InProject) -> HttpResponse:
    earnings = earnings_of(request.user, request.membership.project)
    worked = [day for day in earnings.days if day.labels or day.active_ms]
    longest_ms = max(day.active_ms for day in earnings.days)
    return show(
        request, "own_earnings", "own-earnings", earnings=earnings, worked=worked, longest_ms=longest_ms
    )
