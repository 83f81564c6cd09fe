"""A lead's morning in Chromium: from a flag to its evidence, and from a rate to a statement."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.annotation.dashboard.work import flag_the_colleague, honest, label, twelve_talks


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ]


def test_a_flag_opens_its_evidence(team, browse_as):
    flag_the_colleague(team, "reused")
    page = browse_as(team.lead.user)
    page.goto("/projects/streams/")
    page.get_by_role("link", name="Dashboard").first.click()
    expect(page.locator("[data-figure=agreement]")).to_have_text("1.00")
    assert serious_faults(page) == []
    page.get_by_role("link", name="Reuses abstracts").click()
    expect(page.locator(".exhibit")).to_have_count(11)
    expect(page.locator(".exhibit").first).to_contain_text("For talk-0, clip 0")
    assert serious_faults(page) == []


def test_a_lead_sets_a_rate_and_a_budget_and_closes_a_period(team, browse_as):
    queue, keys = twelve_talks(team)
    for key in keys[:3]:
        label(team.annotator, queue, key, 0, honest(key))
    page = browse_as(team.lead.user)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/projects/streams/pay/")
    rates = page.get_by_role("region", name="Rates")
    rates.get_by_label("Rate", exact=True).fill("0.335")
    rates.get_by_label("Also pay it for earlier work").check()
    rates.get_by_role("button", name="Set the rate").click()
    expect(page.locator("[data-figure=open]")).to_have_text("1.01 USD")

    cost = page.get_by_role("region", name=f"Cost of {queue.name}")
    cost.get_by_text("Set a budget").click()
    cost.get_by_label("Budget", exact=True).fill("1")
    cost.get_by_label("Pause the queue").check()
    cost.get_by_role("button", name="Save").click()
    expect(cost).to_contain_text("Paused")
    expect(cost).to_contain_text("8.04 USD")

    page.get_by_role("button", name="Close the period").click()
    expect(page.locator("[data-figure=total]")).to_have_text("1.01 USD")
    own = browse_as(team.annotator.user)
    own.goto("/projects/streams/")
    own.get_by_role("link", name="Your earnings").click()
    expect(own.locator("[data-figure=stated]")).to_have_text("1.01 USD")
