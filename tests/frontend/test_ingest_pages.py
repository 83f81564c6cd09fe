"""Dropping a folder, previewing it, and playing linked media. YouTube is a local mock."""

import re

from playwright.sync_api import expect

from corpus.models import Recording
from tests.annotation.ingest.folders import srt, stored, vtt, write
from tests.cast import recording, run_jobs, silence

MOCK_API = """
window.calls = [];
window.YT = { Player: class {
  constructor(frame, { events }) {
    Object.assign(this, { events, seconds: 0 });
    window.embed = this;
    setTimeout(() => events.onReady({ target: this }));
  }
  getDuration() { return 300; }
  getCurrentTime() { return this.seconds; }
  seekTo(seconds) { this.seconds = seconds; calls.push(`seek ${seconds}`); }
  playVideo() { calls.push("play"); this.events.onStateChange({ data: 1 }); }
  pauseVideo() { calls.push("pause"); this.events.onStateChange({ data: 2 }); }
  setPlaybackRate(rate) { this.rate = rate; }
  destroy() {}
} };
onYouTubeIframeAPIReady();
"""
FOLDER = {
    "talk.vtt": vtt("<v Ana>Today we paint clouds. Grab a soft brush."),
    "talk.srt": srt("Today we paint clouds."),
    "talk.wav": silence(2),
    "interviews/odd.csv": "Cuando,Quién,Dijo\n0,Ana,We start with the sky.\n5,Ben,Why the sky?\n",
    "cover.png": b"\x89PNG",
    "bad.vtt": "WEBVTT\n\n00:61:00.000 --> 00:62:00.000\nHi.\n",
}


def after_the_worker(page, shows):
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    run_jobs()
    expect(page.get_by_text(shows).first).to_be_visible()


def test_a_dropped_folder_is_previewed_mapped_and_ingested(team, browse_as, tmp_path):
    page = browse_as(team.lead.user)
    page.goto("/projects/streams/recordings/")
    dragged = {"items": [], "files": [str(write(tmp_path / "talks", FOLDER))], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 400, "data": dragged})
    after_the_worker(page, "2 files ready, 1 with a problem, 3 skipped")
    page.get_by_role("link", name="odd.csv").click()
    page.locator('[name="columns.text"]').select_option("Dijo")
    after_the_worker(page, "3 files ready")
    expect(page.get_by_role("listitem").last).to_contain_text("Why the sky?")
    assert stored() == {}
    page.get_by_role("button", name="Ingest").click()
    page.wait_for_url("**/jobs/*/")
    after_the_worker(page, "2 recordings")
    assert stored("source_file") == {"talk": ("talks/talk.vtt",), "odd": ("talks/interviews/odd.csv",)}


def test_a_chosen_folder_keeps_its_paths(team, browse_as, tmp_path):
    page = browse_as(team.lead.user)
    page.goto("/projects/streams/recordings/")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(write(tmp_path / "talks", {"a/transcript.vtt": vtt("Hi.")}))
    after_the_worker(page, "Its id is “a-transcript”")


def open_linked(team, browse_as, link, answers):
    """Every outside request is answered here or dropped. Gives the page and the addresses asked for."""
    team.ingest(recording("talk", media=link))
    page, asked = browse_as(team.lead.user), []

    def answer(route):
        asked.append(address := route.request.url.partition("?")[0])
        route.fulfill(**answers[address]) if address in answers else route.abort()

    page.context.route(lambda address: not address.startswith("http://localhost:"), answer)
    page.goto(f"/projects/streams/recordings/{Recording.objects.get().pk}/")
    return page, asked


def test_linked_sound_plays_and_no_outside_script_loads(team, browse_as):
    link = "https://media.example/talk.wav"
    page, asked = open_linked(
        team, browse_as, link, {link: {"body": silence(2), "content_type": "audio/wav"}}
    )
    expect(page.locator(".player")).to_have_attribute("data-state", "ready")
    assert set(asked) == {link}


def test_youtube_plays_behind_the_same_player(team, browse_as):
    answers = {
        "https://www.youtube.com/iframe_api": {"body": MOCK_API, "content_type": "text/javascript"},
        "https://www.youtube-nocookie.com/embed/aqz-KE-bpKQ": {
            "body": "A video",
            "content_type": "text/html",
        },
    }
    page, asked = open_linked(team, browse_as, "https://youtu.be/aqz-KE-bpKQ", answers)
    expect(page.locator(".player")).to_have_attribute("data-state", "ready")
    expect(page.frame_locator(".player iframe").get_by_text("A video")).to_be_visible()
    page.locator('[data-index="2"] .utterance-time').click()
    page.get_by_label("Speed").select_option("1.5")
    page.evaluate("embed.seconds = 95")
    expect(page.locator(".player-clock")).to_contain_text("1:35")
    page.get_by_role("button", name="Pause").click()
    assert page.evaluate("[calls, embed.rate]") == [["seek 60", "play", "pause"], 1.5]
    assert set(asked) == set(answers)


def test_youtube_out_of_reach_is_said_like_any_broken_media(team, browse_as):
    page, _ = open_linked(team, browse_as, "https://youtu.be/aqz-KE-bpKQ", {})
    expect(page.get_by_text("The media cannot be played.")).to_be_visible()


def test_ingesting_before_the_preview_is_ready_leads_to_the_job(team, browse_as, tmp_path):
    def reply_after_the_page_has_found_itself_gone(route):
        response = route.fetch()
        page.evaluate("import('/static/js/pages/regions.js').then((regions) => regions.refresh())")
        page.wait_for_timeout(200)
        route.fulfill(response=response)

    (tmp_path / "talk.vtt").write_text(FOLDER["talk.vtt"])
    page = browse_as(team.lead.user)
    page.goto("/projects/streams/recordings/")
    page.route("**/uploads/*/ingest/", reply_after_the_page_has_found_itself_gone)
    page.locator("input[type=file]").set_input_files(tmp_path / "talk.vtt")
    page.wait_for_url("**/uploads/*/")
    page.get_by_role("button", name="Ingest", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ingest talk.vtt")


def test_an_upload_that_was_left_is_found_again_and_a_click_before_the_scripts_load_counts(
    team, browse_as, tmp_path
):
    page = browse_as(team.lead.user)
    page.goto("/projects/streams/recordings/")
    (tmp_path / "talk.vtt").write_text(FOLDER["talk.vtt"])
    page.locator("input[type=file]").set_input_files(tmp_path / "talk.vtt")
    after_the_worker(page, "1 file ready")
    page.goto("/projects/streams/recordings/")

    held = []
    page.route("**/pages/forms.js", lambda route: held.append(route))
    page.get_by_role("link", name="Preview talk.vtt").click()
    page.get_by_role("button", name="Ingest").click()
    assert not team.project.jobs.filter(name="ingest")
    held[0].continue_()
    page.unroute("**/pages/forms.js")
    after_the_worker(page, "Stored")
    assert "An upload waits" not in team.lead.open("/projects/streams/recordings/").text


def test_a_fault_names_neither_its_file_again_nor_an_option_of_the_command(team, browse_as, tmp_path):
    page = browse_as(team.lead.user)
    page.goto("/projects/streams/recordings/")
    (tmp_path / "odd.csv").write_text(FOLDER["interviews/odd.csv"])
    page.locator("input[type=file]").set_input_files(tmp_path / "odd.csv")
    after_the_worker(page, "1 with a problem")
    expect(page.locator(".preview-file .notice.danger")).to_have_text(re.compile(r"^No column is [^-]*\.$"))
