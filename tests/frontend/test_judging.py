from playwright.sync_api import expect

from annotation.models import Label
from tests.annotation.judging.steps import summarize, talk
from tests.cast import run_jobs


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def work(browse_as, person, queue):
    page = browse_as(person.user, width=1366, height=768)
    page.goto(f"/queues/{queue.pk}/work/")
    expect(page.locator("[data-ready=true]")).to_be_visible()
    return page


def test_a_lead_opens_a_study_that_is_judged_by_keyboard_reviewed_and_charted(team, browse_as):
    team.ingest(talk("talk", clips=1))
    team.release()
    lead = browse_as(team.lead.user)
    lead.goto("/projects/streams/queues/new/?kind=best_worst")
    lead.get_by_label("annotator", exact=True).check()
    lead.get_by_role("button", name="Open the queue").click()
    expect(lead.get_by_role("heading", name="Writing the summaries")).to_be_visible()
    run_jobs()

    page = work(browse_as, team.annotator, team.project.queues.get())
    press(page, "1 2 3 3 Control+Enter")
    expect(
        page.get_by_role("alert").filter(has_text="Pick the best summary for informativeness.")
    ).to_be_visible()
    press(page, "4 1 2 [ 4")
    page.get_by_role("button", name="Worst for fluency: summary 3").click()
    press(page, "Control+Enter")
    expect(page.locator("[data-part=ending]")).to_be_visible()
    label = Label.objects.get()
    assert label.content == {
        "fluency": {"best": 0, "worst": 2},
        "informativeness": {"best": 3, "worst": 2},
        "overall": {"best": 0, "worst": 3},
    }

    lead.get_by_role("link", name="Results").click()
    expect(lead.get_by_role("heading", name="1 judgement of 1 clip")).to_be_visible()
    expect(lead.get_by_role("img", name="by system and criterion")).to_have_count(2)
    lead.goto(f"/projects/streams/labels/{label.pk}/")
    expect(
        lead.get_by_role("button", name="Best for informativeness: summary 4", pressed=True)
    ).to_be_visible()


def test_short_summaries_are_rated_by_keyboard_and_a_reload_keeps_the_place(team, browse_as):
    team.ingest(talk("talk"))
    summarize(team.project.recordings.get())
    page = work(browse_as, team.annotator, team.queue("ratings"))
    press(page, "y y n n")
    expect(page.get_by_text("Medium: Second.")).to_be_hidden()
    press(page, "d")
    expect(page.get_by_text("Medium: Second.")).to_be_visible()
    expect(page.get_by_role("option", selected=True)).to_contain_text("Line 1 of")
    press(page, "1 Control+Enter")
    expect(page.get_by_text("1 summary still to rate.")).to_be_visible()
    expect(page.locator("[data-part=saved]")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_role("heading", name="Short summary 3 of 3")).to_be_visible()
    press(page, "y y [ [ n y Control+Enter")
    expect(page.locator("[data-part=ending]")).to_be_visible()
    assert Label.objects.get().content["ratings"] == [
        {"item": 0, "grammar": False, "meaning": True},
        {"item": 1, "grammar": False, "meaning": False, "cleared_by": "medium"},
        {"item": 2, "grammar": True, "meaning": True},
    ]
