from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from annotation.models import Assignment
from tests.cast import ABSTRACT, recording


class Payroll:
    """A queue of five-minute clips, and a clock that moves only when it is told to."""

    def __init__(self, team):
        self.team, self.now = team, datetime(2025, 3, 10, 9, tzinfo=UTC)
        team.ingest(recording("talk", clips=6))
        self.queue = team.queue(overlap=2, lease_minutes=600)

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def claim(self, person=None, **body):
        assignment = (person or self.team.annotator).claim(self.queue, **body)
        # The column's default holds the real clock.
        Assignment.objects.filter(pk=assignment["id"], claimed_at__gt=self.now).update(claimed_at=self.now)
        return assignment

    def report(self, assignment, seconds):
        self.team.annotator.call(
            "post", f"assignments/{assignment['id']}/renew/", {"active_ms": seconds * 1000}
        )

    def submit(self, assignment, seconds, person=None, abstract=ABSTRACT):
        label = {"extract": [assignment["utterances"][0]["index"]], "abstract": abstract}
        return (person or self.team.annotator).submit(assignment, label | {"active_ms": seconds * 1000})

    def work(self, seconds=60, person=None):
        assignment = self.claim(person)
        self.wait(seconds)
        self.submit(assignment, seconds, person)
        self.wait(1)
        return assignment

    def post(self, what, status=201, **body):
        return self.team.lead.call("post", f"projects/streams/{what}/", body, status)

    def rate(self, amount, unit="label", currency="USD", **scope):
        return self.post("rates", amount=amount, unit=unit, currency=currency, **scope)

    def budget(self, amount, **settings):
        body = {"amount": amount, "currency": "USD", **settings}
        return self.team.lead.call("put", f"queues/{self.queue.pk}/budget/", body)

    def cost(self):
        return self.team.lead.call("get", f"queues/{self.queue.pk}/budget/")

    def open_period(self):
        return self.team.lead.call("get", "projects/streams/open-period/")

    def seconds(self):
        return (
            sum(line["active_ms"] for each in self.open_period()["people"] for line in each["lines"]) / 1000
        )


@pytest.fixture
def payroll(team, monkeypatch):
    payroll = Payroll(team)
    monkeypatch.setattr(timezone, "now", lambda: payroll.now)
    return payroll
