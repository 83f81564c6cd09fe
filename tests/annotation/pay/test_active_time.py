"""Time is counted once, whatever a client sends."""

from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.cast import ABSTRACT


def test_a_total_that_is_sent_twice_or_late_counts_once(payroll):
    assignment = payroll.claim()
    payroll.wait(100)
    for total in (40, 40, 25):
        payroll.report(assignment, total)
    for _ in range(2):
        payroll.submit(assignment, 50)
    assert payroll.seconds() == 50


def test_two_tasks_that_are_open_at_once_share_the_time(payroll):
    first = payroll.claim()
    second = payroll.claim(after=first["id"])
    payroll.wait(100)
    payroll.report(first, 70)
    payroll.report(second, 70)
    assert payroll.seconds() == 100


def test_a_task_that_was_fetched_ahead_loses_no_time(payroll):
    first = payroll.claim()
    second = payroll.claim(after=first["id"])
    for assignment in (first, second):
        payroll.wait(100)
        payroll.submit(assignment, 100)
    assert payroll.seconds() == 200


def test_work_done_offline_on_both_tasks_counts_when_it_arrives(payroll):
    first = payroll.claim()
    second = payroll.claim(after=first["id"])
    payroll.wait(500)
    payroll.submit(first, 300)
    payroll.submit(second, 200)
    assert payroll.seconds() == 500


def test_time_that_was_reported_as_idle_cannot_be_claimed_later(payroll):
    assignment = payroll.claim()
    payroll.wait(3600)
    payroll.report(assignment, 10)
    payroll.report(assignment, 3600)
    assert payroll.seconds() == 10 + 60


def test_counting_goes_on_after_a_reload_when_part_of_a_report_was_refused(payroll, team):
    assignment = payroll.claim()
    payroll.wait(10)
    payroll.report(assignment, 500)
    reloaded = team.annotator.call("get", f"assignments/{assignment['id']}/")
    payroll.wait(30)
    payroll.report(assignment, reloaded["active_ms"] // 1000 + 30)
    assert payroll.seconds() == 40


def test_a_correction_adds_its_time_and_no_label(payroll):
    assignment = payroll.work(60)
    payroll.wait(20)
    payroll.submit(assignment, 80, abstract=f"{ABSTRACT} Then they rest.")
    [line] = payroll.open_period()["people"][0]["lines"]
    assert (line["labels"], line["media_ms"], line["active_ms"]) == (1, 300_000, 80_000)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 1), st.integers(0, 900)), max_size=10))
def test_no_reports_add_up_to_more_than_the_time_that_passed(payroll, reports):
    with transaction.atomic():
        start, held = payroll.now, [payroll.claim()]
        for seconds, which, total in reports:
            payroll.wait(seconds)
            if which == len(held):
                held.append(payroll.claim(after=held[0]["id"]))
            payroll.report(held[which], total)
        assert payroll.seconds() <= (payroll.now - start).total_seconds()
        transaction.set_rollback(True)
