"""PostgreSQL's full-text index. It only narrows a search, so that both databases find the same recordings.

Its lexemes are Earmark's own words: PostgreSQL's parser and dictionaries would cut the text otherwise.
"""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from corpus.models import RecordingWords
from workspace.database import on_postgres

TABLE = RecordingWords._meta.db_table
# A lexeme holds 2 kB, and a vector 1 MB. A recording with more gets one lexeme, which every query finds.
LETTERS = 16
MOST_BYTES = 1_000_000
EVERYTHING = " "

INDEX = f"""
CREATE OR REPLACE FUNCTION earmark_lexemes(words text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT array_to_tsvector(CASE
        WHEN sum(octet_length(word) + 4) > {MOST_BYTES} THEN ARRAY['{EVERYTHING}']
        ELSE coalesce(array_agg(word), '{{}}')
    END)
    FROM (SELECT DISTINCT left(each, {LETTERS}) FROM string_to_table(words, ' ') each) AS found (word)
    WHERE word <> ''
);
ALTER TABLE {TABLE} ADD COLUMN IF NOT EXISTS lexemes tsvector
    GENERATED ALWAYS AS (earmark_lexemes(title || ' ' || description || ' ' || transcript)) STORED;
CREATE INDEX IF NOT EXISTS recording_lexemes ON {TABLE} USING gin (lexemes);
"""


def add_search_index(**_: object) -> None:
    """After migrating. No model can declare it, since SQLite has no such column."""
    if on_postgres() and TABLE in connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute(INDEX)


def might_hold(terms: Iterable[str]) -> Q:
    """The recordings that have a word beginning with each word of the terms."""
    if not on_postgres():
        return Q()
    words = dict.fromkeys(word[:LETTERS] for term in terms for word in term.split(" ") if word)
    quoted = (word.replace("\\", "\\\\").replace("'", "''") for word in words)
    query = " & ".join(f"'{word}':*" for word in quoted) + f" | '{EVERYTHING}'"
    return Q(pk__in=RawSQL(f"SELECT recording_id FROM {TABLE} WHERE lexemes @@ %s::tsquery", [query]))
