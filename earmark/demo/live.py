"""The demo's live recording: two clips have closed, and a third is open. A model wrote its lines."""

from annotation.live import append, start_live
from corpus.live import Appending, NewStream
from corpus.readers.draft import DraftUtterance
from workspace.models import Project

STREAM = NewStream(
    key="sourdough-live",
    title="Shaping sourdough, live",
    description="This stream has not ended. Append to it through the API, and its pages follow.",
    licence="CC0 1.0",
)
SECONDS_A_LINE = 14
LINES = """\
All right, I think we are on. Say something in the chat if you can hear me.
Good morning, everyone. I hope you have had more coffee than I have.
Today we are shaping two sourdough loaves, one round and one long, from a dough that I mixed last night.
It is 500 grams of bread flour, 360 of water, 100 of starter and 10 of salt.
Hello to the people just arriving. You have not missed anything.
You can tell that it is ready because it has grown by about half and wobbles when I shake the bowl.
If yours is flat and smells sharp, it went too long, and it will make a better focaccia than a loaf.
Let me move the camera. There.
I turn it out onto a bare counter, with no flour, because I want the dough to grip the surface.
Cut it in two. It does not have to be exact.
For the first shaping I push the scraper under one edge and drag it in a circle until the top goes smooth.
Then both pieces rest uncovered for twenty minutes, so that they relax enough to be folded without tearing.
Somebody asks about the cat. The cat is fine, and is not allowed in here.
While we wait, dust your baskets with rice flour, since it does not soak up water the way that wheat does.
No basket? A bowl and a tea towel will do.
For the round loaf, flip it over, fold the four sides into the middle, and roll it onto its seam.
Now cup your hands behind it and pull it towards you a few times, and you will feel the skin tighten.
Stop as soon as you see it begin to tear.
That one goes into the basket, seam side up.
The long loaf starts the same way, but I fold only the two sides.
"""


def go_live(project: Project) -> None:
    said = [
        DraftUtterance(start=SECONDS_A_LINE * n, end=SECONDS_A_LINE * (n + 0.6), text=text)
        for n, text in enumerate(LINES.splitlines())
    ]
    state, _ = start_live(project, STREAM)
    append(project.recordings.get(pk=state.id), Appending(first=0, utterances=said))
