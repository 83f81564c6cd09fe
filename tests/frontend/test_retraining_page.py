from playwright.sync_api import expect

from tests.models_bench.test_retraining import RULES, settle, talk, tiny  # noqa: F401


def test_a_researcher_sets_a_rule_and_watches_a_run_take_over(transactional_db, team, browse_as, tiny):  # noqa: F811
    team.ingest(talk("a"), talk("b"), talk("c", clips=1), talk("d", clips=2), talk("held-out", "validation"))
    page = browse_as(team.researcher.user, 1366, 768)
    page.goto("/projects/streams/models/")
    page.get_by_role("link", name="Retraining").click()
    page.get_by_label("After this many new labels").fill("1000")
    page.get_by_text("Preset, seed and settings").click()
    page.locator("[name=settings]").fill("\n".join(f"{name}={it}" for name, it in tiny["settings"].items()))
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_text("Under way")).to_be_visible()
    page.goto("about:blank")
    settle()
    page.goto("/projects/streams/retraining/")
    [rule] = team.researcher.call("get", RULES)["results"]
    expect(page.locator("[data-figure=current]")).to_have_text(f"Run {rule['current_run']}")
    expect(page.get_by_role("img", name="F1@5 by labelled clips")).to_be_visible()
    expect(page.get_by_label("After this many new labels")).to_have_value("1000")
