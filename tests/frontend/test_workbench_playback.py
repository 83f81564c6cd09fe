"""The player, and the transcript that follows it."""

import pytest
from playwright.sync_api import expect

LIT = "[role=option][aria-current]"


def audio(page, name):
    return page.locator("audio").evaluate("(audio, name) => audio[name]", name)


def play_from(bench, index):
    bench.row(index).locator(".utterance-time").click()


def test_the_lit_utterance_and_word_follow_real_playback(bench):
    words = [("This", 6, 6.2), ("is", 6.2, 6.4), ("line", 6.4, 7.8), ("3.", 7.8, 8)]
    bench.utterances[3]["words"] = [{"text": text, "start": start, "end": end} for text, start, end in words]
    page = bench.start()
    play_from(bench, 2)
    expect(page.locator(LIT)).to_have_attribute("data-index", "2")
    seen = page.evaluate(
        """() => new Promise((resolve) => {
            const look = () => {
                const word = document.querySelector(".word.spoken");
                if (word?.textContent !== "line") return requestAnimationFrame(look);
                const row = word.closest("[aria-current]");
                resolve([row.dataset.index, document.querySelector("audio").currentTime]);
            };
            look();
        })"""
    )
    assert seen[0] == "3"
    assert 6.4 <= seen[1] < 8
    bench.expect_work([], "")


def test_the_media_element_is_the_only_clock(bench):
    bench.utterances[6]["end"] = 16
    page = bench.start()
    page.locator("audio").evaluate("audio => { audio.currentTime = 15; }")
    expect(page.locator(f"{LIT} .utterance-text")).to_have_text(["This is line 6.", "This is line 7."])


def test_playback_is_held_to_the_clip(bench):
    page = bench.start()
    page.keyboard.press("c")
    bench.submit()
    bench.expect_clip(1)
    assert audio(page, "currentTime") == 20
    page.keyboard.press("ArrowLeft")
    assert audio(page, "currentTime") == 20

    play_from(bench, 19)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert (audio(page, "paused"), audio(page, "currentTime")) == (True, 40)
    page.keyboard.press("Space")
    expect(page.locator(LIT)).to_have_attribute("data-index", "10")


def test_the_timeline_shows_picks_and_seeks(bench):
    page = bench.start()
    bench.pick(5)
    timeline, mark = page.get_by_role("slider", name="Position"), page.locator(".player-marks span")
    assert mark.evaluate("mark => [mark.style.left, mark.style.right]") == ["50%", "40%"]
    timeline.click(position={"x": timeline.bounding_box()["width"] * 0.75, "y": 5})
    expect(page.locator(LIT)).to_have_attribute("data-index", "7")


def test_speed_is_remembered(bench):
    page = bench.start()
    for key in "+++-":
        page.keyboard.press(key)
    assert audio(page, "playbackRate") == 1.5
    bench.open(page)
    assert audio(page, "playbackRate") == 1.5
    expect(page.get_by_label("Speed")).to_have_value("1.5")


def test_following_rests_while_the_person_scrolls(bench):
    bench.utterances = [{"start": n / 4, "end": (n + 1) / 4, "text": f"Line {n}."} for n in range(80)]
    page = bench.start(height=600)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(bench.row(26)).to_be_in_viewport()

    page.mouse.move(900, 300)
    page.mouse.wheel(0, -5000)
    expect(bench.row(0)).to_be_in_viewport()
    later = int(audio(page, "currentTime") * 4) + 4
    bench.wait_until(lambda: int(page.locator(LIT).last.get_attribute("data-index")) >= later)
    expect(bench.row(0)).to_be_in_viewport()

    page.get_by_role("button", name="Follow the playback").click()
    expect(page.locator(LIT)).to_be_in_viewport()


def test_estimated_times_are_declared_and_never_lit(bench):
    bench.utterances[1] = {"text": "Nobody timed this."}
    page = bench.start()
    expect(page.get_by_text("Times marked ~ are estimates")).to_be_visible()
    expect(page.locator(LIT)).to_have_count(1)
    page.locator("audio").evaluate("audio => { audio.currentTime = 2.5; }")
    expect(page.locator(LIT)).to_have_count(0)


@pytest.mark.parametrize(
    ("media", "says"),
    [
        (None, "has no audio or video"),
        ("broken", "cannot be played"),
        ("short", "ends at 0:10, before this clip"),
    ],
)
def test_a_clip_can_be_labelled_without_its_media(bench, media, says):
    page = bench.start(media=media)
    page.keyboard.press("c")
    bench.submit()
    bench.expect_clip(1)
    expect(page.get_by_text(says)).to_be_visible()
    page.keyboard.press("Space")
    play_from(bench, 12)
    expect(page.locator(LIT)).to_have_count(0)
    bench.write(bench.ABSTRACT)
    bench.submit()
    bench.expect_clip(2)
    assert bench.labels()[1] == {"extract": [12], "abstract": bench.ABSTRACT}


def test_a_video_file_with_only_sound_shows_no_blank_screen(bench):
    page = bench.start(ending="webm")
    # Ingest tells sound from video in a file, but a link that does not say is taken for video.
    bench.project.recordings.update(media_kind="video")
    bench.open(page)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(page.locator("video")).to_be_attached()
    expect(page.locator("video")).to_be_hidden()


def test_media_that_ends_inside_the_clip_says_where(bench):
    page = bench.start(media="short")
    expect(page.get_by_text("The media ends at 0:10.")).to_be_visible()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_media_is_not_blamed_for_a_lost_connection(bench):
    page = bench.start(media="broken")
    page.context.set_offline(True)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("You are offline.")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("The media cannot be played.")).to_be_visible()


def test_the_timeline_of_a_long_recording_shows_where_the_talk_is(cutting):
    page = cutting.begin(lines=["Yes."] * 250 + ["This line has more words."] * 250)
    heights = page.locator(".player-speech span").evaluate_all("bars => bars.map((bar) => bar.offsetHeight)")
    assert len(heights) == 100
    assert max(heights[:49]) < min(heights[51:])
