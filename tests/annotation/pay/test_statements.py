"""Rates, statements and earnings. Each sum is worked out in its test."""

import csv
import io

import pytest

from tests.cast import ABSTRACT, run_jobs


def money(amount, currency="USD"):
    return [{"amount": amount, "currency": currency}]


def totals_by_person(sheet):
    return {person["username"]: person["totals"] for person in sheet["people"]}


@pytest.mark.parametrize(
    ("amount", "unit", "currency", "total"),
    [
        ("0.10", "label", "USD", "0.30"),
        # 1.005 exactly. As a float it is just below, and would round down.
        ("0.335", "label", "USD", "1.01"),
        # A quarter of an hour of media: 7.4975.
        ("29.99", "media_hour", "EUR", "7.50"),
        # 300 seconds: 1.5416…, where rounding each label would give 1.53.
        ("18.50", "active_hour", "USD", "1.54"),
        ("2000", "active_hour", "JPY", "167"),
    ],
)
def test_three_labels_of_100_seconds_are_priced_exactly(payroll, amount, unit, currency, total):
    payroll.rate(amount, unit, currency)
    for _ in range(3):
        payroll.work(100)
    assert payroll.post("statements")["totals"] == money(total, currency)


def test_a_new_rate_leaves_past_work_as_it_was(payroll):
    payroll.rate("1.00")
    early = payroll.work()
    raised = payroll.rate("2.50", cover_unpriced=True)
    payroll.work()
    payroll.submit(early, 60, abstract=f"{ABSTRACT} Corrected.")
    payroll.team.lead.call("delete", f"rates/{raised['id']}/")
    assert payroll.open_period()["totals"] == money("3.50")


def test_an_hourly_rate_changes_in_the_middle_of_a_task(payroll):
    payroll.rate("36", "active_hour")
    assignment = payroll.claim()
    payroll.wait(100)
    payroll.report(assignment, 100)
    payroll.rate("72", "active_hour")
    payroll.wait(100)
    payroll.submit(assignment, 200)
    assert payroll.open_period()["totals"] == money("3.00")


def test_a_persons_rate_comes_before_a_queues_and_that_before_the_projects(payroll, team):
    payroll.rate("3", username="colleague", currency="EUR")
    payroll.rate("2", queue=payroll.queue.pk)
    payroll.rate("1")
    payroll.work()
    payroll.work(person=team.colleague)
    sheet = payroll.open_period()
    assert totals_by_person(sheet) == {"annotator": money("2.00"), "colleague": money("3.00", "EUR")}
    assert sheet["totals"] == money("3.00", "EUR") + money("2.00")


def test_work_without_a_rate_waits_until_a_rate_is_told_to_cover_it(payroll):
    payroll.work()
    payroll.rate("1")
    payroll.post("statements", 409)
    payroll.rate("2", cover_unpriced=True)
    assert payroll.post("statements")["totals"] == money("2.00")


def test_a_statement_ends_at_the_leads_midnight_and_never_changes(payroll, team):
    payroll.rate("1")
    payroll.work()
    # From 09:00 to 16:00 in UTC, which is the next day in Tokyo.
    payroll.wait(7 * 3600)
    payroll.work()
    first = payroll.post("statements", last_day="2025-03-10", time_zone="Asia/Tokyo")
    assert (first["until"], first["totals"]) == ("2025-03-10T15:00:00Z", money("1.00"))
    payroll.post("statements", 409, last_day="2025-03-10", time_zone="Asia/Tokyo")

    payroll.rate("5", cover_unpriced=True)
    payroll.work()
    team.lead.call("patch", f"queues/{payroll.queue.pk}/", {"name": "Renamed"})
    second = payroll.post("statements")
    assert (second["since"], second["totals"]) == (first["until"], money("6.00"))
    assert team.lead.call("get", f"statements/{first['id']}/") == first
    assert payroll.open_period() == {"people": [], "totals": []}


def test_time_on_a_task_that_spans_a_closing_is_on_one_statement_only(payroll):
    payroll.rate("36", "active_hour")
    assignment = payroll.claim()
    payroll.wait(100)
    payroll.report(assignment, 100)
    payroll.wait(1)
    first = payroll.post("statements")
    payroll.wait(50)
    payroll.submit(assignment, 150)
    assert [first["totals"], payroll.open_period()["totals"]] == [money("1.00"), money("0.50")]


def test_the_csv_has_each_line_and_keeps_formulas_as_text(payroll, team):
    payroll.rate("0.335")
    payroll.work(90)
    bonus = payroll.post("adjustments", username="colleague", amount="-2.50", currency="usd", reason="=1+1")
    statement = payroll.post("statements")
    team.lead.call("delete", f"adjustments/{bonus['id']}/", status=409)

    def rows(person):
        text = person.get(f"/api/v1/statements/{statement['id']}/csv/").getvalue().decode("utf-8-sig")
        return [row[3:] for row in csv.reader(io.StringIO(text))][1:]

    own = ["annotator", payroll.queue.name, "", "1", "300", "90", "0.335", "label", "0.34", "USD"]
    assert rows(team.lead) == [own, ["colleague", "", "'=1+1", "0", "0", "0", "", "", "-2.50", "USD"]]
    assert rows(team.annotator) == [own]


def test_earnings_hold_only_a_persons_own_time_and_pay(payroll, team):
    payroll.rate("1.50")
    payroll.rate("9", username="colleague")
    for person in (team.annotator, team.colleague):
        payroll.work(120, person)
    payroll.post("statements")
    payroll.wait(24 * 3600)
    for person in (team.annotator, team.colleague, team.annotator):
        payroll.work(30, person)
    earnings = team.annotator.call("get", "projects/streams/earnings/")
    assert (earnings["stated"], earnings["open"]["totals"]) == (money("1.50"), money("3.00"))
    assert [(day["labels"], day["active_ms"]) for day in earnings["days"][:3]] == [
        (2, 60_000),
        (1, 120_000),
        (0, 0),
    ]
    assert [each["rate"] for each in earnings["rates"]] == money("1.50")
    assert "colleague" not in str(earnings)


def test_pay_outlives_the_recording_and_the_membership(payroll, team):
    payroll.rate("1")
    assignment = payroll.work()
    team.lead.call(
        "post", f"recordings/{assignment['recording']['id']}/erase/", {"reason": "Consent was withdrawn"}
    )
    run_jobs()
    assert not team.project.recordings.exists()
    team.lead.call("delete", f"members/{team.annotator.user.memberships.get().pk}/")
    team.lead.call("delete", f"queues/{payroll.queue.pk}/", status=409)
    assert totals_by_person(payroll.post("statements")) == {"annotator": money("1.00")}


@pytest.mark.parametrize(
    "wrong",
    [
        *({"amount": amount} for amount in ("-1", "NaN", "Infinity", "1e30", "0.00001", "1,5")),
        *({"currency": "dollars"}, {"unit": "day"}, {"username": "outsider"}, {"queue": 999}),
    ],
)
def test_a_rate_that_makes_no_sense_is_refused(payroll, wrong):
    payroll.post("rates", 400, **{"amount": "1", "currency": "USD", "unit": "label"} | wrong)
