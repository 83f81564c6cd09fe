"""A paid team's day in Chromium: joining, qualifying, review, adjudication and pay."""

import re
from decimal import Decimal

from playwright.sync_api import expect

from annotation.labels import ranked_labels
from annotation.models import Label, Task
from tests.annotation.quality.steps import FIRST_CLIP, change, cuts, label_next
from tests.cast import ABSTRACT, recording, summary

HOME = "/projects/streams/"


def row(page, index):
    return page.locator(f'[role=option][data-index="{index}"]')


def press(page, name):
    page.get_by_role("button", name=name).click()


def label_clip(page, title, *extract):
    expect(page.locator("[data-ready=true] [data-part=title]")).to_have_text(title)
    for index in extract:
        row(page, index).locator(".utterance-text").click()
    page.get_by_label("Abstract").fill(ABSTRACT)
    press(page, "Submit")


def test_from_an_invitation_through_qualification_and_rework_to_a_statement(team, browse_as):
    team.ingest(recording("work", title="Work"))
    queue = team.queue(filters={"keywords": ["work"]})
    team.ingest(
        *(
            recording(key, title=key, annotations=[summary(key, [1, 2], **FIRST_CLIP)])
            for key in ("Try", "Exam")
        )
    )
    team.lead.call("post", "projects/streams/rates/", {"amount": "0.35", "currency": "USD", "unit": "label"})
    lead = browse_as(team.lead.user)
    lead.on("dialog", lambda dialog: dialog.accept())
    lead.goto(f"{HOME}queues/{queue.pk}/checks/")
    for count, (key, purpose) in enumerate([("Try", "practice"), ("Exam", "qualification")], 1):
        lead.get_by_label("Accepted label").select_option(label=f"{key}, clip 0 · {key}")
        lead.get_by_label("Use it for").select_option(purpose)
        lead.get_by_label("Why this is the answer").fill("Both name the subject.")
        press(lead, "Add")
        expect(lead.get_by_role("button", name="Retire")).to_have_count(count)
    lead.get_by_label("Pass score").fill("80")
    lead.get_by_label("Review each person's first").fill("1")
    press(lead, "Save")
    expect(lead.get_by_text("Saved.")).to_be_visible()
    lead.goto(f"{HOME}people/")
    lead.get_by_label("Who to invite").fill("Newcomer")
    press(lead, "Invite")

    page = browse_as()
    page.goto(re.sub(r"^https?://[^/]+", "", lead.locator("input.secret").input_value()))
    page.locator("[name=username]").fill("newcomer")
    page.locator("[name=password]").fill("a long and unusual phrase")
    press(page, "Join")
    page.get_by_role("link", name="Start labelling").click()
    expect(page.get_by_role("dialog", name="Guidelines")).to_contain_text("Pick the extract")
    page.keyboard.press("Escape")
    label_clip(page, "Try", 1)
    # One of the answer's two utterances, and nothing else: F1 is 2/3.
    expect(page.locator("[data-figure=score]")).to_have_text("67%")
    expect(page.get_by_text("Both name the subject.")).to_be_visible()
    page.get_by_role("link", name="Next task").click()
    expect(page.locator("[data-part=stage]")).to_have_text("Qualification")
    label_clip(page, "Exam", 1, 2)
    label_clip(page, "Work", 0)
    expect(page.get_by_role("heading", name="All done for now")).to_be_visible()

    reviewer = browse_as(team.reviewer.user)
    reviewer.goto(f"{HOME}review/")
    press(reviewer, "Start reviewing")
    expect(row(reviewer, 0)).to_have_attribute("aria-selected", "true")
    for key in "jjjm":
        reviewer.keyboard.press(key)
    reviewer.keyboard.type("Pick <b>this</b> one.")
    reviewer.keyboard.press("Control+Enter")
    press(reviewer, "Send back")
    reviewer.get_by_role("button", name="Send", exact=True).click()
    expect(reviewer.get_by_role("heading", name="No label waits for review")).to_be_visible()

    page.get_by_role("link", name="Inbox").click()
    expect(page.locator("article h2")).to_have_text(
        ["Sent back: Work, clip 0", f"You are admitted to {queue.name}"]
    )
    page.get_by_role("link", name="Open the task").click()
    expect(row(page, 3).locator(".utterance-comment")).to_have_text("Pick <b>this</b> one.")
    label_clip(page, "Work", 0, 3)
    expect(page.get_by_role("heading", name="All done for now")).to_be_visible()
    reviewer.reload()
    press(reviewer, "Start reviewing")
    press(reviewer, "Accept")
    expect(reviewer.get_by_role("heading", name="No label waits for review")).to_be_visible()
    theirs = ranked_labels(team.project).filter(annotator="newcomer")
    assert [label.content["extract"] for label in theirs] == [[3]]

    lead.goto(f"{HOME}pay/")
    press(lead, "Close the period")
    # Practice, qualification and one clip, which is paid once although it was submitted twice.
    expect(lead.locator("[data-figure=total]")).to_contain_text(str(3 * Decimal("0.35")))


def test_a_change_of_guidelines_is_shown_once_before_the_next_task(team, browse_as):
    team.ingest(recording("talk", clips=2, title="Talk"))
    queue = team.queue(guidelines="- Pick few.\n- Be brief.")
    page = browse_as(team.annotator.user)
    with page.expect_response(lambda reply: '"after"' in (reply.request.post_data or "")):
        page.goto(f"/queues/{queue.pk}/work/")
    change(team, queue, guidelines="- Pick few.\n- Name the tool.")
    label_clip(page, "Talk", 1)
    expect(page.locator(".change")).to_have_text(
        ["Gone Be brief.", "New Name the tool."], use_inner_text=True
    )
    with page.expect_response("**/guidelines/read/"):
        press(page, "I have read the changes")
    page.reload()
    label_clip(page, "Talk", 11)
    expect(page.get_by_role("heading", name="All done for now")).to_be_visible()
    assert list(Label.objects.order_by("id").values_list("guideline_version", flat=True)) == [1, 2]


def test_a_question_is_answered_and_a_report_holds_the_task_until_the_lead_decides(team, browse_as):
    team.ingest(recording("talk", title="Talk"))
    queue = team.queue()
    page = browse_as(team.annotator.user)
    page.goto(f"/queues/{queue.pk}/work/")
    expect(page.locator("[data-ready=true]")).to_be_visible()
    page.keyboard.type("jqIs this a joke?")
    page.get_by_label("It is about this utterance").check()
    press(page, "Send")
    expect(page.get_by_text("The answer will be in your inbox.")).to_be_visible()
    press(page, "Ask or report")
    page.get_by_label("Report broken media").check()
    press(page, "Send")
    expect(page.get_by_role("heading", name="All done for now")).to_be_visible()
    assert team.colleague.claim(queue) is None

    lead = browse_as(team.lead.user)
    lead.goto(HOME)
    lead.get_by_role("link", name="2 questions or reports").click()
    expect(lead.get_by_role("link", name="Talk, clip 0").first).to_have_attribute(
        "href", re.compile("#utterance-1$")
    )
    lead.get_by_label("Your answer").fill("Yes.")
    press(lead, "Answer")
    expect(lead.locator(".reply")).to_have_count(1)
    press(lead, "Decide")
    expect(lead.get_by_text("put the task back")).to_be_visible()
    assert not Task.objects.get().set_aside
    with page.expect_response("**/inbox/read/"):
        page.get_by_role("link", name="Inbox").click()
    expect(page.locator("[data-unread]")).to_have_count(2)
    page.reload()
    expect(page.locator("[data-unread]")).to_have_count(0)


def test_paragraphs_are_edited_in_review_and_adjudicated_side_by_side(team, browse_as):
    team.ingest(recording("talk", title="Talk"))
    queue = team.queue(kind="paragraphs", overlap=2, review_first=1)
    first = label_next(team.annotator, queue, cuts((0, "line 1"), (5, "line 7")))["label_id"]
    label_next(team.colleague, queue, cuts((0, "line 2")))
    page = browse_as(team.reviewer.user)
    page.goto(f"{HOME}labels/{first}/")
    expect(page.locator(".segments-phrase")).to_have_text(["line 1"])
    page.keyboard.type("aline 3\n")
    press(page, "Accept with edits")
    expect(page.get_by_role("heading", level=1)).to_contain_text("colleague")
    press(page, "Accept")

    page.get_by_role("link", name="Adjudication").click()
    page.get_by_role("link", name="Talk").click()
    expect(page.locator(".beside-mark")).to_have_text(["line 1 · line 3", "line 2", "line 7"])
    page.get_by_role("link", name="Start from this").last.click()
    expect(page.locator(".segments-phrase")).to_have_text(["line 2"])
    page.keyboard.type("aline 4\n")
    press(page, "Save as the reference")
    expect(page.locator("thead .person")).to_have_text(["Reference", "annotator", "colleague"])
    phrases = [label.content["segments"][0]["keyphrases"] for label in ranked_labels(team.project)]
    assert phrases == [["line 2", "line 4"], ["line 1", "line 3"], ["line 2"]]


def test_an_invitation_is_copied_or_the_page_says_that_it_was_not(team, browse_as):
    page = browse_as(team.lead.user, permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{HOME}people/")
    page.get_by_label("Who to invite").fill("newcomer")
    press(page, "Invite")
    dialog = page.get_by_role("dialog")
    press(dialog, "Copy")
    expect(dialog).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == dialog.get_by_role("textbox").input_value()
    page.context.clear_permissions()
    page.context.grant_permissions([])
    press(dialog, "Copied")
    expect(dialog).to_contain_text("Could not copy")
