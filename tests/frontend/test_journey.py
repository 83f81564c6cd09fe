"""From upload to leaderboard, all through the pages, against the real server and worker."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.cast import ABSTRACT, silence
from tests.served import PATIENCE_SECONDS, Home, cache_tiny_encoder

pytest.importorskip("torch", reason="training needs the models extra")

AFTER_A_JOB = {"timeout": PATIENCE_SECONDS * 1000}
TALKS = ["painting clouds", "painting rivers", "painting trees", "lunch break"]


def write_talk(folder, name):
    """Ten utterances of two seconds each, and their sound."""
    cues = [f"00:{2 * n:02}.000 --> 00:{2 * n + 2:02}.000\nThis is line {n} of {name}." for n in range(10)]
    (folder / f"{name}.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    (folder / f"{name}.wav").write_bytes(silence(20))
    return [folder / f"{name}.vtt", folder / f"{name}.wav"]


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh browser profile. A script error fails the test."""
    contexts, errors = [], []

    def visit(url):
        contexts.append(browser.new_context(viewport={"width": 1440, "height": 900}))
        contexts[-1].on("weberror", lambda error: errors.append(error.error.stack))
        page = contexts[-1].new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


def go_to(page, section):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=section, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(section)
    page.wait_for_load_state()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def row(page, index):
    return page.locator(f'[role=option][data-index="{index}"]')


def upload(lead, files):
    go_to(lead, "Recordings")
    lead.locator("input[type=file]").set_input_files(files)
    press(lead, "Ingest")
    expect(lead.get_by_role("heading", level=1)).to_contain_text("Ingest")
    expect(lead.get_by_text("Stored", exact=True)).to_have_count(len(files), **AFTER_A_JOB)


def invite(lead, name, visit):
    """Gives the newcomer's page."""
    go_to(lead, "People")
    lead.get_by_label("Who to invite").fill(name)
    press(lead, "Invite")
    link = lead.get_by_role("dialog").get_by_role("textbox").input_value()
    press(lead, "Done")
    newcomer = visit(link)
    newcomer.get_by_label("Name").fill(name)
    newcomer.get_by_label("Password").fill("a long and unusual phrase")
    press(newcomer, "Join")
    newcomer.wait_for_url("**/projects/streams/")
    return newcomer


def open_queue(lead):
    go_to(lead, "Selection")
    expect(lead.locator("[data-figure=clips]")).to_have_text("4")
    lead.locator("[data-keyword=painting]").click()
    expect(lead.locator("[data-figure=clips]")).to_have_text("3")
    follow(lead, "Open a queue of these")
    lead.locator("[name=overlap]").fill("2")
    press(lead, "Open the queue")
    lead.wait_for_url(re.compile(r"/queues/\d+/$"))


def check_that_the_lit_utterance_follows_playback(page):
    row(page, 2).locator(".utterance-time").click()
    page.wait_for_function("() => document.querySelector('audio').currentTime > 4")
    # Both are read in one frame, once playback has carried the light on by itself.
    lit, seconds = page.wait_for_function(
        """() => {
            const lit = Number(document.querySelector("[role=option][aria-current]")?.dataset.index);
            return lit > 2 && [lit, document.querySelector("audio").currentTime];
        }"""
    ).json_value()
    assert lit == seconds // 2


def check_that_an_abstract_survives_a_reload_and_a_dropped_connection(page):
    abstract, saved = page.get_by_label("Abstract"), page.locator("[data-part=saved]")
    abstract.press_sequentially("Typed")
    page.reload()
    expect(abstract).to_have_value("Typed")
    page.context.set_offline(True)
    abstract.fill("Typed in a tunnel")
    expect(saved).to_have_text("Saved in this browser")
    page.context.set_offline(False)
    expect(saved).to_have_text("Saved")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(abstract).to_have_value("Typed in a tunnel")


def label_everything(page, picks):
    for talk in TALKS[:3]:
        expect(page.locator("[data-ready=true]")).to_contain_text(talk)
        for index in picks:
            row(page, index).locator(".utterance-text").click()
        page.get_by_label("Abstract").fill(ABSTRACT)
        page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Nothing is left for you")).to_be_visible()


def download_release(lead):
    go_to(lead, "Releases")
    press(lead, "Make a release")
    with lead.expect_download(**AFTER_A_JOB) as download:
        lead.get_by_role("link", name="Download").click(**AFTER_A_JOB)
    return zipfile.ZipFile(download.value.path())


def train(lead, settings):
    follow(lead, "Train and score")
    expect(lead.locator("[name=model]")).to_have_value("ranker")
    lead.locator("[name=model]").select_option("vqvae")
    lead.get_by_text("Seed and settings").click()
    lead.locator("[name=settings]").fill("\n".join(f"{name}={value}" for name, value in settings.items()))
    press(lead, "Train")
    expect(lead.get_by_role("heading", level=1)).to_contain_text("vqvae run 1")
    expect(lead.get_by_role("img", name="Loss by step")).to_be_visible(**AFTER_A_JOB)
    expect(lead.locator("[data-figure=f1]")).to_be_visible(**AFTER_A_JOB)


def test_a_team_goes_from_upload_to_leaderboard(visit, tmp_path):
    with Home(tmp_path) as home:
        server = home.serve()
        tiny = cache_tiny_encoder(home.folder)
        server.wait_to_print("Earmark is at")
        lead = visit(home.report("user", "lead", "--project", "streams", "--role", "lead")["sign_in_link"])
        upload(lead, [file for name in TALKS for file in write_talk(tmp_path, name)])
        open_queue(lead)

        first, second = (invite(lead, name, visit) for name in ("first", "second"))
        follow(first, "Start labelling")
        check_that_the_lit_utterance_follows_playback(first)
        check_that_an_abstract_survives_a_reload_and_a_dropped_connection(first)
        label_everything(first, picks=[0, 1])
        follow(second, "Start labelling")
        label_everything(second, picks=[2, 7])

        go_to(lead, "Agreement")
        # Of two bins, both mark the first and one the second: (1/2 - 5/8) / (1 - 5/8).
        expect(lead.locator("[data-figure=kappa]")).to_have_text(re.compile("[-−]0.333"))
        follow(lead, "painting clouds, clip 0")
        expect(lead.get_by_role("img", name="Picked by second")).to_have_count(2)

        release = download_release(lead)
        tables = [name for name in release.namelist() if "/summaries/" in name and name.endswith(".jsonl")]
        rows = [json.loads(line) for name in tables for line in release.read(name).splitlines()]
        assert [[label["extract"] for label in each["labels"]] for each in rows] == [[[0, 1], [2, 7]]] * 3

        train(lead, tiny)
        follow(lead, "Leaderboard")
        for system in ("vqvae run 1", "random", "lead", "longest", "textrank", "oracle"):
            expect(lead.locator("table.scores").first).to_contain_text(system)
    assert "Traceback" not in server.output
