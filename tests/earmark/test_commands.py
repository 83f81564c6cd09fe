"""What all commands promise: help with an example, and one sentence for bad input."""

import shlex
import socket
import sys

import pytest
from django.core.management import get_commands, load_command_class

from earmark.cli import COMMANDS, main
from tests.cast import recording, write_bundle
from workspace.models import Project


@pytest.fixture
def earmark(monkeypatch, capsys, settings, tmp_path):
    """Gives a command line's exit status, output and errors. Any other exception would be a traceback."""
    monkeypatch.chdir(tmp_path)
    # Setting up logging a second time would close the streams that pytest reads.
    settings.LOGGING_CONFIG = None

    def earmark(line):
        monkeypatch.setattr(sys, "argv", ["earmark", *shlex.split(line)])
        try:
            main()
        except SystemExit as leaving:
            return leaving.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return earmark


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_listed_and_its_help_has_an_example_that_parses(earmark, name):
    assert f"\n  {name} " in earmark("--help")[1]
    status, printed, _ = earmark(f"{name} --help")
    example = shlex.split(printed.partition("example:")[2])
    assert (status, example[:2]) == (0, ["earmark", name])
    arguments = example[2 : example.index(">")] if ">" in example else example[2:]
    load_command_class(get_commands()[name], name).create_parser("earmark", name).parse_args(arguments)


BAD_INPUT = {
    "ingest streams": "path",
    "ingest new missing.vtt": "missing.vtt",
    "ingest new empty": "no transcripts",
    "ingest new talk.jsonl --language klingon!": "klingon",
    "ingest new talk.jsonl --clip-seconds 0": "at least 10",
    "ingest streams talk.jsonl --clip-seconds 60": "300 seconds",
    "ingest '' talk.jsonl": "name",
    "user ada --project new --role boss": "annotator",
    "user 'two words' --project new --role lead": "no spaces",
    "select stream": "the projects are streams",
    "select streams --min-words many": "many",
    "select streams --min-words 9 --max-words 3": "below the least",
    "queue streams --task poems": "summary",
    "queue streams --task summary --overlap 0": "overlap",
    "queue streams --task summary --sample nan": "sample",
    "queue streams --task summary --pool nobody": "nobody",
    "queue streams --task summary --keywords absent": "absent",
    "agreement streams --task summary --queue 9": "no summary queue",
    "release streams --out talk.jsonl": "choose a new folder",
    "release streams --out talk.jsonl/inside": "talk.jsonl",
    "serve --port 99999": "99999",
    "serve --port {taken}": "already in use",
    "train vqvae empty --out run": "not a release",
    "score nothing empty": "not a baseline",
    "predict lead missing.vtt": "missing.vtt",
}


def test_bad_input_gives_one_line_that_names_the_cause_and_changes_nothing(
    earmark, transactional_db, tmp_path
):
    (tmp_path / "empty").mkdir()
    write_bundle(tmp_path / "talk.jsonl", [recording("talk")])
    assert earmark("ingest streams talk.jsonl")[0] == 0
    unclear = {}
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for line, cause in BAD_INPUT.items():
            status, printed, errors = earmark(line.format(taken=taken.getsockname()[1]))
            if not status or printed or len(errors.splitlines()) != 1 or cause not in errors:
                unclear[line] = (status, printed, errors)
    assert not unclear, str(unclear)
    assert list(Project.objects.values_list("slug", "queues")) == [("streams", None)]
