import json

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
