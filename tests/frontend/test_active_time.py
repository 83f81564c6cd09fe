"""The workbench's timer, which pay by the hour rests on. The page's clock moves only when a test moves it."""

import pytest

START = """async () => {
    const { ActiveTime } = await import("/static/js/workbench/active-time.js");
    window.player = Object.assign(new EventTarget(), { playing: false });
    window.time = new ActiveTime(5000, player, new AbortController().signal);
}"""
SHOW = """shown => {
    Object.defineProperty(document, "hidden", { value: !shown, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


class Window:
    def __init__(self, page):
        self.page = page
        page.goto("/sign-in/")
        page.evaluate("() => { window.now = 0; performance.now = () => now; }")
        page.evaluate(START)

    def wait(self, seconds):
        self.page.evaluate("seconds => { now += 1000 * seconds; }", seconds)

    def press(self):
        self.page.keyboard.press("j")

    @property
    def seconds(self):
        """Beyond the five that it began with."""
        return self.page.evaluate("time.totalMs") / 1000 - 5


@pytest.fixture
def window(browse_as):
    return Window(browse_as())


def test_a_pause_counts_for_a_minute_at_most(window):
    window.wait(59)
    assert (window.seconds, window.page.evaluate("time.idle")) == (59, False)
    window.wait(600)
    assert (window.seconds, window.page.evaluate("time.idle")) == (60, True)
    window.page.mouse.move(9, 9)
    window.wait(20)
    window.press()
    window.wait(600)
    assert window.seconds == 60 + 20 + 60


@pytest.mark.parametrize(("playing", "seconds"), [(True, 200), (False, 60)])
def test_listening_counts_without_a_touch(window, playing, seconds):
    for _ in range(4):
        window.wait(50)
        window.page.evaluate(
            "playing => Object.assign(player, { playing }).dispatchEvent(new Event('time'))", playing
        )
    assert window.seconds == seconds


def test_a_hidden_page_counts_nothing(window):
    for shown in (False, True):
        window.wait(10)
        window.page.evaluate(SHOW, shown)
    window.wait(10)
    assert window.seconds == 20


def test_of_two_windows_only_the_last_used_counts(window):
    other = Window(window.page.context.new_page())
    # A channel that was opened later hears a message later.
    listen = (
        "heard = new Promise((hear) => { new BroadcastChannel('earmark-active-time').onmessage = hear; })"
    )
    window.page.evaluate(f"() => {{ {listen}; }}")
    window.wait(10)
    other.press()
    window.page.evaluate("heard.then(() => {})")
    window.wait(30)
    assert window.seconds == 10
    window.press()
    window.wait(7)
    assert window.seconds == 17
