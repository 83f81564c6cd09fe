"""From a video with no transcript to its first label, with the real Whisper tiny."""

import pytest
from playwright.sync_api import expect

from annotation.models import Label
from tests.cast import ABSTRACT, run_jobs

pytest.importorskip("faster_whisper", reason="transcription needs the models extra")

from tests.models_bench.speech.sounds import video


def after_the_worker(page, shows):
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    run_jobs()
    expect(page.get_by_text(shows).first).to_be_visible()


def test_a_video_with_no_transcript_ends_as_a_labelled_clip(team, browse_as, tmp_path):
    (tmp_path / "lighthouse.webm").write_bytes(video(24))
    lead = browse_as(team.lead.user)
    lead.goto("/projects/streams/recordings/")
    lead.locator("input[type=file]").set_input_files(tmp_path / "lighthouse.webm")
    after_the_worker(lead, "1 file has no transcript")
    lead.get_by_label("Recogniser").select_option(label="Whisper tiny: the fastest")
    lead.get_by_role("button", name="Transcribe and ingest").click()
    lead.wait_for_url("**/jobs/*/")
    after_the_worker(lead, "Transcribed by openai/whisper-tiny")
    lead.get_by_role("link", name="Select clips").click()
    lead.get_by_role("link", name="Open a queue of these").click()
    lead.get_by_role("button", name="Open the queue").click()
    lead.wait_for_url(lambda address: address.split("/")[-2].isdigit())

    page = browse_as(team.annotator.user)
    page.goto("/projects/streams/")
    page.get_by_role("link", name="Start labelling").click()
    line = page.get_by_role("option").filter(has_text="lighthouse")
    line.locator(".utterance-time").click()
    page.wait_for_function("() => document.querySelector('video').currentTime > 5")
    line.locator(".utterance-text").click()
    picked = int(line.get_attribute("data-index"))
    page.get_by_label("Abstract").fill(ABSTRACT)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Nothing is left for you")).to_be_visible()
    label = Label.objects.get()
    assert (label.clip.number, label.content["extract"]) == (0, [picked])
