"""A release in the libraries that researchers load it with, for real and offline."""

import json

import datasets
import mlcroissant
import pandas
import pyarrow.parquet
import pytest

from annotation.releases import tables
from corpus.transcript import SPLITS
from tests.cast import recording, summary

PARAGRAPHS = {"task": "paragraphs", "segments": [{"first": 0, "keyphrases": ["clouds", "sea"]}, {"first": 5}]}
CHAPTERS = {"task": "chapters", "segments": [{"first": 0, "keyphrases": ["Skies"]}]}
BARE_CHAPTERS = {"task": "chapters", "segments": [{"first": 0}]}
# No recording is in validation, and the lists that train fills are empty in test.
RECORDINGS = [
    recording("a", split="train", annotations=[summary("zoe", [1], abstract="Sky."), PARAGRAPHS, CHAPTERS]),
    recording("b", split="test", title="2024-01-01", annotations=[summary("zoe", [2]), BARE_CHAPTERS]),
]
TABLES = ["recordings", "summaries", "paragraphs", "chapters"]


@pytest.fixture
def load(monkeypatch, tmp_path):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda folder, table, **how: datasets.load_dataset(
        str(folder), table, cache_dir=str(tmp_path / "cache"), **how
    )


@pytest.fixture
def folder(team, released):
    team.ingest(*RECORDINGS)
    return released()


def rows(folder, table, split):
    return [json.loads(line) for line in (folder / table / f"{split}.jsonl").read_bytes().splitlines()]


def test_datasets_gives_the_rows_of_every_split_that_has_any(folder, load):
    for table in TABLES:
        expected = {split: some for split in SPLITS if (some := rows(folder, table, split))}
        assert expected
        assert {split: list(some) for split, some in load(folder, table).items()} == expected


def test_an_empty_table_streams_as_empty_and_does_not_keep_the_others_from_loading(team, released, load):
    team.ingest(recording("unlabelled", language="no"))
    folder = released()
    assert load(folder, "recordings")["train"]["id"] == ["unlabelled"]
    assert [list(some) for some in load(folder, "summaries", streaming=True).values()] == [[], [], []]


def test_pandas_reads_both_forms_and_an_empty_split_keeps_its_columns(folder):
    for table in TABLES:
        columns = list(rows(folder, table, "train")[0])
        assert list(pandas.read_json(folder / table / "train.jsonl", lines=True)) == columns
        for split in SPLITS:
            frame = pandas.read_parquet(folder / "parquet" / f"{table}-{split}.parquet")
            assert (list(frame), len(frame)) == (columns, len(rows(folder, table, split)))


def test_croissant_validates_and_reads_the_rows(folder):
    dataset = mlcroissant.Dataset(folder / "croissant.json")
    assert not dataset.metadata.issues.errors
    assert {table: len(list(dataset.records(table))) for table in TABLES} == dict.fromkeys(TABLES, 2)
    assert {
        (row["summaries/split"], *row["summaries/reference"]["summaries/reference/extract"])
        for row in dataset.records("summaries")
    } == {(b"train", 1), (b"test", 2)}


def test_rows_that_are_longer_than_a_block_are_all_there_in_order(team, released, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_BYTES", 100)
    labels = [summary("zoe", list(range(30)))]
    team.ingest(*(recording(key, clips=3, split="train", annotations=labels) for key in "abcdefghi"))
    folder = released()
    file = pyarrow.parquet.ParquetFile(folder / "parquet/summaries-train.parquet")
    assert (file.num_row_groups, file.read().to_pylist()) == (9, rows(folder, "summaries", "train"))


def test_a_recording_of_over_a_megabyte_is_released(team, released):
    long = recording("a", clips=60, split="train")
    for utterance in long["utterances"]:
        utterance["text"] += " extraordinarily" * 250
    team.ingest(long | {"recognised": long["utterances"]})
    folder = released()
    assert (folder / "recordings/train.jsonl").stat().st_size > 2**20
    stored = pyarrow.parquet.read_table(folder / "parquet/recordings-train.parquet")
    assert stored.to_pylist() == rows(folder, "recordings", "train")
