from annotation.hierarchies.levels import Item, Levels
from annotation.hierarchies.stored import store_hierarchy
from corpus.recordings import utterances_of
from tests.earmark.access import READ, RESEARCH

API = {"POST projects/{slug}/hierarchies/": RESEARCH, "GET recordings/{recording}/hierarchy/": READ}

PAGES = {"projects/{slug}/recordings/{recording}/hierarchy/": READ}


def ids(team, known):
    recording = team.project.recordings.get(pk=known["recording"])
    text = utterances_of(recording)[0].text
    levels = Levels([Item(text, [0], verbatim=True)], [Item(text, [0], [0])], [Item(text, [0], [0])])
    store_hierarchy(recording, levels, "a-summarizer")
    return {}
