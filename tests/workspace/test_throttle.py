"""Guessing passwords."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client, RequestFactory
from django.utils import timezone

from tests.accounts import PASSWORD, join, set_password, sign_in
from workspace.models import Attempts
from workspace.throttle import source_of


def statuses(names, password="wrong", source="192.0.2.1"):
    return [sign_in(Client(), name, password, REMOTE_ADDR=source).status_code for name in names]


@pytest.mark.parametrize("name", ["ida", "nobody"])
def test_the_sixth_guess_waits_whether_or_not_there_is_an_account(team, name):
    join(team.lead, "ida")
    spellings = [name, name.upper(), f" {name}", name.replace("i", "İ"), name.replace("i", "ı")]
    assert statuses(spellings) == [400] * 5
    refusal = sign_in(Client(), name, REMOTE_ADDR="192.0.2.1")
    assert refusal.status_code == 429
    assert "Try again in 5 minutes" in refusal.text


def test_signing_in_costs_nothing_and_waiting_is_enough(team):
    join(team.lead, "ada")
    assert statuses(["ada"] * 6, PASSWORD) == [302] * 6
    statuses(["ada"] * 5)
    ends = set(Attempts.objects.values_list("forgotten_at"))
    assert statuses(["ada"] * 2, PASSWORD) == [429] * 2
    assert set(Attempts.objects.values_list("forgotten_at")) == ends
    Attempts.objects.update(forgotten_at=timezone.now())
    assert statuses(["ada"], PASSWORD) == [302]


def test_one_address_cannot_lock_anyone_out_and_many_cannot_lock_out_a_known_browser(team):
    known, someone_elses = join(team.lead, "ada"), join(team.lead, "eve")
    known.post("/sign-out/")
    statuses(["ada"] * 26)
    assert statuses(["ada"], PASSWORD, source="198.51.100.1") == [302]
    for number in range(2, 6):
        assert statuses(["ada"] * 5, source=f"192.0.2.{number}") == [400] * 5
    assert [sign_in(browser, "ada").status_code for browser in (Client(), someone_elses, known)] == [
        429,
        429,
        302,
    ]


def test_one_address_cannot_try_every_name(db):
    assert statuses(f"name{number}" for number in range(51)) == [400] * 50 + [429]


def test_guesses_made_at_once_are_all_counted(transactional_db):
    def guess(_):
        try:
            return statuses(["ada"])[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(guess, range(8))) == [400] * 5 + [429] * 3


def test_a_borrowed_browser_cannot_guess_the_current_password(team):
    browser = join(team.lead, "ada")
    assert [set_password(browser, PASSWORD, "wrong").status_code for _ in range(11)] == [400] * 10 + [429]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "source"),
    [
        (0, "203.0.113.9", "127.0.0.1"),
        (1, "made up, 203.0.113.9", "203.0.113.9"),
        (2, "made up, 203.0.113.9:4711, 10.0.0.2", "203.0.113.9"),
        (1, "", "127.0.0.1"),
        (1, "[2001:db8::1:2]:4711", "2001:db8::/64"),
        (1, "::ffff:203.0.113.9", "203.0.113.9"),
        (1, "nonsense", "unknown"),
    ],
)
def test_only_trusted_proxies_say_who_is_calling(settings, proxies, forwarded, source):
    settings.TRUSTED_PROXIES = proxies
    assert source_of(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})) == source
