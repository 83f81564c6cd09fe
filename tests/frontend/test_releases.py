"""The releases page, in a browser."""

from playwright.sync_api import expect

from tests.cast import recording, run_jobs, summary


def test_a_lead_releases_verifies_compares_and_exports(transactional_db, team, browse_as):
    team.ingest(*(recording(key, clips=3, annotations=[summary("zoe", [1, 11])]) for key in "abcd"))
    team.release(note="First", filters={"min_clips": 3})
    team.ingest(recording("e"), recording("a", clips=3, title="New", annotations=[summary("zoe", [2, 11])]))
    page = browse_as(team.lead.user)
    page.goto("/projects/streams/releases/")
    newest = page.locator("#releases > section").first

    page.get_by_label("Replace speakers' names").first.check()
    page.get_by_role("button", name="Make a release").click()
    expect(newest).to_contain_text("Speakers replaced")
    run_jobs()
    expect(newest.get_by_role("row", name="Chit-chat")).to_contain_text("4 clips")

    newest.get_by_role("button", name="Verify").click()
    expect(newest).to_contain_text("Waiting for a worker")
    run_jobs()
    expect(newest).to_contain_text("files match the manifest")

    for button, name in [
        ("Download the CSV", "streams-summaries.csv"),
        ("Download the bundle", "streams.jsonl"),
    ]:
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        assert download.value.suggested_filename == name
        assert b"painting clouds" in download.value.path().read_bytes()

    newest.get_by_role("link", name="Compare").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("row", name="e Added")).to_be_visible()
