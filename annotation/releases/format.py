"""The files of a release folder, and how to read them without a database. Times are seconds."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from corpus.transcript import SPLITS, Split, Utterance
from workspace.errors import Refused

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CARD = "README.md"
CROISSANT = "croissant.json"
RECORDINGS = "recordings"

Row = TypeVar("Row")


class ReleasedUtterance(Struct, gc=False):
    index: int
    start: float
    end: float
    speaker: str
    text: str
    word_count: int
    estimated: bool


def released_utterances(utterances: Iterable[Utterance]) -> list[ReleasedUtterance]:
    return [
        ReleasedUtterance(
            u.index, u.start_ms / 1000, u.end_ms / 1000, u.speaker, u.text, u.word_count, u.estimated
        )
        for u in utterances
    ]


class SummaryLabelRow(Struct):
    annotator: str
    """A pseudonym."""
    extract: list[int]
    abstract: str
    chitchat: bool
    model_made: bool
    suggestion_shown: bool = False
    """Its author saw a model's suggestion."""


class SummaryRow(Struct):
    """One labelled clip, in the table `summaries`."""

    recording: str
    clip: int
    start: float
    end: float
    language: str
    utterances: list[ReleasedUtterance]
    reference: SummaryLabelRow
    labels: list[SummaryLabelRow]
    """Every accepted label: the reference, then the rest, earliest first."""


class Keyphrase(Struct):
    text: str
    present: bool
    """Whether its stemmed words occur together in the row's text."""


class HostedKeyphrase(Keyphrase):
    host: str | None
    """The first sentence of its paragraph that holds it."""


class LabelledSegment(Struct):
    first: int
    last: int
    keyphrases: list[str]
    off_topic: bool


class SegmentsLabelRow(Struct):
    annotator: str
    model_made: bool
    segments: list[LabelledSegment]
    """Those of this person's segments that overlap the row's."""
    suggestion_shown: bool = False
    """Its author saw a model's suggestion."""


class SegmentRow(Struct):
    """One segment of a recording's reference label. Alone, it is a row of the table `paragraphs`."""

    recording: str
    first: int
    last: int
    """The position of its last utterance, which it includes."""
    start: float
    end: float
    language: str
    text: str
    keyphrases: list[Keyphrase]
    """Most important first."""
    off_topic: bool
    annotator: str
    labels: list[SegmentsLabelRow]
    """Every accepted label: the reference, then the rest, earliest first."""


class ChapterParagraph(Struct):
    first: int
    last: int
    keyphrases: list[HostedKeyphrase]
    off_topic: bool


class ChapterRow(SegmentRow):
    """A row of the table `chapters`."""

    paragraphs: list[ChapterParagraph]
    """Empty where the recording has no paragraph label."""


class RecordingAbstractRow(Struct):
    annotator: str
    text: str


class RecordingRow(Struct):
    """One selected recording, labelled or not, in the table `recordings`. It is also a valid bundle line."""

    id: str
    title: str
    description: str
    group: str
    split: Split
    language: str
    source_url: str
    licence: str
    duration: float
    media: str
    fingerprint: str
    """A hash of the transcript's words, equal for identical transcripts whatever their ids."""
    selected_clips: list[int]
    chitchat_clips: list[int]
    abstracts: list[RecordingAbstractRow]
    utterances: list[ReleasedUtterance]
    transcribed_by: str = ""
    """The model that made `utterances`, where one is known to have."""
    recognised_by: str = ""
    """The model that made `recognised`."""
    recognised: list[ReleasedUtterance] = []
    """What a speech recogniser heard, beside `utterances`. No label points at these."""


class ReleasedFile(Struct, omit_defaults=True):
    sha256: str
    bytes: int
    rows: int | None = None


class LeftOut(Struct):
    what: str
    why: str
    count: int


class Manifest(Struct, omit_defaults=True):
    format_version: int
    project: str
    clip_seconds: int
    selection: dict[str, Any]
    split_plan: dict[str, Any]
    left_out: list[LeftOut]
    files: dict[str, ReleasedFile]
    """Keyed by path inside the folder, such as `summaries/train.jsonl`."""
    withdrawn: str | None = None
    """The reason, once its files were removed."""


def table_file(table: str, split: Split) -> str:
    return f"{table}/{split}.jsonl"


def parquet_file(table: str, split: str) -> str:
    return f"parquet/{table}-{split}.parquet"


def listing_of(path: Path) -> ReleasedFile:
    with path.open("rb") as file:
        return ReleasedFile(hashlib.file_digest(file, "sha256").hexdigest(), file.tell())


def row_counts(manifest: Manifest) -> dict[str, dict[Split, int]]:
    tables = dict.fromkeys(
        name.partition("/")[0] for name, file in manifest.files.items() if file.rows is not None
    )
    return {
        table: {split: manifest.files[table_file(table, split)].rows or 0 for split in SPLITS}
        for table in tables
    }


def filled_splits(manifest: Manifest) -> dict[str, list[Split]]:
    """Each table's splits that have rows."""
    return {table: [split for split in SPLITS if rows[split]] for table, rows in row_counts(manifest).items()}


def read_manifest(release: Path) -> Manifest:
    try:
        fields = msgspec.json.decode((release / MANIFEST).read_bytes(), type=dict[str, Any])
        if fields.get("format_version") != FORMAT_VERSION:
            raise Refused(f"{release} has a release format that this version of Earmark does not know.")
        return msgspec.convert(fields, Manifest)
    except OSError:
        raise Refused(f"{release} is not a release folder: it has no {MANIFEST}.") from None
    except msgspec.DecodeError as error:
        raise Refused(f"{release / MANIFEST} is damaged: {error}.") from None


def write_manifest(release: Path, manifest: Manifest) -> None:
    partial = release / f"{MANIFEST}.partial"
    partial.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    partial.replace(release / MANIFEST)


def release_hash(release: Path) -> str:
    """Identifies a release by its content, since the manifest holds the hash of every other file."""
    return hashlib.sha256((release / MANIFEST).read_bytes()).hexdigest()


def read_table(release: Path, table: str, split: Split, row_type: type[Row]) -> Iterator[Row]:
    """The rows of one split, after checking the file against the manifest."""
    name = table_file(table, split)
    manifest = read_manifest(release)
    if manifest.withdrawn:
        raise Refused(f"{release} was withdrawn: {manifest.withdrawn}")
    listed = manifest.files.get(name)
    if listed is None or not (release / name).is_file():
        raise Refused(f"{release} has no {name}.")
    with (release / name).open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != listed.sha256:
            raise Refused(f"{release / name} was changed after the release was made.")
        file.seek(0)
        yield from map(msgspec.json.Decoder(row_type).decode, file)


class _Named(Struct):
    id: str


def holds_recording(release: Path, key: str) -> bool:
    return any(row.id == key for split in SPLITS for row in read_table(release, RECORDINGS, split, _Named))


def withdraw(release: Path, reason: str) -> None:
    """Removes the files that the manifest lists, and leaves it with the reason."""
    manifest = read_manifest(release)
    write_manifest(release, msgspec.structs.replace(manifest, withdrawn=reason))
    for name in manifest.files:
        if (release / name).resolve().is_relative_to(release.resolve()):
            (release / name).unlink(missing_ok=True)
