"""Writes a release folder. The same data gives the same bytes."""

import hashlib
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import msgspec
from msgspec import Struct

from annotation.kinds.kind import ReleasedClip, Releasing
from annotation.kinds.registry import KINDS
from annotation.releases import format as layout
from annotation.releases.accepted import accepted_work
from corpus.models import Recording
from corpus.recordings import decode_utterances
from corpus.selection import Filters, Selection, require_clips, select
from corpus.splits import place_recordings
from corpus.transcript import SPLITS, Split
from workspace.errors import Conflict
from workspace.models import Project
from workspace.progress import QUIET, Progress
from workspace.shapes import plain

RECORDINGS = "recordings"


class ReleaseOptions(Struct, forbid_unknown_fields=True, kw_only=True):
    filters: Filters = Filters()
    keep_chitchat: bool = False
    media: bool = False
    """Whether to copy the media in."""


def write_release(
    project: Project, options: ReleaseOptions, out: Path, progress: Progress = QUIET
) -> layout.Manifest:
    """`out` appears whole or not at all. If it holds this very release already, it is left as it is."""
    occupied = out.exists() and (not out.is_dir() or any(out.iterdir()))
    if occupied and not (out / layout.MANIFEST).is_file():
        raise Conflict(f"{out} already holds other files; choose a new folder.")
    selection = select(project, options.filters)
    require_clips(selection)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as scratch:
        folder = Path(scratch, "release")
        manifest = _write_folder(project, options, selection, folder, progress)
        if not occupied:
            folder.replace(out)
        elif layout.release_hash(out) != layout.release_hash(folder):
            raise Conflict(f"{out} holds another release, and a release never changes; choose a new folder.")
    return manifest


class TableFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._hash, self._rows = file, hashlib.sha256(), 0

    def add(self, rows: Iterable[Struct]) -> None:
        for row in rows:
            line = msgspec.json.encode(row) + b"\n"
            self._file.write(line)
            self._hash.update(line)
            self._rows += 1

    def listing(self) -> layout.ReleasedFile:
        return layout.ReleasedFile(self._hash.hexdigest(), self._file.tell(), self._rows)


def _write_folder(
    project: Project, options: ReleaseOptions, selection: Selection, folder: Path, progress: Progress
) -> layout.Manifest:
    rule, splits = place_recordings(project, selection.recording_ids)
    labels, abstracts = accepted_work(project)
    # A project that has no labels of a kind is not told, for each recording, that it lacks one.
    kinds = [kind for kind in KINDS.values() if any(name == kind.name for _, name in labels)]
    selected = defaultdict(set)
    for clip in selection.clips:
        selected[clip.recording_id].add(clip.number)
    left_out: Counter[tuple[str, str]] = Counter()
    for step in selection.funnel:
        left_out["recordings", f"filter: {step.description}"] += step.removed_recordings
        left_out["clips", f"filter: {step.description}"] += step.removed_clips

    files: dict[str, layout.ReleasedFile] = {}
    with ExitStack() as stack:
        tables: dict[tuple[str, Split], TableFile] = {}
        for table in [RECORDINGS, *(kind.table for kind in KINDS.values())]:
            (folder / table).mkdir(parents=True)
            for split in SPLITS:
                tables[table, split] = TableFile(
                    stack.enter_context((folder / layout.table_file(table, split)).open("wb"))
                )
        recordings = sorted(
            (each for each in project.recordings.all() if each.pk in splits), key=lambda each: each.key
        )
        for done, recording in enumerate(recordings):
            progress.advance("Writing the release", done, len(recordings))
            split = splits[recording.pk]
            releasing = _read_recording(recording, selected[recording.pk], options, left_out)
            for kind in kinds:
                tables[kind.table, split].add(kind.release_rows(releasing, labels[recording.pk, kind.name]))
            media = _copy_media(recording, folder, files) if options.media and recording.media else ""
            tables[RECORDINGS, split].add(
                [_recording_row(recording, split, media, releasing, abstracts[recording.pk])]
            )
        files |= {layout.table_file(*name): table.listing() for name, table in tables.items()}

    manifest = layout.Manifest(
        format_version=layout.FORMAT_VERSION,
        project=project.slug,
        clip_seconds=project.clip_seconds,
        selection=plain(selection.filters),
        split_plan=plain(rule),
        left_out=[layout.LeftOut(what, why, count) for (what, why), count in left_out.items() if count],
        files=dict(sorted(files.items())),
    )
    layout.write_manifest(folder, manifest)
    return manifest


def _read_recording(
    recording: Recording, selected: set[int], options: ReleaseOptions, left_out: Counter[tuple[str, str]]
) -> Releasing:
    releasing = Releasing(recording.key, recording.language, [], {}, options.keep_chitchat, left_out, [])
    clips = recording.clips.order_by("number").values_list("number", "start_ms", "duration_ms", "utterances")
    for number, start_ms, duration_ms, stored in clips:
        utterances = list(map(layout.ReleasedUtterance.of, decode_utterances(stored)))
        releasing.utterances += utterances
        if number in selected:
            releasing.selected[number] = ReleasedClip(
                start_ms / 1000, (start_ms + duration_ms) / 1000, utterances
            )
    releasing.utterances.sort(key=attrgetter("index"))
    return releasing


def _recording_row(
    recording: Recording,
    split: Split,
    media: str,
    releasing: Releasing,
    abstracts: list[layout.RecordingAbstractRow],
) -> layout.RecordingRow:
    return layout.RecordingRow(
        id=recording.key,
        title=recording.title,
        description=recording.description,
        group=recording.group,
        split=split,
        language=recording.language,
        source_url=recording.source_url,
        licence=recording.licence,
        duration=recording.duration_ms / 1000,
        media=media,
        fingerprint=recording.fingerprint,
        selected_clips=list(releasing.selected),
        chitchat_clips=releasing.chitchat_clips,
        abstracts=abstracts,
        utterances=releasing.utterances,
    )


def _copy_media(recording: Recording, folder: Path, files: dict[str, layout.ReleasedFile]) -> str:
    name = f"media/{PurePosixPath(str(recording.media.name)).name}"
    if name not in files:
        (folder / "media").mkdir(exist_ok=True)
        with recording.media.open("rb") as source, (folder / name).open("w+b") as copy:
            shutil.copyfileobj(source, copy)
            size = copy.tell()
            copy.seek(0)
            files[name] = layout.ReleasedFile(hashlib.file_digest(copy, "sha256").hexdigest(), size)
    return name
