import pytest

from corpus.transcript import Word


def vtt(*texts):
    """A cue a second."""
    return "WEBVTT\n\n" + "\n\n".join(
        f"00:{at:02}.000 --> 00:{at + 1:02}.000\n{text}" for at, text in enumerate(texts)
    )


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT - a title\n\nNOTE a\nb\n\nSTYLE\n::cue {}\n\nintro\n00:01.440 --> 00:02.000 line:0\nOne.\n\n"
        "NOTE more\n\n00:03.000 --> 00:04.000\nTwo.",
        "1\n00:00:01,44 --> 00:00:02\nOne.\n2\n0:00:03.000-->0:00:04.000\nTwo.\n",
        "1 \n00:00:01,440 --> 00:00:02,000 \nOne. \n \n2 \n00:00:03,000 --> 00:00:04,000 \nTwo. \n \n",
        "\n\n1\n00:00:01,440 --> 00:00:02,000\n\nOne.\n\n\n2\n00:00:02,000 --> 00:00:03,000\n\n"
        "3\n00:00:03,000 --> 00:00:04,000\nTwo.",
    ],
)
def test_layouts(said, content):
    assert said(content) == [(1440, 2000, "", "One."), (3000, 4000, "", "Two.")]


@pytest.mark.parametrize(
    ("second_cue", "line", "cause"),
    [
        ("2\n00:00:03,000 -> 00:00:04,000\nTwo.", 6, "must be a start and an end with --> between them"),
        ("2\n00:00:03,000 -->\nTwo.", 6, "must be a start and an end with --> between them"),
        ("2\n00:00:0x,000 --> 00:00:04,000\nTwo.", 6, "the time 00:00:0x,000 is not valid"),
        ("2\n999:00:03,000 --> 999:00:04,000\nTwo.", 6, "is past the limit of 168 hours"),
        ("2\nTwo.", 6, "a cue must open with times"),
        ("Two.", 5, "a cue must open with times"),
        ("2", 5, "a cue must open with times"),
    ],
)
def test_a_malformed_cue_is_named(refusal, second_cue, line, cause):
    found_line, found_cause = refusal(f"1\n00:00:01,000 --> 00:00:02,000\nOne.\n\n{second_cue}\n")
    assert found_line == line
    assert cause in found_cause


def test_styling_goes_and_text_that_looks_like_it_stays(said):
    content = vtt(
        '{\\an8}<i>If</i> <font color="red">a</font> < b &amp; &lt;b&gt;\nFile --> Open <inaudible> R&copy'
    )
    assert said(content) == [(0, 1000, "", "If a < b & <b> File --> Open <inaudible> R&copy")]


@pytest.mark.parametrize(
    ("texts", "turns"),
    [
        (["Ana: Hi.", "Bye.", "Bo Li: Yes."], [("Ana", "Hi."), ("Ana", "Bye."), ("Bo Li", "Yes.")]),
        (["<v.loud Ana>Hi.</v> <v Bo>Yes.", "Bye."], [("Ana", "Hi."), ("Bo", "Yes."), ("", "Bye.")]),
        (["[SPEAKER_00]: Hi.", "(speaker 1) Yes."], [("SPEAKER_00", "Hi."), ("speaker 1", "Yes.")]),
        (["ana's phone: Hi.", "ana's phone: Bye."], [("ana's phone", "Hi."), ("ana's phone", "Bye.")]),
        (["Ana\xa0Li:\xa0Hi.\nBo: Yes."], [("Ana Li", "Hi."), ("Bo", "Yes.")]),
        (["Here is the plan: go."], [("", "Here is the plan: go.")]),
        (["Step 1: open.", "Step 2: shut."], [("", "Step 1: open."), ("", "Step 2: shut.")]),
        (["Hi.", "Photoshop: a tool."], [("", "Hi."), ("", "Photoshop: a tool.")]),
    ],
)
def test_speakers(said, texts, turns):
    assert [(speaker, text) for _, _, speaker, text in said(vtt(*texts))] == turns


@pytest.mark.parametrize(
    ("texts", "spoken"),
    [
        (["we paint", "we paint\na cloud", "a cloud\nright now"], "we paint a cloud right now"),
        (["No.", "No.", "No."], "No. No. No."),
        (["<u>Go</u> on.", "Go <u>on.</u>", "<u>Stop.</u>"], "Go on. Stop."),
    ],
)
def test_only_repeats_of_the_display_are_dropped(said, texts, spoken):
    assert " ".join(text for *_, text in said(vtt(*texts))) == spoken


def test_times_inside_a_cue_become_word_times(read):
    [transcript] = read(vtt(" \nAna: go<00:00.400><c> on</c>", "Ana: go on\n "))
    assert [each.words for each in transcript.utterances] == [(Word(0, 400, "go"), Word(400, 1000, "on"))]


def test_text_below_a_line_of_spaces_is_neither_a_note_nor_an_id(said):
    content = "WEBVTT\n\n00:00.000 --> 00:01.000\n \nNOTE this.\n00:01.000 --> 00:02.000\nGo."
    assert said(content) == [(0, 1000, "", "NOTE this."), (1000, 2000, "", "Go.")]


def test_a_stated_language_wins_over_the_projects(read):
    assert read(vtt("Hola.").replace("\n", "\nLanguage: es-419\n", 1))[0].language == "es"


def test_a_cue_that_ends_before_it_starts_is_estimated(read):
    [utterance] = read("00:05.000 --> 00:01.000\nOne two.")[0].utterances
    assert (utterance.start_ms, utterance.end_ms, utterance.estimated) == (5000, 5800, True)
