from annotation.hierarchies.levels import Item, Levels
from annotation.hierarchies.stored import store_hierarchy
from annotation.models import Queue
from tests.cast import run_jobs

SYSTEMS = ["lead", "longest", "random", "textrank"]


def filler(n):
    return "".join(f" w{n}x{k}" for k in range(7 * n % 20))


def talk(key, clips=2, **fields):
    """Its lines vary in length, so that the baselines differ."""
    lines = [
        {"start": 15 * n, "end": 15 * n + 5, "text": f"Line {n} of {key} is about{filler(n)} clouds."}
        for n in range(20 * clips)
    ]
    return {"id": key, "duration": 300 * clips, "utterances": lines, "split": "test", **fields}


def start_study(team, release=None, **settings):
    body = {"release": release or team.release()["id"], "systems": SYSTEMS, **settings}
    started = team.lead.call("post", "projects/streams/studies/", body, 202)
    run_jobs()
    return Queue.objects.get(pk=started["id"])


def picks(best=0, worst=1):
    return {name: {"best": best, "worst": worst} for name in ("fluency", "informativeness", "overall")}


def summarize(recording, texts=("First.", "Second.", "Third.")):
    def level(name):
        return [Item(f"{name}{text}", [n], [] if name == "Long: " else [n]) for n, text in enumerate(texts)]

    return store_hierarchy(recording, Levels(level("Long: "), level("Medium: "), level("")), "a-summarizer")


def ratings(*answers):
    """Each answer is whether the grammar is right, and what cleared up a doubt if there was one."""
    return {
        "ratings": [
            {"item": item, "grammar": grammar, "meaning": source is None, "cleared_by": source}
            for item, (grammar, source) in enumerate(answers)
        ]
    }
