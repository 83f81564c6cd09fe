"""The three variables that name services."""

import pytest

from earmark.settings import database_at, storage_at

pytest.importorskip("psycopg2", reason="needs the services extra")


def test_a_database_address_is_decoded_and_its_options_reach_the_driver():
    database = database_at("postgres://ann:p%40ss%2F@db.example.org:6543/speech?sslmode=verify-full")
    parts = [database[name] for name in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert parts == ["ann", "p@ss/", "db.example.org", 6543, "speech"]
    assert database["OPTIONS"]["sslmode"] == "verify-full"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("s3://talks", ["talks", "", None, None, None]),
        ("s3://talks/a/b/?region=eu-west-1", ["talks", "a/b", None, "eu-west-1", None]),
        (
            "https://K:s%2Fs@s3.example.org:9000/talks/a",
            ["talks", "a", "https://s3.example.org:9000", None, "s/s"],
        ),
    ],
)
def test_a_storage_address_gives_bucket_folder_server_and_keys(url, expected):
    names = ("bucket_name", "location", "endpoint_url", "region_name", "secret_key")
    assert list(map(storage_at(url)["OPTIONS"].get, names)) == expected


@pytest.mark.parametrize(
    ("read", "url"),
    [
        (database_at, "mysql://ann:hidden@db.example.org/speech"),
        (database_at, "postgresql://ann:hidden/x@db.example.org/speech"),
        (database_at, "postgresql://ann:hidden@db.example.org"),
        (storage_at, "https://K:hidden@s3.example.org"),
        (storage_at, "/var/hidden"),
    ],
)
def test_a_wrong_address_is_refused_without_being_repeated(read, url):
    with pytest.raises(SystemExit, match="_URL must") as refusal:
        read(url)
    assert "hidden" not in str(refusal.value)
