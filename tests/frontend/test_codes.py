"""A researcher explores a run's codes and sweeps its sizes, in a browser."""

import pytest
from playwright.sync_api import expect

from models_bench.models import Run
from tests.cast import run_jobs
from tests.models_bench.test_codes import quick, run, tiny  # noqa: F401


@pytest.mark.django_db(transaction=True)
def test_from_a_runs_codes_to_training_the_best_of_a_sweep(browse_as, team, run):  # noqa: F811
    page = browse_as(team.researcher.user)
    page.goto(f"/projects/streams/runs/{run}/")
    page.get_by_role("link", name="Codes").click()
    page.get_by_label("Clip", exact=True).select_option(label="Talk c · clip 0")
    expect(page.get_by_role("table")).to_contain_text("Line 9 of c")
    expect(page.get_by_role("img", name="Represents C1")).to_have_count(5)

    page.get_by_role("link", name="Sweeps").click()
    page.get_by_role("group", name="Codes, K").get_by_label("8", exact=True).check()
    page.get_by_role("button", name="Start sweep").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("img", name="F1 on validation")).to_be_visible()
    page.get_by_role("button", name="Train with K 8, D 8 and P 6").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"vqvae run {run + 1}")
    assert Run.objects.first().settings == Run.objects.last().settings | {"codes": 8, "prominent": 6}
