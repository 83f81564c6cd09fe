"""Writes a release folder. The same data gives the same bytes."""

import glob
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from annotation.kinds.kind import ClipFacts, ReleasedClip, Releasing
from annotation.kinds.registry import DATASET_KINDS
from annotation.releases import format as layout
from annotation.releases.accepted import accepted_work, unaccepted_labels
from annotation.releases.description import Description
from annotation.releases.media import MediaCopies
from corpus.liveness import ended_only
from corpus.models import Clip, Recording
from corpus.recordings import Recognised, decode_utterances, in_order, recognised_of
from corpus.selection import Filters, Selection, require_clips, select
from corpus.splits import place_recordings
from corpus.transcript import Split, number_speakers
from workspace.errors import Conflict
from workspace.files import sync
from workspace.models import Project
from workspace.progress import QUIET, Progress
from workspace.shapes import plain

RECORDINGS_A_QUERY = 10
ROW_SHAPES = {layout.RECORDINGS: layout.RecordingRow} | {
    kind.table: kind.row_shape for kind in DATASET_KINDS.values()
}


class StoredClip(NamedTuple):
    id: int
    recording_id: int
    start_ms: int
    utterances: bytes
    number: int
    duration_ms: int
    utterance_count: int
    word_count: int
    speech_ms: int

    @property
    def facts(self) -> ClipFacts:
        return ClipFacts(self.number, self.duration_ms, self.utterance_count, self.word_count, self.speech_ms)


class ReleaseOptions(Struct, forbid_unknown_fields=True, kw_only=True):
    filters: Filters = Filters()
    keep_chitchat: bool = False
    media: bool = False
    """Whether to copy the media in."""
    replace_speakers: bool = False
    """Number each recording's speakers. Names that are spoken in the text stay."""


def write_release(
    project: Project, options: ReleaseOptions, out: Path, progress: Progress = QUIET
) -> layout.Manifest:
    """`out` appears whole or not at all. If it holds this very release already, it is left as it is."""
    occupied = out.exists() and (not out.is_dir() or any(out.iterdir()))
    if occupied and not (out / layout.MANIFEST).is_file():
        raise Conflict(f"{out} already holds other files; choose a new folder.")
    selection = ended_only(project, select(project, options.filters))
    require_clips(selection)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_scratch_prefix(out), dir=out.parent) as scratch:
        folder = Path(scratch, "release")
        manifest = _write_folder(project, options, selection, folder, progress)
        if not occupied:
            sync(*folder.rglob("*"), folder)
            folder.replace(out)
            sync(out.parent)
        elif layout.release_hash(out) != layout.release_hash(folder):
            raise Conflict(f"{out} holds another release, and a release never changes; choose a new folder.")
    return manifest


def remove_parts(out: Path) -> None:
    """What a process that was killed had written towards `out`."""
    for part in out.parent.glob(f"{glob.escape(_scratch_prefix(out))}*"):
        shutil.rmtree(part, ignore_errors=True)


def _scratch_prefix(out: Path) -> str:
    return f".{out.name}-"


def _write_folder(
    project: Project, options: ReleaseOptions, selection: Selection, folder: Path, progress: Progress
) -> layout.Manifest:
    # pyarrow takes 40 MB, which the web process should not pay for.
    from annotation.releases.tables import Tables

    rule, splits = place_recordings(project, selection.recording_ids, selection.filters.first_split_rule)
    labels, abstracts = accepted_work(project)
    # A project that has no labels of a kind is not told, for each recording, that it lacks one.
    kinds = [kind for kind in DATASET_KINDS.values() if any(name == kind.name for _, name in labels)]
    selected = defaultdict(set)
    for clip in selection.clips:
        selected[clip.recording_id].add(clip.number)
    left_out: Counter[tuple[str, str]] = Counter()
    for step in selection.funnel:
        left_out["recordings", f"filter: {step.description}"] += step.removed_recordings
        left_out["clips", f"filter: {step.description}"] += step.removed_clips

    left_out += unaccepted_labels(project, splits)

    description, copies = Description(project, options.replace_speakers), MediaCopies(folder, left_out)
    recordings = sorted(
        (each for each in project.recordings.all() if each.pk in splits), key=attrgetter("key")
    )
    recognised = set(project.recordings.filter(recognised__isnull=False).values_list("pk", flat=True))
    with Tables(folder, ROW_SHAPES) as tables:
        for done, (recording, clips) in enumerate(_with_clips(recordings)):
            progress.advance("Writing the release", done, len(recordings))
            split = splits[recording.pk]
            releasing = _read_recording(recording, clips, selected[recording.pk], options, left_out)
            labelled = {}
            for kind in kinds:
                its_labels = labels[recording.pk, kind.name]
                labelled[kind.table] = list(kind.release_rows(releasing, its_labels))
                description.add_labels(kind.name, recording.key, its_labels, labelled[kind.table])
            media = copies.copy(recording) if options.media else ""
            heard = recognised_of(recording) if recording.pk in recognised else Recognised("", [])
            if options.replace_speakers:
                number_speakers(heard.utterances)
            row = _recording_row(recording, split, media, releasing, abstracts[recording.pk], heard)
            tables.add(row, labelled)
            description.add_recording(recording, split, heard.by, {clip.id: clip.facts for clip in clips})
        tables.start_finishing()
        # Measured while the last blocks are being written.
        works = list(description.works())
        files = tables.finish() | copies.files

    manifest = layout.Manifest(
        format_version=layout.FORMAT_VERSION,
        project=project.slug,
        clip_seconds=project.clip_seconds,
        selection=plain(selection.filters),
        split_plan=plain(rule),
        left_out=[layout.LeftOut(what, why, count) for (what, why), count in left_out.items() if count],
        files=dict(sorted(files.items())),
    )
    for name, content in description.files(manifest, ROW_SHAPES, works).items():
        (folder / name).write_bytes(content)
        manifest.files[name] = layout.listing_of(folder / name)
    layout.write_manifest(folder, manifest)
    return manifest


def _with_clips(recordings: list[Recording]) -> Iterator[tuple[Recording, list[StoredClip]]]:
    """Several are read by one query, since building a query takes longer than reading a recording."""
    for first in range(0, len(recordings), RECORDINGS_A_QUERY):
        some = recordings[first : first + RECORDINGS_A_QUERY]
        rows = Clip.objects.filter(recording__in=some).order_by("recording_id", "number")
        clips = defaultdict(list)
        for clip in map(StoredClip._make, rows.values_list(*StoredClip._fields)):
            clips[clip.recording_id].append(clip)
        yield from ((recording, clips[recording.pk]) for recording in some)


def _read_recording(
    recording: Recording,
    clips: list[StoredClip],
    selected: set[int],
    options: ReleaseOptions,
    left_out: Counter[tuple[str, str]],
) -> Releasing:
    if not clips:
        raise Conflict(f"{recording.key} was erased meanwhile. Make the release again.")
    releasing = Releasing(recording.key, recording.language, [], {}, options.keep_chitchat, left_out, [])
    decoded = [decode_utterances(clip.utterances) for clip in clips]
    if options.replace_speakers:
        number_speakers(in_order(decoded))
    for clip, inside in zip(clips, decoded, strict=True):
        utterances = layout.released_utterances(inside)
        releasing.utterances += utterances
        if clip.number in selected:
            start, end = clip.start_ms / 1000, (clip.start_ms + clip.duration_ms) / 1000
            releasing.selected[clip.number] = ReleasedClip(start, end, utterances)
    releasing.utterances.sort(key=attrgetter("index"))

    return releasing


def _recording_row(
    recording: Recording,
    split: Split,
    media: str,
    releasing: Releasing,
    abstracts: list[layout.RecordingAbstractRow],
    heard: Recognised,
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
        transcribed_by=recording.transcribed_by,
        recognised_by=heard.by,
        recognised=layout.released_utterances(heard.utterances),
    )
