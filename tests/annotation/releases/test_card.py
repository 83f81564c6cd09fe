import yaml
from markdown_it import MarkdownIt

from tests.cast import ABSTRACT, command, recording, summary

MARKUP = "<img src=x> [a](http://b.example) *c* `d` | e &amp; ~~f~~ \\\n---\n# g: www.h.example"


def card(folder):
    return (folder / "README.md").read_text()


def test_figures_are_of_the_released_labels_only(team, released):
    kept = [summary("zoe", [1, 2]), summary("yuri", [2, 3], model_made=True)]
    team.ingest(recording("a", title="Kept", licence="CC BY 4.0", annotations=kept))
    kappa = command("agreement", "streams")["fleiss_kappa"]
    team.ingest(recording("b", annotations=[summary("zoe", [1]), summary("xavier", [7], model_made=True)]))
    assert command("agreement", "streams")["fleiss_kappa"] != kappa

    text = card(released("--keywords", "kept"))

    assert f"Fleiss' kappa, 2 raters (30 bins): {kappa:.3f}" in text
    assert "A model made 1 of 2 labels." in text
    assert {
        "| Labels | 2 |",
        "| annotator-2 | 1 |",
        "| CC BY 4.0 | 1 |",
        "| Filter: “kept” in the title | 1 recording and 1 clip |",
    } <= set(text.splitlines())


def test_peoples_text_stays_text(team, released):
    team.ingest(recording("a", title=MARKUP, licence=MARKUP, language="no"))
    queue = team.queue()
    team.lead.call("patch", f"queues/{queue.pk}/", {"guidelines": f"````\n{MARKUP}"})
    team.annotator.submit(team.annotator.claim(queue), {"extract": [0], "abstract": ABSTRACT})
    team.lead.call("patch", f"queues/{queue.pk}/", {"guidelines": "Nobody has seen these."})

    _, header, body = card(released()).split("---\n", 2)

    assert yaml.safe_load(header)["language"] == ["no"]
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(body)
    inline = [[(child.type, child.content) for child in token.children or ()] for token in tokens]
    assert inline.count([("text", " ".join(MARKUP.split()))]) == 3
    assert [token.content for token in tokens if token.info == "text"] == [f"````\n{MARKUP}\n"]
