import io

import docx
import pytest

TURNS = [
    (3000, "Ana López", "Welcome. The plan: we paint."),
    (69_000, "Ben", "Thanks."),
    (75_000, "Ana López", "Go."),
]
FRONT = (
    "Episode 4: Clouds\nDate: 5 January 2024\nMon, Jan 05, 2024 10:02AM • 45:12\n"
    "Speakers:\nAna López: host\nBen: guest\n\n"
)


def clock(ms):
    return f"{ms // 60_000}:{ms // 1000 % 60:02}"


def word_file(*paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("front", ["", FRONT, "Weekly Sync 10:00\n"])
@pytest.mark.parametrize(
    "layout",
    [
        "[{time}] {name}: {text}",
        "{time} {name}:\n{text}",
        "{time}\t{name}\t{text}",
        "{name}  {time}\n{text}\n",
        "{name} {time}\n{text}",
        "{name}   {time} {text}",
        "{name} ({time}):\n{text}",
        "{name} [00:0{time}]: {text}",
        "{name}: [{time}] {text}",
        "[{name}] {time}\n{text}",
        "{time}\n{name}: {text}",
        "00:0{time} {name}\n{text}",
        "**{name}:** ({time}) {text}",
    ],
)
def test_layouts_with_times(said, layout, front):
    lines = [layout.format(time=clock(ms), name=name, text=text) for ms, name, text in TURNS]
    assert [(start, name, text) for start, _, name, text in said(front + "\n".join(lines))] == TURNS


@pytest.mark.parametrize("front", ["", FRONT])
@pytest.mark.parametrize("layout", ["{name}: {text}", "{name}:\n{text}\n", "[{name}]: {text}"])
def test_layouts_without_times_are_estimated(read, layout, front):
    [transcript] = read(front + "\n".join(layout.format(name=name, text=text) for _, name, text in TURNS))
    assert [(each.speaker, each.text, each.estimated) for each in transcript.utterances] == [
        (name, text, True) for _, name, text in TURNS
    ]
    assert transcript.description == front.strip()


def test_zooms_times_of_day_count_from_the_first_turn_through_midnight(said):
    assert said("[Ana] 23:59:58\nHi.\n\n[ben's iPad] 00:00:03\nHello there.\n") == [
        (0, 5000, "Ana", "Hi."),
        (5000, 5800, "ben's iPad", "Hello there."),
    ]


def test_a_colon_or_a_time_in_the_speech_opens_no_turn(said):
    content = (
        "Ana: We start.\nNote: it is wet.\nWe meet at 10:30\ntomorrow.\n"
        "Ben: See https://example.org now.\nAna: Yes."
    )
    assert [(name, text) for *_, name, text in said(content, keep_cuts=True)] == [
        ("Ana", "We start. Note: it is wet. We meet at 10:30 tomorrow."),
        ("Ben", "See https://example.org now."),
        ("Ana", "Yes."),
    ]


def test_a_first_turn_without_a_stop_is_not_taken_for_a_title(said):
    assert [name for _, _, name, _ in said("Eve: Hello all\nAna: Hi.\nBen: Hi.\nAna: Go.")] == [
        "Eve",
        "Ana",
        "Ben",
        "Ana",
    ]


def test_otters_keywords_are_not_a_tables_header(said):
    front = "SUMMARY KEYWORDS\ntime, words, brush\nSPEAKERS\nAna, Ben\n\n"
    content = front + "Ana  00:03\nSo, hi.\n\nBen  00:09\nHi.\n\nTranscribed by https://otter.ai"
    assert said(content) == [(3000, 9000, "Ana", "So, hi."), (9000, 9400, "Ben", "Hi.")]


def test_what_whisper_prints(said):
    assert said("[00:00.000 --> 00:02.500]  Hi.\n[00:03.000 --> 00:04.000]  Go on.\n") == [
        (0, 2500, "", "Hi."),
        (3000, 4000, "", "Go on."),
    ]


def test_teams_word_file(said):
    content = word_file(
        "Weekly sync-20240105_100203-Meeting Recording",
        "January 5, 2024, 2:02PM",
        "45m 12s",
        "\nAna López started transcription",
        "\nLópez, Ana (Design)   0:03\nHi.\nLet's go.",
        "\nBen   1:02:09\nSure.",
        "\nAna López stopped transcription",
    )
    assert said(content) == [
        (3000, 3_729_000, "López, Ana (Design)", "Hi. Let's go."),
        (3_729_000, 3_729_400, "Ben", "Sure."),
    ]


def test_teams_older_word_file(said):
    content = word_file("0:0:0.0 --> 0:0:3.50\nAna López\nHi.", "0:0:4.120 --> 0:0:5.0\nBen\nHello.")
    assert said(content) == [(0, 3050, "Ana López", "Hi."), (4120, 5000, "Ben", "Hello.")]


def test_teams_older_webvtt(said):
    assert said("WEBVTT\n\n0:0:2.90 --> 0:0:5.320\n<v Ana>Hi\nall.</v>") == [(2090, 5320, "Ana", "Hi all.")]


def test_a_table_in_word(said):
    document, file = docx.Document(), io.BytesIO()
    table = document.add_table(2, 4)
    for cell, text in zip(
        table._cells, ["From", "To", "Who", "Text", "0:01", "0:02", "Ana", '"Hi," I\nsaid.'], strict=True
    ):
        cell.text = text
    document.save(file)
    assert said(file.getvalue()) == [(1000, 2000, "Ana", '"Hi," I said.')]


def test_a_readme_is_not_a_transcript(refusal):
    content = (
        "Our corpus\n\nAuthor: Ana López\nContact: ana@example.org\n\n"
        + "These files were made in May.\n" * 5
    )
    assert refusal(content)[1].endswith("with --format typed")
