import csv
import io

import pytest

from tests.cast import command, recording, summary

WHEN = {"submitted_at": "2026-03-01T10:00:00Z", "active_seconds": 12.5}
TALK = {
    "id": "talk",
    "title": "雲",
    "utterances": [
        {"start": 0, "end": 2, "speaker": "Ada", "text": "Hello, all."},
        {"start": 2, "end": 5, "speaker": "Grace", "text": "Clouds."},
    ],
    "annotations": [
        summary("zoe", [0, 1], abstract='A "short" one.', **WHEN),
        {
            "task": "chapters",
            "annotator": "yuri",
            "segments": [{"first": 0, "keyphrases": ["a", "b"]}],
            **WHEN,
        },
    ],
}


def download(person, query=""):
    return person.get(f"/api/v1/projects/streams/export/labels/?{query}")


def cells(content, **dialect):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), **dialect))


def test_a_summary_is_a_row_under_the_pseudonym_that_a_release_gives(team):
    team.ingest(TALK)
    assert dict(zip(*cells(download(team.researcher).getvalue()), strict=True)) == {
        "recording": "talk",
        "title": "雲",
        "split": "",
        "annotator": "annotator-2",
        "clip": "0",
        "chitchat": "False",
        "extract": "0 1",
        "extract_text": "Ada: Hello, all.\nGrace: Clouds.",
        "abstract": 'A "short" one.',
        "model_made": "False",
        "submitted_at": "2026-03-01T10:00:00+00:00",
        "active_seconds": "12.5",
        "suggestion_shown": "False",
    }


def test_only_a_lead_gets_real_names_and_the_command_writes_the_same(team, tmp_path):
    team.ingest(TALK)
    query = "kind=chapters&real_names=true&replace_speakers=true"
    assert download(team.researcher, query).status_code == 403
    content = download(team.lead, query).getvalue()
    assert cells(content)[1][3:11] == [
        "yuri",
        "0",
        "1",
        "0.0",
        "5.0",
        "Speaker 1: Hello, all.",
        "False",
        "a\nb",
    ]
    options = ["--task", "chapters", "--real-names", "--replace-speakers"]
    command("export", "streams", "--out", tmp_path / "out.csv", *options)
    assert (tmp_path / "out.csv").read_bytes() == content


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(1)", " \t=1", "＝1", "a;=1", 'a\n"=1', "a\t=1"])
def test_no_cell_starts_a_formula_whatever_parts_the_cells(team, text):
    line = recording(text, title=text, annotations=[summary(text, [0], abstract=text)])
    line["utterances"][0]["text"] = text
    team.ingest(line)
    content = download(team.lead, "real_names=true").getvalue()
    assert cells(content)[1][7].replace("'", "") == text
    for delimiter in ",;\t":
        starts = {cell.strip()[:1] for row in cells(content, delimiter=delimiter) for cell in row}
        assert starts.isdisjoint("=+-@＝")


@pytest.mark.parametrize("query", ["kind=poems", "real_names=maybe", "colour=red"])
def test_a_bad_option_is_refused_before_anything_is_sent(team, query):
    assert download(team.lead, query).status_code == 400
