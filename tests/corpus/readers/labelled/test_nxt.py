from collections import Counter

import pytest

from corpus.readers import find_corpora, read_file
from corpus.readers.archives import unpack
from corpus.transcript import (
    AbstractSentence,
    ChaptersAnnotation,
    ParagraphsAnnotation,
    Segment,
    SummaryAnnotation,
)


def link(layer, first, last=None, kind="child"):
    return f'<nite:{kind} href="ES2002a.{layer}.xml#id({first}){f"..id({last})" if last else ""}"/>'


def word(name, text, start, more=""):
    return f'<w nite:id="{name}" starttime="{start}" endtime="{start + 1}" {more}>{text}</w>'


LAYERS = {
    "words/ES2002a.A.words": word("a0", "We", 0)
    + '<gap nite:id="a1"/>'
    + word("a2", "paint", 1)
    + word("a3", ".", 1, 'punc="true"')
    + word("a4", "Bye", 9),
    "words/ES2002a.B.words": word("b0", "Yes", 5),
    "acts/ES2002a.A.dialog-act": f'<dact nite:id="d0">{link("A.words", "a0", "a3")}</dact>'
    f'<dact nite:id="d1">{link("A.words", "a4")}</dact>',
    "acts/ES2002a.B.dialog-act": f'<dact nite:id="d2">{link("B.words", "b0")}</dact>',
    "extractive/ES2002a.extsumm": f"<extsumm>{link('A.dialog-act', 'd0', 'd1')}</extsumm>",
    "extractive/ES2002a.summlink": f"<summlink>{link('A.dialog-act', 'd1', kind='pointer')}"
    f"{link('abssumm', 's', kind='pointer')}</summlink>",
    "abstractive/ES2002a.abssumm": '<abstract><sentence nite:id="s">They left.</sentence>'
    "<sentence>*NA*</sentence></abstract>",
    "topics/ES2002a.topic": f'<topic other_description="plans">{link("A.words", "a0")}'
    f"<topic>{link('B.words', 'b0')}</topic></topic>",
    "corpusResources/meetings": '<meeting observation="ES2002a" visibility="unseen"/>',
}


def test_layers_become_a_labelled_recording(tmp_path):
    files = [tmp_path / f"{name}.xml" for name in LAYERS]
    for path, content in zip(files, LAYERS.values(), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{content}</nite:root>')
    [corpus] = find_corpora([*files, tmp_path / "words/ES2002a.wav", tmp_path / "other.vtt"])
    [meeting] = corpus.read("en")
    assert corpus.files == files
    assert (meeting.id, meeting.title, meeting.group, meeting.split) == (
        "ES2002a",
        "AMI meeting ES2002a",
        "ES2002",
        "test",
    )
    assert [(each.start_ms, each.end_ms, each.speaker, each.text) for each in meeting.utterances] == [
        (0, 2000, "A", "We paint."),
        (5000, 6000, "B", "Yes"),
        (9000, 10_000, "A", "Bye"),
    ]
    assert meeting.annotations == (
        SummaryAnnotation(
            annotator="official", extract=(0, 2), abstract=(AbstractSentence("They left.", (2,)),)
        ),
        ParagraphsAnnotation(annotator="official", segments=(Segment(0), Segment(1))),
        ChaptersAnnotation(annotator="official", segments=(Segment(0, ("plans",)),)),
    )


def facts(meeting):
    """Spaces are left out, since the bundles have "is'cause" for "is 'cause"."""
    said = meeting.utterances
    found = {
        "utterances": [(each.start_ms, each.speaker, each.text.replace(" ", "")) for each in said],
        "ends": [each.end_ms for each in said],
    }
    for label in (each for each in meeting.annotations if each.annotator == "official"):
        if isinstance(label, SummaryAnnotation):
            found |= {"extract": label.extract, "abstract": label.abstract}
        elif isinstance(label, ChaptersAnnotation):
            found["chapters"] = label.segments
        else:
            found["paragraphs"] = [segment.first for segment in label.segments]
    return found


@pytest.mark.parametrize(
    ("name", "meetings_that_differ"),
    [
        ("ami", {"abstract": 1, "paragraphs": 2, "chapters": 2}),
        ("icsi", {"paragraphs": 6, "chapters": 3}),
    ],
)
def test_the_published_corpora_match_their_bundles_as_the_docs_say(
    samples, tmp_path, name, meetings_that_differ
):
    [corpus] = find_corpora(unpack(samples / f"data/{name}-nxt.tar.xz", tmp_path, name))
    read = {meeting.id: facts(meeting) for meeting in corpus.read("en")}
    bundled = read_file(samples / f"data/{name}.jsonl.gz")
    differing = (
        fact for each in bundled for fact, value in facts(each).items() if read[each.id][fact] != value
    )
    assert Counter(differing) == meetings_that_differ
