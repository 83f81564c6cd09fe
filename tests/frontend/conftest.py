"""Real Chromium against a live server."""

import json
import shutil
import wave

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from annotation.ingest import Source, ingest
from annotation.models import Assignment, Label
from annotation.queues import NewQueue, open_queue
from workspace.models import Project, Role
from workspace.people import add_member

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("install Chromium and put `chromium` on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium)


def session_cookie(user, url):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    return {"name": name, "value": client.cookies[name].value, "url": url}


@pytest.fixture
def browse_as(browser, live_server):
    """Gives a page in a fresh browser profile, signed in as `user` if there is one.

    A script error, a breach of the content security policy or a missing static file fails the test.
    """
    contexts, faults = [], []

    def note(message):
        # Chromium logs each refused or dropped request, and many tests cause those on purpose.
        expected = (
            message.text.startswith("Failed to load resource") and "/static/" not in message.location["url"]
        )
        if message.type == "error" and not expected:
            faults.append(f"{message.location['url']}: {message.text}")

    def browse(user=None, width=1440, height=900, **device):
        context = browser.new_context(
            base_url=live_server.url, viewport={"width": width, "height": height}, **device
        )
        contexts.append(context)
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        if user:
            context.add_cookies([session_cookie(user, live_server.url)])
        return context.new_page()

    yield browse
    for context in contexts:
        context.close()
    assert faults == []


class Bench:
    """A queue of three 20-second clips, with an utterance every two seconds, and one annotator."""

    ABSTRACT = " ".join(["The speaker counts through the lines of a short talk."] * 2)

    def __init__(self, browse_as, folder, live_server):
        self.browse_as, self.folder, self.url = browse_as, folder, live_server.url
        self.utterances = [
            {"start": 2 * n, "end": 2 * n + 2, "speaker": "AB"[n % 2], "text": f"This is line {n}."}
            for n in range(30)
        ]

    def start(self, media="sound", ending="wav", rules=None, **window):
        """Opens the queue, then the workbench. `media` is "sound", "broken", "short" or None."""
        bundle, sound = self.folder / "talk.jsonl", self.folder / f"talk.{ending}"
        bundle.write_text(json.dumps({"id": "talk", "title": "A <i>talk</i>", "utterances": self.utterances}))
        if media == "broken":
            sound.write_bytes(b"This is not a sound.")
        elif media:
            with wave.open(str(sound), "wb") as file:
                file.setparams((1, 1, 8000, 0, "NONE", ""))
                file.writeframes(b"\x80" * 8000 * (10 if media == "short" else 60))
        self.project = Project.objects.create(name="Talks", slug="talks", clip_seconds=20)
        assert (
            ingest(
                self.project, [Source(path, path.name) for path in (bundle, sound) if path.exists()]
            ).failed
            == 0
        )
        self.user = add_member(self.project, "ada", Role.ANNOTATOR).user
        self.queue = open_queue(self.project, NewQueue(kind="summary", rules=rules))
        self.path = f"/queues/{self.queue.pk}/work/"
        self.page = self.open(self.browse_as(self.user, **window))
        return self.page

    def open(self, page):
        page.goto(self.path)
        expect(page.locator("[data-ready=true]")).to_be_visible()
        return page

    def sign_in_again(self):
        self.page.context.add_cookies([session_cookie(self.user, self.url)])

    def colleague(self):
        return add_member(self.project, "grace", Role.ANNOTATOR).user

    def wait_until(self, holds):
        for _ in range(300):
            if holds():
                return
            self.page.wait_for_timeout(50)
        pytest.fail("The server never reached the expected state.")

    def row(self, index):
        return self.page.locator(f'[role=option][data-index="{index}"]')

    def pick(self, index):
        self.row(index).locator(".utterance-text").click()

    def write(self, text, page=None):
        (page or self.page).get_by_label("Abstract").fill(text)

    def submit(self):
        self.page.get_by_role("button", name="Submit").click()

    def expect_clip(self, number, page=None):
        expect((page or self.page).locator("[data-ready=true]")).to_contain_text(f"Clip {number} ·")

    def expect_work(self, picks, abstract, page=None):
        page = page or self.page
        expect(page.get_by_label("Abstract")).to_have_value(abstract)
        picked = page.get_by_role("option", selected=True).locator(".utterance-text")
        expect(picked).to_have_text([self.utterances[index]["text"] for index in picks])

    def expect_kept(self, where, page=None):
        expect((page or self.page).locator("[data-part=saved]")).to_have_text(where)

    def assignment(self, clip=0):
        return Assignment.objects.get(user=self.user, task__clip__number=clip)

    def labels(self):
        return list(Label.objects.order_by("id").values_list("content", flat=True))


@pytest.fixture
def bench(browse_as, tmp_path, live_server):
    return Bench(browse_as, tmp_path, live_server)


class Cutting(Bench):
    """A paragraph queue of whole recordings with the same lines, and a chapter queue after it."""

    LINES = (
        "Hello everyone, can you hear me?",
        "Give it a minute.",
        "First we paint the evening sky.",
        "The sky needs a wide brush.",
        "Next comes the lighthouse tower.",
        "It stands against the sky.",
        "Last we add white foam.",
        "A dry brush suits the foam.",
    )

    def begin(self, lines=LINES, language="en", recordings=1, rules=None, **window):
        self.utterances = [{"start": 2 * n, "end": 2 * n + 2, "text": text} for n, text in enumerate(lines)]
        bundle = self.folder / "talks.jsonl"
        talks = [
            {"id": f"talk-{n}", "language": language, "utterances": self.utterances}
            for n in range(recordings)
        ]
        bundle.write_text("\n".join(map(json.dumps, talks)))
        self.project = Project.objects.create(name="Talks", slug="talks")
        assert ingest(self.project, [Source(bundle, bundle.name)]).failed == 0
        return self.work(NewQueue(kind="paragraphs", pool=["ada"], rules=rules), **window)

    def begin_chapters(self):
        return self.work(NewQueue(kind="chapters", pool=["grace"]))

    def work(self, queue, **window):
        self.user = add_member(self.project, queue.pool[0], Role.ANNOTATOR).user
        self.queue = open_queue(self.project, queue)
        self.path = f"/queues/{self.queue.pk}/work/"
        self.page = self.open(self.browse_as(self.user, **window))
        return self.page

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def type(self, phrase):
        self.page.keyboard.type(f"a{phrase}")
        self.press("Enter Escape")

    def split(self, index):
        self.row(index).hover()
        self.row(index).locator("[data-cut]").click()

    def point(self, index, before):
        """Where on the screen the text `before` ends, which the row starts with."""
        return self.row(index).evaluate(
            """(row, before) => {
                const range = new Range();
                range.setStart(row.querySelector(".utterance-text").firstChild, before.length);
                const { x, y, height } = range.getBoundingClientRect();
                return [x, y + height / 2];
            }""",
            before,
        )

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def expect_phrases(self, phrases, page=None):
        expect((page or self.page).locator(".segments-phrase")).to_have_text(phrases)

    def expect_starts(self, starts, page=None):
        rows = (page or self.page).locator(".segments-heading + [role=option] .utterance-text")
        expect(rows).to_have_text([self.utterances[index]["text"] for index in starts])

    def expect_lit(self, name, wanted):
        """`wanted` has the utterance and the words of each lit stretch."""
        script = """name => [...CSS.highlights.get(name) ?? []].map((lit) => {
            const range = new Range();
            range.setStart(lit.startContainer, lit.startOffset);
            range.setEnd(lit.endContainer, lit.endOffset);
            const row = lit.startContainer.parentElement.closest("[data-index]");
            return [Number(row.dataset.index), range.toString()];
        })"""
        self.wait_until(lambda: sorted(map(tuple, self.page.evaluate(script, name))) == sorted(wanted))

    def draft(self):
        self.expect_kept("Saved")
        return Assignment.objects.get(user=self.user).draft["segments"]


@pytest.fixture
def cutting(browse_as, tmp_path, live_server):
    return Cutting(browse_as, tmp_path, live_server)
