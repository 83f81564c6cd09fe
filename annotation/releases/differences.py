"""What changed from one release to another. It needs no database.

Pseudonyms hold within one release only, so labels are compared by what they say and not by who made them.
"""

import hashlib
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from annotation.releases.format import RecordingRow, read_manifest, read_table, row_counts
from corpus.transcript import SPLITS, Split
from workspace.progress import QUIET, Progress

# The columns of `recordings` that are compared as they are.
DETAILS = ("title", "description", "group", "language", "source_url", "licence", "duration", "media")


class Placed(Struct):
    recording: str
    split: Split


class Changed(Struct):
    recording: str
    parts: list[str]


class Moved(Struct):
    recording: str
    before: Split
    after: Split


class RecordingLabels(Struct):
    recording: str
    added: int
    removed: int
    changed: int


class TableLabels(Struct):
    """Counts of labels. One has changed where a clip or a recording both lost a label and gained one."""

    table: str
    before: int
    after: int
    added: int
    removed: int
    changed: int
    recordings: list[RecordingLabels]


class Setting(Struct):
    name: str
    before: str
    after: str


class Differences(Struct):
    same: bool
    settings: list[Setting]
    added: list[Placed]
    removed: list[Placed]
    changed: list[Changed]
    moved: list[Moved]
    labels: list[TableLabels]


class _Recording(NamedTuple):
    split: Split
    parts: dict[str, bytes]


class _LabelledRow(Struct):
    recording: str
    labels: list[dict[str, Any]]
    clip: int | None = None


Labelled = dict[tuple[str, int | None], list[bytes]]
"""The hash of each label, earliest first, by recording and clip."""


def compare_releases(before: Path, after: Path, progress: Progress = QUIET) -> Differences:
    settings_before, settings_after = _settings(before), _settings(after)
    progress.advance("Comparing recordings", 0, 1)
    old, new = _recordings(before), _recordings(after)
    kept = sorted(old.keys() & new.keys())
    tables = dict.fromkeys([*row_counts(read_manifest(before)), *row_counts(read_manifest(after))])
    labels = []
    for done, table in enumerate(each for each in tables if each != "recordings"):
        progress.advance("Comparing labels", done, len(tables) - 1)
        labels.append(_compare_labels(table, _labels(before, table), _labels(after, table)))
    found = Differences(
        same=False,
        settings=[
            Setting(name, settings_before.get(name, "not set"), settings_after.get(name, "not set"))
            for name in settings_before | settings_after
            if settings_before.get(name) != settings_after.get(name)
        ],
        added=[Placed(key, new[key].split) for key in sorted(new.keys() - old.keys())],
        removed=[Placed(key, old[key].split) for key in sorted(old.keys() - new.keys())],
        changed=[
            Changed(key, parts)
            for key in kept
            if (parts := [name for name, part in old[key].parts.items() if part != new[key].parts[name]])
        ],
        moved=[
            Moved(key, old[key].split, new[key].split) for key in kept if old[key].split != new[key].split
        ],
        labels=[each for each in labels if each.before or each.after],
    )
    relabelled = any(each.recordings for each in labels)
    found.same = not (
        relabelled or found.settings or found.added or found.removed or found.changed or found.moved
    )
    return found


def _settings(release: Path) -> dict[str, str]:
    manifest = read_manifest(release)
    settings = (
        {"clip_seconds": manifest.clip_seconds}
        | {f"filter: {name}": value for name, value in manifest.selection.items()}
        | {f"split plan: {name}": value for name, value in manifest.split_plan.items()}
    )
    return {name.replace("_", " "): _in_words(value) for name, value in settings.items()}


def _in_words(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value).removesuffix(".0")


def _recordings(release: Path) -> dict[str, _Recording]:
    return {
        row.id: _Recording(split, {name: _hash(part) for name, part in _parts(row).items()})
        for split in SPLITS
        for row in read_table(release, "recordings", split, RecordingRow)
    }


def _parts(row: RecordingRow) -> dict[str, object]:
    return {name.replace("_", " "): getattr(row, name) for name in DETAILS} | {
        "text": [each.text for each in row.utterances],
        "times": [(each.start, each.end, each.estimated) for each in row.utterances],
        "speakers": [each.speaker for each in row.utterances],
        "selected clips": row.selected_clips,
        "chit-chat clips": row.chitchat_clips,
        "abstracts": [each.text for each in row.abstracts],
    }


def _labels(release: Path, table: str) -> Labelled:
    """A label of a whole recording is spread over its rows, and is put together again here."""
    pieces: defaultdict[tuple[str, int | None], defaultdict[int, set[bytes]]]
    pieces = defaultdict(lambda: defaultdict(set))
    for split in SPLITS:
        for row in read_table(release, table, split, _LabelledRow):
            for rank, label in enumerate(row.labels):
                label.pop("annotator")
                segments = label.pop("segments", [])
                pieces[row.recording, row.clip][rank].update(map(_hash, [label, *segments]))
    return {subject: [_hash(sorted(own)) for own in ranks.values()] for subject, ranks in pieces.items()}


def _compare_labels(table: str, old: Labelled, new: Labelled) -> TableLabels:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for subject in old | new:
        before, after = old.get(subject, []), new.get(subject, [])
        if before != after:
            lost, gained = (
                (Counter(before) - Counter(after)).total(),
                (Counter(after) - Counter(before)).total(),
            )
            # The same labels in another order give another reference, which is a change too.
            changed = min(lost, gained) if lost or gained else int(before[0] != after[0])
            counts[subject[0]] += Counter(added=gained - changed, removed=lost - changed, changed=changed)
    recordings = [
        RecordingLabels(key, own["added"], own["removed"], own["changed"])
        for key, own in sorted(counts.items())
        if own
    ]
    return TableLabels(
        table=table,
        before=sum(map(len, old.values())),
        after=sum(map(len, new.values())),
        added=sum(each.added for each in recordings),
        removed=sum(each.removed for each in recordings),
        changed=sum(each.changed for each in recordings),
        recordings=recordings,
    )


def _hash(value: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(value)).digest()
