"""A statement closes a period. It takes each piece of work once, and never changes."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from django.db.models import Min
from django.utils import timezone
from msgspec import Struct

from annotation.models import Statement
from annotation.pay.lines import PayLine, PaySheet, lines_of, open_work, sheet_of
from workspace.access import Ability, can, find, membership_in
from workspace.database import atomic_in_turn
from workspace.errors import Conflict, NotFound, Refused
from workspace.models import Project, User
from workspace.shapes import plain
from workspace.spreadsheet import csv_file

COLUMNS = [
    *("statement", "since", "until", "person", "queue", "adjustment", "labels", "media_seconds"),
    *("active_seconds", "rate", "per", "amount", "currency"),
]


class Closing(Struct, forbid_unknown_fields=True):
    last_day: date | None = None
    """Without it, the period ends now."""
    time_zone: str = "UTC"
    """Whose midnight ends that day."""


class StatementBody(PaySheet):
    id: int
    number: int
    since: datetime
    until: datetime
    closed_at: datetime


@atomic_in_turn()
def close_period(project: Project, closing: Closing) -> Statement:
    """Work without a rate stays open, and goes on the first statement after it gets one."""
    until, latest = _end_of(closing), project.statements.first()
    if latest and until <= latest.until:
        raise Conflict(f"Statement {latest.number} has closed that day already.", field="last_day")
    work = open_work(project).filter(rate__isnull=False, at__lt=until)
    # An adjustment is often made for a period just after its end, so its own date does not matter.
    adjustments = project.adjustments.filter(statement=None)
    if not (lines := lines_of(project, work, adjustments)):
        raise Conflict("That period has nothing to pay for that is not on a statement already.")
    statement = project.statements.create(
        number=latest.number + 1 if latest else 1,
        since=latest.until if latest else work.aggregate(first=Min("at"))["first"] or until,
        until=until,
        lines=plain(lines),
    )
    work.update(statement=statement)
    adjustments.update(statement=statement)
    return statement


def statement_body(statement: Statement, only: User | None = None) -> StatementBody:
    lines = msgspec.convert(statement.lines, list[PayLine])
    sheet = sheet_of(line for line in lines if only is None or line.user == only.pk)
    when = statement.since, statement.until, statement.closed_at
    return StatementBody(sheet.people, sheet.totals, statement.pk, statement.number, *when)


def statements_of(project: Project, only: User | None = None) -> list[StatementBody]:
    bodies = (statement_body(statement, only) for statement in project.statements.all())
    return [body for body in bodies if body.people]


def statement_for(user: User, **lookup: object) -> StatementBody:
    """A lead gets all of it, and anyone else their own lines."""
    statement = find(Statement.objects.select_related("project"), user, Ability.BELONG, **lookup)
    leads = can(membership_in(user, statement.project.slug, Ability.BELONG), Ability.MANAGE)
    body = statement_body(statement, None if leads else user)
    if not body.people:
        raise NotFound("There is no such statement.")
    return body


def statement_csv(statement: StatementBody) -> Iterator[bytes]:
    period = [each.isoformat(timespec="seconds") for each in (statement.since, statement.until)]
    rows = [
        [
            *(statement.number, *period, line.username),
            *(("", line.subject) if line.adjustment else (line.subject, "")),
            *(line.labels, Decimal(line.media_ms) / 1000, Decimal(line.active_ms) / 1000),
            *(line.rate and line.rate.amount, line.unit, line.pay.amount, line.pay.currency),
        ]
        for line in statement.lines
        if line.pay
    ]
    return csv_file(COLUMNS, rows)


def _end_of(closing: Closing) -> datetime:
    now = timezone.now()
    if closing.time_zone not in available_timezones():
        raise Refused("A time zone is a name such as Europe/Lisbon.", field="time_zone")
    if closing.last_day is None:
        return now
    zone = ZoneInfo(closing.time_zone)
    if closing.last_day > now.astimezone(zone).date():
        raise Refused("That day has not begun yet.", field="last_day")
    return min(datetime.combine(closing.last_day + timedelta(days=1), time(), zone).astimezone(UTC), now)
