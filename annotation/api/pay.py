"""Routes for rates, budgets, statements and earnings."""

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.queues import QueueEndpoint
from annotation.models import Adjustment, Queue, Rate
from annotation.pay import budgets, rates, statements
from annotation.pay.earnings import Earnings, earnings_of
from annotation.pay.lines import PaySheet, open_sheet
from workspace.access import Ability, find
from workspace.api.base import Download, Endpoint, attachment


class RateList(Struct):
    results: list[rates.RateBody]


class Rates(Endpoint):
    @extend_schema(responses=RateList)
    def get(self, request: Request, slug: str) -> Response:
        """The project's rates, newest first, with those that have ended."""
        return Response(RateList(rates.rates_of(self.project(Ability.MANAGE))))

    @extend_schema(request=rates.NewRate, responses={201: rates.RateBody})
    def post(self, request: Request, slug: str) -> Response:
        """Set a rate from now on, for the project, a queue, a person, or a person in a queue."""
        rate = rates.set_rate(self.project(Ability.MANAGE), self.body(rates.NewRate))
        return Response(rates.rate_body(rate), status=201)


class OneRate(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """End a rate. Work that was done at it keeps it."""
        rates.end_rate(find(Rate.objects.all(), self.caller, Ability.MANAGE, pk=id))
        return Response(status=204)


class AdjustmentReceipt(Struct):
    id: int


class Adjustments(Endpoint):
    @extend_schema(request=rates.NewAdjustment, responses={201: AdjustmentReceipt})
    def post(self, request: Request, slug: str) -> Response:
        """Put a bonus or a deduction on the next statement."""
        adjustment = rates.adjust_pay(self.project(Ability.MANAGE), self.body(rates.NewAdjustment))
        return Response(AdjustmentReceipt(adjustment.pk), status=201)


class OneAdjustment(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Withdraw an adjustment that no statement holds yet."""
        rates.withdraw_adjustment(find(Adjustment.objects.all(), self.caller, Ability.MANAGE, pk=id))
        return Response(status=204)


class QueueBudget(QueueEndpoint):
    @extend_schema(responses=budgets.QueueCost)
    def get(self, request: Request, id: int) -> Response:
        """A queue's budget, what it has cost, and the forecast."""
        queue = self.queue(Ability.MANAGE)
        return Response(budgets.costs_of(queue.project, Queue.objects.filter(pk=id))[0])

    @extend_schema(request=budgets.NewBudget, responses=budgets.QueueCost)
    def put(self, request: Request, id: int) -> Response:
        """Set a queue's budget. It never resumes the queue."""
        budgets.set_budget(self.queue(Ability.MANAGE), self.body(budgets.NewBudget))
        return self.get(request, id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Remove a queue's budget."""
        budgets.remove_budget(self.queue(Ability.MANAGE))
        return Response(status=204)


class OpenPeriod(Endpoint):
    @extend_schema(responses=PaySheet)
    def get(self, request: Request, slug: str) -> Response:
        """Everyone's work and adjustments that no statement holds yet."""
        return Response(open_sheet(self.project(Ability.MANAGE)))


class StatementList(Struct):
    results: list[statements.StatementBody]


class Statements(Endpoint):
    @extend_schema(responses=StatementList, operation_id="projects_statements_list")
    def get(self, request: Request, slug: str) -> Response:
        """The project's statements, newest first."""
        return Response(StatementList(statements.statements_of(self.project(Ability.MANAGE))))

    @extend_schema(request=statements.Closing, responses={201: statements.StatementBody})
    def post(self, request: Request, slug: str) -> Response:
        """Close a period. This cannot be undone."""
        statement = statements.close_period(self.project(Ability.MANAGE), self.body(statements.Closing))
        return Response(statements.statement_body(statement), status=201)


class OneStatement(Endpoint):
    @extend_schema(responses=statements.StatementBody)
    def get(self, request: Request, id: int) -> Response:
        """A statement. Anyone but a lead gets only their own lines."""
        return Response(statements.statement_for(self.caller, pk=id))


class StatementCsv(Download):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """The same lines as CSV."""
        statement = statements.statement_for(self.caller, pk=id)
        name = f"statement-{statement.number}.csv"
        return attachment(statements.statement_csv(statement), name, "text/csv; charset=utf-8")


class OwnEarnings(Endpoint):
    @extend_schema(responses=Earnings)
    def get(self, request: Request, slug: str) -> Response:
        """Your own rates, time and earnings. Days are in UTC."""
        return Response(earnings_of(self.caller, self.project(Ability.BELONG)))
