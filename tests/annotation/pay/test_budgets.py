import pytest


def amounts(cost):
    return [[each["amount"] for each in cost[name]] for name in ("spent", "forecast")]


@pytest.mark.parametrize(("amount", "unit"), [("0.50", "label"), ("6", "media_hour"), ("30", "active_hour")])
def test_the_forecast_is_for_all_twelve_labels(payroll, amount, unit):
    payroll.rate(amount, unit)
    payroll.work(50)
    payroll.work(70)
    cost = payroll.budget("5")
    assert amounts(cost) == [["1.00"], ["6.00"]]
    assert (cost["spent_share"], cost["forecast_share"]) == (0.2, 1.2)


def test_the_forecast_prices_only_what_is_left_at_a_new_rate(payroll):
    payroll.rate("1")
    payroll.work()
    payroll.rate("2")
    assert amounts(payroll.cost()) == [["1.00"], ["23.00"]]


def test_there_is_no_forecast_without_a_rate_or_a_speed(payroll):
    assert payroll.cost()["forecast"] is None
    payroll.rate("20", "active_hour")
    assert payroll.cost()["forecast"] is None


def test_a_spent_budget_pauses_its_queue_once_and_work_in_hand_is_paid(payroll, team):
    payroll.rate("0.10")
    payroll.work()
    payroll.budget("0.30", pauses=True)
    in_hand = payroll.claim(team.colleague)
    payroll.work()
    assert not payroll.cost()["paused"]
    payroll.work()
    assert team.annotator.call("post", f"queues/{payroll.queue.pk}/claim/", status=409)["code"] == "paused"
    payroll.submit(in_hand, 0, team.colleague)

    team.lead.call("patch", f"queues/{payroll.queue.pk}/", {"paused": False})
    payroll.work()
    cost = payroll.cost()
    assert (cost["paused"], amounts(cost)[0]) == (False, ["0.50"])


def test_a_budget_pauses_only_if_asked_to(payroll):
    payroll.rate("1")
    payroll.budget("1")
    payroll.work()
    assert not payroll.cost()["paused"]
    assert payroll.budget("1", pauses=True)["paused"]
