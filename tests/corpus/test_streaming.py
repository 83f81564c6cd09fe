"""Media with range requests."""

import pytest

from corpus.streaming import LARGEST_PIECE
from tests.cast import recording

SOUND = bytes(range(100))


@pytest.fixture
def fetch(team):
    team.ingest(recording("talk"))

    def fetch(headers, sound=SOUND):
        team.upload({"talk.wav": sound})
        return team.lead.get(f"/api/v1/recordings/{team.project.recordings.get().pk}/media/", headers=headers)

    return fetch


@pytest.mark.parametrize(
    ("wanted", "status", "content_range", "body"),
    [
        ("", 200, None, SOUND),
        ("bytes=0-", 206, "bytes 0-99/100", SOUND),
        ("bytes=0-0", 206, "bytes 0-0/100", SOUND[:1]),
        ("bytes=10-19", 206, "bytes 10-19/100", SOUND[10:20]),
        ("bytes=90-500", 206, "bytes 90-99/100", SOUND[90:]),
        ("bytes=-10", 206, "bytes 90-99/100", SOUND[90:]),
        ("bytes=-500", 206, "bytes 0-99/100", SOUND),
        ("bytes=100-", 416, "bytes */100", b""),
        ("bytes=-0", 416, "bytes */100", b""),
        ("bytes=20-10", 200, None, SOUND),
        ("pages=1-2", 200, None, SOUND),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_range_gives_those_bytes(fetch, wanted, status, content_range, body):
    response = fetch({"Range": wanted, "Accept": "audio/*"})
    assert (response.status_code, response.get("Content-Range"), response.getvalue()) == (
        status,
        content_range,
        body,
    )


def test_a_range_of_a_file_that_has_since_changed_gives_the_whole_new_file(fetch):
    old = fetch({"Range": "bytes=0-9"})
    assert (old["Content-Type"], old["Accept-Ranges"]) == ("audio/wav", "bytes")
    assert (
        fetch({"Range": "bytes=10-", "If-Range": old["ETag"]}, b"another sound").getvalue()
        == b"another sound"
    )


def test_an_open_range_of_a_long_file_comes_in_pieces(fetch):
    response = fetch({"Range": "bytes=0-"}, bytes(LARGEST_PIECE + 1))
    assert response["Content-Range"] == f"bytes 0-{LARGEST_PIECE - 1}/{LARGEST_PIECE + 1}"
