"""Work survives reloads, lost connections, other tabs and other devices."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from annotation import assignments
from annotation.models import Assignment, Label


def drop(route):
    route.abort()


def lose_the_reply(route):
    route.fetch()
    route.abort()


def finish(bench):
    bench.pick(1)
    bench.write(bench.ABSTRACT)
    bench.submit()
    return {"extract": [1], "abstract": bench.ABSTRACT}


def test_a_draft_reaches_the_server_and_another_device(bench):
    bench.start()
    bench.pick(2)
    bench.write("Half a thought")
    bench.expect_kept("Saved")
    assert bench.assignment().draft == {"extract": [2], "abstract": "Half a thought"}
    bench.expect_work([2], "Half a thought", bench.open(bench.browse_as(bench.user)))


def test_work_that_never_reached_the_server_survives_a_reload(bench):
    page = bench.start()
    page.context.route("**/draft/", drop)
    bench.pick(2)
    bench.write("Typed in a tunnel")
    bench.expect_kept("Saved in this browser")
    expect(page.get_by_text("There is no connection. Your work is kept in this browser.")).to_be_visible()
    page.reload()
    bench.expect_work([2], "Typed in a tunnel")

    page.context.unroute("**/draft/")
    bench.expect_kept("Saved")
    assert bench.assignment().draft == {"extract": [2], "abstract": "Typed in a tunnel"}
    assert page.evaluate("Object.keys(localStorage)") == []


def test_a_save_whose_reply_was_lost_is_no_conflict(bench):
    page = bench.start()
    page.route("**/draft/", lose_the_reply)
    bench.write("First")
    expect(page.get_by_text("There is no connection.")).to_be_visible()
    bench.write("First and second")
    page.unroute_all(behavior="wait")
    bench.expect_kept("Saved")
    assert bench.assignment().draft == {"abstract": "First and second"}


def test_a_submit_made_offline_goes_through_when_the_connection_returns(bench):
    page = bench.start()
    page.context.set_offline(True)
    label = finish(bench)
    expect(page.get_by_text("Your label will be submitted")).to_be_visible()
    assert bench.labels() == []
    page.context.set_offline(False)
    bench.expect_clip(1)
    assert bench.labels() == [label]


@pytest.mark.parametrize("fault", [drop, lose_the_reply])
def test_a_waiting_submit_survives_a_reload_and_is_stored_once(bench, fault):
    page = bench.start()
    page.route("**/submit/", fault, times=1)
    # The page's clock stands still, so that it does not try again before the reload.
    page.evaluate("() => { window.setTimeout = () => 0; }")
    label = finish(bench)
    expect(page.get_by_text("Your label will be submitted")).to_be_visible()
    page.reload()
    bench.expect_clip(1)
    assert (bench.labels(), bench.assignment().draft) == ([label], None)


def test_a_waiting_submit_can_be_called_off(bench):
    page = bench.start()
    page.context.set_offline(True)
    finish(bench)
    page.get_by_role("button", name="Keep editing").click()
    bench.pick(2)
    page.context.set_offline(False)
    bench.expect_kept("Saved")
    assert (bench.labels(), bench.assignment().draft["extract"]) == ([], [1, 2])


def test_being_signed_out_loses_nothing(bench):
    page = bench.start()
    page.context.clear_cookies(name="sessionid")
    label = finish(bench)
    expect(page.get_by_text("You are signed out.")).to_be_visible()
    bench.sign_in_again()
    bench.expect_clip(1)
    assert bench.labels() == [label]


def test_two_tabs_share_one_draft_and_move_on_together(bench):
    page = bench.start()
    second = bench.open(page.context.new_page())
    bench.pick(3)
    bench.expect_work([3], "", second)
    bench.write(bench.ABSTRACT, second)
    bench.expect_work([3], bench.ABSTRACT)
    bench.expect_kept("Saved")
    bench.submit()
    bench.expect_clip(1, second)
    assert bench.labels() == [{"extract": [3], "abstract": bench.ABSTRACT}]


@pytest.mark.parametrize(
    ("choice", "chosen", "other"),
    [("Keep this draft", "Laptop", "Desktop"), ("Use the other draft", "Desktop", "Laptop")],
)
def test_a_draft_from_another_device_is_never_overwritten_unasked(bench, choice, chosen, other):
    page = bench.start()
    desktop = bench.open(bench.browse_as(bench.user))
    bench.write("Desktop", desktop)
    bench.expect_kept("Saved", desktop)
    bench.write("Laptop")
    expect(page.get_by_role("dialog").locator("section p")).to_contain_text(["Laptop", "Desktop"])
    page.reload()
    expect(page.get_by_role("dialog").locator("section p")).to_contain_text(["Laptop", "Desktop"])
    assert bench.assignment().draft == {"abstract": "Desktop"}

    page.get_by_role("button", name=choice).click()
    bench.expect_kept("Saved")
    bench.expect_work([], chosen)
    assert bench.assignment().draft == {"abstract": chosen}
    page.get_by_role("button", name="Undo").click()
    bench.expect_work([], other)


def test_a_submit_never_overwrites_another_devices_label_unasked(bench):
    page = bench.start()
    label = {"extract": [1], "abstract": bench.ABSTRACT}
    bench.pick(1)
    bench.write(bench.ABSTRACT)
    bench.expect_kept("Saved")
    assignments.submit(bench.user, bench.assignment().pk, {"chitchat": True})
    bench.submit()
    page.get_by_role("button", name="Keep this draft").click()
    expect(page.get_by_text("Correcting your label")).to_be_visible()
    bench.expect_kept("Saved")
    assert (bench.labels(), bench.assignment().draft) == ([{"chitchat": True}], label)
    bench.submit()
    bench.expect_clip(1)
    assert bench.labels() == [{"chitchat": True}, label]


def test_a_submit_after_a_save_whose_reply_was_lost_is_no_conflict(bench):
    page = bench.start()
    page.route("**/draft/", lose_the_reply)
    bench.write("First")
    expect(page.get_by_text("There is no connection.")).to_be_visible()
    label = finish(bench)
    bench.expect_clip(1)
    assert bench.labels() == [label]


def test_a_task_lost_during_a_break_keeps_its_draft_and_offers_the_next(bench):
    page = bench.start()
    page.wait_for_load_state("networkidle")
    Assignment.objects.update(lease_until=timezone.now() - timedelta(minutes=1))
    assert assignments.claim(bench.colleague(), bench.queue.pk).task_id == bench.assignment().task_id
    label = finish(bench)
    expect(page.get_by_text("no longer free")).to_be_visible()
    bench.expect_kept("Saved")
    page.get_by_role("button", name="Go to the next task").click()
    bench.expect_clip(1)
    assert (bench.labels(), bench.assignment().draft) == ([], label)


def start_with_a_fake_clock(bench):
    page = bench.start()
    page.clock.install()
    # The server counts no more time than has passed since the claim.
    Assignment.objects.update(claimed_at=timezone.now() - timedelta(hours=1))
    return page


def test_active_time_leaves_out_idling_and_is_counted_once_across_a_reload(bench):
    page = start_with_a_fake_clock(bench)
    bench.open(page)
    page.keyboard.press("c")
    page.clock.fast_forward("20:00")
    page.keyboard.press("j")
    bench.expect_kept("Saved")
    bench.open(page)
    bench.submit()
    bench.expect_clip(1)
    # One minute passes before the page takes someone for idle.
    assert 60_000 <= Label.objects.get().active_ms < 120_000


def test_the_lease_is_renewed_only_while_the_person_works(bench):
    page = start_with_a_fake_clock(bench)
    bench.open(page).wait_for_load_state("networkidle")
    lease_until, requests = bench.assignment().lease_until, []
    page.on("request", lambda request: requests.append(request.url.split("/")[-2]))
    page.clock.fast_forward("05:00")
    page.keyboard.press("j")
    with page.expect_response("**/renew/"):
        page.clock.fast_forward("00:31")
    assert requests.count("renew") == 1
    assert bench.assignment().lease_until > lease_until
    assert bench.assignment().active_ms >= 60_000
