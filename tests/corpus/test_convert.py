import json
import shutil

import pytest
from django.core.management import CommandError, call_command


def test_prints_a_bundle_without_a_database(tmp_path, capsys):
    path = tmp_path / "charla.es.srt"
    path.write_bytes("1\n00:00:01,000 --> 00:00:02,500\nAna: ¿Qué tal?\n".encode("cp1252"))
    call_command("convert", path, "--language", "es")
    assert json.loads(capsys.readouterr().out) == {
        "id": "charla",
        "title": "charla",
        "language": "es",
        "duration": 2.5,
        "utterances": [{"start": 1, "end": 2.5, "speaker": "Ana", "text": "¿Qué tal?"}],
    }


def test_a_fault_on_a_later_line_prints_only_the_error(tmp_path, capsys):
    path = tmp_path / "talks.jsonl"
    path.write_text('{"id": "a", "utterances": [{"text": "Hi."}]}\n{"id": "b"}\n')
    with pytest.raises(CommandError) as caught:
        call_command("convert", path)
    assert str(caught.value) == "talks.jsonl, line 2: the recording “b” has no utterances."
    assert capsys.readouterr().out == ""


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"gone\.vtt: it cannot be read \(No such file"):
        call_command("convert", tmp_path / "gone.vtt")


def test_options_say_how_a_table_is_read(tmp_path, capsys):
    path = tmp_path / "talk.csv"
    path.write_text("Von,Bis,Was\n1,2,so we\n2,3,paint\n")
    options = ["--columns", "start=von, end=Bis,text=Was", "--time-unit", "milliseconds", "--keep-cuts"]
    call_command("convert", path, "--format", "table", *options)
    assert json.loads(capsys.readouterr().out)["utterances"] == [
        {"start": 0.001, "end": 0.002, "text": "so we"},
        {"start": 0.002, "end": 0.003, "text": "paint"},
    ]
    with pytest.raises(CommandError, match="--columns takes ROLE=HEADER"):
        call_command("convert", path, "--columns", "Was")


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_a_folder_gives_its_transcripts_with_their_details(tmp_path, capsys, packing):
    folder = tmp_path / "talks"
    (folder / "week 1").mkdir(parents=True)
    files = {
        "week 1/a.txt": "Ana: Hi.",
        "list.csv": "file,title\na.txt,Clouds",
        "README.txt": "Ours.",
        "a.mp3": "",
    }
    for name, content in files.items():
        (folder / name).write_text(content)
    call_command("convert", shutil.make_archive(folder, packing, folder) if packing else folder)
    printed = capsys.readouterr()
    assert [(each["id"], each["title"]) for each in map(json.loads, printed.out.splitlines())] == [
        ("a", "Clouds")
    ]
    assert [line.partition(":")[0] for line in printed.err.splitlines()] == ["a.mp3", "README.txt"]


def test_two_files_may_not_share_an_id(tmp_path):
    for name in ("a.txt", "a.vtt"):
        (tmp_path / name).write_text("Ana: Hi.")
    with pytest.raises(CommandError, match=r"a\.vtt: the id “a” is already used by a\.txt"):
        call_command("convert", tmp_path)
