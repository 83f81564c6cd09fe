import gzip
import json
from pathlib import Path

import msgspec
import pytest

from benchmarks.readers import WRITERS, talk, written
from corpus.readers import FORMATS, BadFile, ReadOptions, inspect_file, read_details, read_file

HERE = Path(__file__).parent
SMALL = json.loads((HERE / "small-expected.json").read_text())
SRT = "1\n00:00:01,000 --> 00:00:02,000\n{}\n"


@pytest.mark.parametrize("name", SMALL)
def test_small_files_read_exactly(said, name):
    expected = [(u["start"] * 1000, u["end"] * 1000, u.get("speaker", ""), u["text"]) for u in SMALL[name]]
    assert said((HERE / "small" / name).read_bytes()) == expected


def test_public_samples_give_their_facts(samples):
    for name, expected in json.loads((samples / "formats/expected.json").read_text())["files"].items():
        path, language = samples / "formats/files" / name, "zh" if "gb2312" in name else "en"
        details = read_details(path, language=language)
        if "metadata" in expected:
            assert [each.title for each in details] == [expected["metadata"]["title"]]
            continue
        assert details is None
        transcripts = list(read_file(path, language=language))
        utterances = [utterance for transcript in transcripts for utterance in transcript.utterances]
        if len(transcripts) > 1:
            utterances.sort(key=lambda utterance: utterance.start_ms)
        words = [word for utterance in utterances for word in utterance.text.split()]
        first = min(utterances, key=lambda utterance: utterance.start_ms)
        facts = {
            "word_count": len(words),
            "start_ms": None if first.estimated else first.start_ms,
            "end_ms": max(utterance.end_ms for utterance in utterances),
            "speakers": len({utterance.speaker for utterance in utterances} - {""}),
            "first_six": words[:6],
            "last_six": words[-6:],
        }
        assert facts == {fact: expected[fact] for fact in facts}, name


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_talk(said, tmp_path, name):
    spoken = talk(3)
    expected = [(*each.ms, "" if name == "streamhover.pkl" else each.speaker, each.text) for each in spoken]
    assert said(written(name, spoken)) == expected
    assert inspect_file(tmp_path / "upload").format == name.partition(".")[0]
    assert read_details(tmp_path / "upload") is None


def test_every_format_has_a_writer():
    assert {name.partition(".")[0] for name in WRITERS} == set(FORMATS)


def test_the_sources_cuts_can_be_kept(said):
    content = (HERE / "small/sentence-across-cues.srt").read_bytes()
    assert (len(said(content)), len(said(content, keep_cuts=True))) == (2, 3)


def test_a_chosen_format_overrides_the_content(said, refusal):
    assert said("Dear diary.", format="typed") == [(0, 800, "", "Dear diary.")]
    assert refusal({"segments": []}, format="rev") == (None, "the recording has no monologues")
    assert refusal("Hi", format="morse")[1].startswith(
        "“morse” is not a format. The formats are assemblyai, "
    )


def test_options_survive_json():
    options = ReadOptions(format="table", columns={"text": "Said"}, time_unit="seconds", tiers=("A",))
    assert msgspec.json.decode(msgspec.json.encode(options), type=ReadOptions) == options


def test_pstuts_has_fifteen_estimated_utterances(samples):
    recordings = read_file(samples / "data/pstuts.jsonl.gz")
    assert sum(utterance.estimated for each in recordings for utterance in each.utterances) == 15


@pytest.mark.parametrize(
    ("name", "recording", "media"),
    [
        ("talk.srt", "talk", ""),
        ("talk", "talk", ""),
        ("week 1/talk.en-US.SRT.gz", "talk", ""),
        ("talk.es.srt", "talk.es", ""),
        ("talk.mp4.srt", "talk", "talk.mp4"),
        ("talk.mp4.en.srt", "talk", "talk.mp4"),
        ("2024.01.05 v1.2.srt", "2024.01.05 v1.2", ""),
    ],
)
def test_a_single_recording_is_named_after_its_file(read, name, recording, media):
    [transcript] = read(SRT.format("Hi."), name=name)
    assert (transcript.id, transcript.title, transcript.media) == (recording, recording, media)


@pytest.mark.parametrize(
    ("encoding", "language", "text"),
    [
        ("utf-8-sig", "en", "It’s a café."),
        ("utf-16", "en", "It’s a café."),
        ("cp1252", "es", "¿Qué tal, señor?"),
        ("cp932", "ja", "今日は雲の絵を描きます。"),
        ("utf-8", "ja", "♫ We paint colourful clouds ♫"),
        ("cp1251", "ru", "Сегодня мы рисуем облака."),
        ("utf-8", "en", "♪ ♪ ♪ ¯\\_(ツ)_/¯ → ★★★ §§ ©®™"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(said, encoding, language, text, line_end):
    content = SRT.format(text).replace("\n", line_end).encode(encoding)
    assert said(content, language=language) == [(1000, 2000, "", text)]


def test_an_error_names_the_file_its_line_and_the_cause(read):
    with pytest.raises(BadFile) as caught:
        read("WEBVTT\n\n00:00:01 --> 00:61:00\nHi.", name="talk.vtt")
    assert str(caught.value) == "talk.vtt, line 3: the time 00:61:00 is not valid."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b" \r\n", "the file is empty"),
        (b"WEBVTT\n", "the recording “talk” has no utterances"),
        (b"Dear diary", "this is not a transcript in a format that Earmark reads"),
        (b"[]", "this is not a transcript in a format that Earmark reads"),
        (bytes(range(256)), "give its language with --language"),
        (gzip.compress(SRT.encode())[:-12], "the gzip data is damaged or cut short"),
        (b"[" * 100_000, "the JSON is nested too deeply"),
        (b'{"id": "a", "x": ' + b"[" * 100_000, "the JSON is nested too deeply"),
        (gzip.compress(b"x" * 2**20) * 101, "the line is larger than the limit of 100 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_hold_no_transcript(refusal, content, cause):
    assert cause in refusal(content)[1]
