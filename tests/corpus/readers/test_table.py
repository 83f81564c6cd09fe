import io
from datetime import time, timedelta

import openpyxl
import pytest

from corpus.readers import BadFile, Details, Inspection, ReadOptions, inspect_file, read_details

SAID = [(500, 1500, "", '"Hi," I said.'), (2000, 4250, "", "We paint clouds.")]
QUOTED = '"""Hi,"" I said."'


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'start\tend\ttext\n500\t1500\t"Hi," I said.\n2000\t4250\tWe paint clouds.',
        f"start\tend\ttext\n500\t1,500\t{QUOTED}\n2,000\t4,250\tWe paint clouds.",
        f"start,end,text\n0.5,1.5,{QUOTED}\n2,4.25,We paint clouds.\n,,\n2.5,5.75,Total",
        f"sep=;\nMy talk;;\n\nTEXT;Start Time;END_TIME\n;;\n{QUOTED};0,5;1,500\nWe paint clouds.;2;4,250",
        f"Begin (ms),Duration (ms),Utterance\n500,1000,{QUOTED}\n2000,2250,We paint clouds.",
        f"in,out,text\n0:00.5,00:00:01.500,{QUOTED}\n0:02,0:04.25,We paint clouds.",
        workbook(
            ["My talk"],
            [],
            [None, "Start", "End", "Text"],
            [None, time(0, 0, 0, 500_000), timedelta(seconds=1.5), '"Hi," I said.'],
            [None, 2, "0:04.25", "We paint clouds."],
        ),
    ],
    ids=range(7),
)
def test_however_it_is_saved(said, content):
    assert said(content) == SAID


def test_minutes_and_seconds_that_excel_took_for_hours_and_minutes(said):
    content = workbook(["Time", "Text"], [time(0, 15), "We paint soft clouds."], [time(0, 19), "Yes."])
    assert said(content) == [(15_000, 19_000, "", "We paint soft clouds."), (19_000, 19_400, "", "Yes.")]


def test_a_unit_that_the_pace_does_not_tell_is_asked_for(said, refusal):
    content = "start,text\n90,Hi."
    assert refusal(content) == (
        None,
        "a time such as 90 could be seconds or milliseconds. Say which with --time-unit",
    )
    assert said(content, time_unit="milliseconds") == [(90, 490, "", "Hi.")]


def test_a_speaker_typed_in_several_ways_is_one(said):
    rows = said("speaker,text\nANA,One.\nAna,Two.\nana.,Three.\nAna,Four.")
    assert {speaker for _, _, speaker, _ in rows} == {"Ana"}


def test_a_table_can_hold_several_recordings(read):
    transcripts = read("meeting,text\na,Hi.\n,Bye.\nb,Yo.")
    assert [(each.id, len(each.utterances), each.line) for each in transcripts] == [("a", 2, 2), ("b", 1, 4)]


def test_unknown_columns_are_shown_and_can_be_mapped(said, refusal, tmp_path):
    content = "Wann;Wer;Was\n1,5;Ana;Hallo.\n2,5;Ben;Ja."
    assert (
        refusal(content)[1]
        == "no column is known to hold the text. Choose one of Wann, Wer, Was with --columns text=NAME"
    )
    assert inspect_file(tmp_path / "upload", options=ReadOptions(columns={"speaker": "wer"})) == Inspection(
        format="table",
        recut=True,
        columns=("Wann", "Wer", "Was"),
        mapping={"speaker": "Wer"},
        sample_rows=(("1,5", "Ana", "Hallo."), ("2,5", "Ben", "Ja.")),
    )
    columns = {"start": "Wann", "speaker": "Wer", "text": "Was"}
    assert said(content, columns=columns) == [(1500, 2500, "Ana", "Hallo."), (2500, 2900, "Ben", "Ja.")]


def test_columns_without_a_header_are_numbered(said):
    assert said("1,2,Hi.\n3,4,Yo.", columns={"start": "1", "end": "2", "text": "3"}) == [
        (1000, 2000, "", "Hi."),
        (3000, 4000, "", "Yo."),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("soon,Hi.", "the time “soon” is not a clock"),
        ("1.5,Hi, you.", "the header has 2 columns, but this row has 3"),
        ('1.5,"Hi.\n2.5,Yo.', "a quotation mark in this row is out of place"),
    ],
)
def test_a_bad_row_is_named(refusal, row, cause):
    line, found = refusal(f"start,text\n\n{row}")
    assert (line, found[: len(cause)]) == (3, cause)


def test_a_table_of_details(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text(
        "Talks\nFile name;TITLE;Group;Split;Language;Media URL\nw1/a.en.vtt;Clouds;7;Dev;Spanish;https://example.org/a.mp4"
    )
    assert read_details(path) == [
        Details(
            ids=("w1/a.en.vtt", "a"),
            title="Clouds",
            group="7",
            split="validation",
            language="es",
            media_url="https://example.org/a.mp4",
            line=3,
        )
    ]
    path.write_text("transcript,group\na.vtt,7.0")
    details = read_details(path, options=ReadOptions(columns={"start": "Von"}))
    assert details == [Details(ids=("a.vtt", "a"), group="7", line=2)]
    path.write_text("id,split\na,later")
    with pytest.raises(BadFile, match="line 2: the split “later” is not"):
        read_details(path)


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("https://www.youtube.com/watch?v=abc", True),
        ("https://example.org/a.mp4?expire=1&sig=2", False),
        ("https://example.org/ip/203.0.113.9/a", False),
        ("https://ana:secret@example.org/a", False),
    ],
)
def test_yt_dlp_gives_details_but_no_signed_address(tmp_path, address, kept):
    path = tmp_path / "Clouds [abc].info.json"
    path.write_text(f'{{"id": "abc", "title": "Clouds", "formats": [], "webpage_url": "{address}"}}')
    assert read_details(path) == [
        Details(ids=("Clouds [abc]", "abc"), title="Clouds", source_url=address * kept)
    ]
