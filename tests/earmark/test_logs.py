import json
import logging
import sys

import pytest
from django.urls import get_resolver

from earmark.logs import JsonFormatter, TextFormatter, without_secrets

SECRET = "s3cr3t-Zq9_s3cr3t-Zq9"


def test_the_key_of_every_link_is_hidden():
    routes = [f"/{each.pattern}" for each in get_resolver().url_patterns if "<str:key>" in str(each.pattern)]
    assert len(routes) >= 4
    assert [each for each in routes if SECRET in without_secrets(each.replace("<str:key>", SECRET))] == []


@pytest.mark.parametrize("formatter", [TextFormatter(), JsonFormatter()])
@pytest.mark.parametrize(
    "text",
    [
        f"Error handling request GET /single-sign-on/return/?state=1&code={SECRET}",
        f"Cannot connect to redis://:{SECRET}@redis:6379/0",
        f"Invalid HTTP header: 'Authorization: Token {SECRET}'",
        f"duplicate key\nDETAIL:  Key (session_key)=({SECRET}) already exists.",
        "the password pass/word was refused",
    ],
)
def test_neither_a_message_nor_a_traceback_shows_a_secret(formatter, text, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgresql://ann:pass%2Fword@db/speech")
    try:
        raise ValueError(text)
    except ValueError:
        record = logging.LogRecord("any", logging.ERROR, "", 0, "%s", (text,), sys.exc_info())
    line = formatter.format(record)
    assert (SECRET in line, "pass/word" in line, line.count("[hidden]")) == (False, False, 2)


def test_any_text_stays_on_one_line_of_json():
    line = JsonFormatter().format(logging.makeLogRecord({"msg": 'a\n"b" \ud800', "levelname": "INFO"}))
    assert ("\n" in line, json.loads(line)["message"]) == (False, 'a\n"b" ?')
