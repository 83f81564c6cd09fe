"""Reads a file's recordings, gives them their ids, and stores them whole or not at all."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import F

from annotation.imported_labels import Incoming, incoming_labels, store_labels
from annotation.ingest.batch import Reading
from annotation.ingest.names import free_id
from annotation.ingest.report import Estimated, FileReport
from annotation.labels import has_work
from annotation.project_settings import ProjectChanges
from corpus import recordings
from corpus.library import library
from corpus.liveness import stream_of
from corpus.media import link_kind, name_media
from corpus.models import Recording
from corpus.readers import BadFile
from corpus.recordings import Prepared
from corpus.transcript import DEFAULT_CLIP_SECONDS, Transcript
from workspace.errors import Conflict, Refused
from workspace.models import Project
from workspace.projects import ensure_saved
from workspace.shapes import parse


class Arrival(NamedTuple):
    prepared: Prepared
    labels: list[Incoming]
    line: int | None


class Arrivals:
    """The recordings that a project has, and those that the files of this run have brought so far."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.known = {each.key: each for each in project.recordings.all()} if project.pk else {}
        self.arrived: dict[str, Recording] = {}
        self.settled_labels: set[int] = set()
        self.own_clip_seconds = project.clip_seconds

    def read(self, reading: Reading, report: FileReport) -> Iterator[tuple[Transcript, Arrival]]:
        for position, transcript in enumerate(reading.transcripts()):
            if not (position or self.known):
                self._take_clip_length(transcript, report.file)
            prepared = recordings.prepare_recording(self.project, transcript)
            new = prepared.recording
            new.source_file, new.media_kind = reading.source.name, link_kind(new.media_name)
            if reading.is_named_after_file(transcript):
                self._choose_id(new, reading)
            try:
                other = self.arrived.get(new.key, new)
                if other.digest != new.digest:
                    raise Refused(
                        f"{other.source_file} has another transcript with the id {new.key}; rename one"
                    )
                labels = list(incoming_labels(transcript, self.project.clip_seconds))
            except Refused as refusal:
                raise BadFile(report.file, transcript.line, str(refusal)) from None
            if new.estimated_count:
                report.estimated.append(
                    Estimated(new.key, [each.index for each in transcript.utterances if each.estimated])
                )
            yield transcript, Arrival(prepared, labels, transcript.line)

    def accept(self, new: list[Recording]) -> None:
        for recording in new:
            self.known[recording.key] = self.arrived[recording.key] = recording

    def _take_clip_length(self, first: Transcript, file: str) -> None:
        """An empty project that has the default length takes that of an exported one."""
        if self.own_clip_seconds == DEFAULT_CLIP_SECONDS:
            try:
                exported = parse({"clip_seconds": first.clip_seconds}, ProjectChanges).clip_seconds
            except Refused as refusal:
                raise BadFile(file, first.line, str(refusal).removesuffix(".")) from None
            self.project.clip_seconds = exported or DEFAULT_CLIP_SECONDS

    def _choose_id(self, new: Recording, reading: Reading) -> None:
        key = free_id(reading.plain_id, new, reading.depth, self.known, self.arrived)
        # A bundle's id is its own, even where its file is named after it.
        if key != new.key and reading.inspect().recut:
            new.key, new.title = key, key if new.title == new.key else new.title


def ingest_transcripts(arrivals: Arrivals, reading: Reading) -> FileReport:
    report = FileReport(reading.source.name)
    read = [arrival for _, arrival in arrivals.read(reading, report)]
    _store(arrivals, read, report)
    new = [arrival.prepared.recording for arrival in read]
    arrivals.accept(new)
    report.summary = f"{report.counts_in_words()}{identity_in_words(new, arrivals.project)}"
    report.summary += report.estimates_in_words()
    return report


def identity_in_words(new: list[Recording], project: Project) -> str:
    if len(new) != 1:
        return ""
    language = "" if new[0].language == project.language else f", and its language is {new[0].language}"
    return f" Its id is “{new[0].key}”{language}."


def check_replaceable(recording: Recording, file: str, line: int | None) -> None:
    if stream_of(recording):
        raise BadFile(
            file, line, f"{recording.key} is live, so its transcript cannot be replaced; end it first"
        )
    if has_work(Recording.objects.filter(pk=recording.pk)):
        cause = f"{recording.key} has labels or work in hand, so its transcript cannot be replaced"
        raise BadFile(file, line, f"{cause}; give the new one another id")


@transaction.atomic
def _store(run: Arrivals, arrivals: list[Arrival], report: FileReport) -> None:
    project, cut_at = run.project, run.project.clip_seconds
    ensure_saved(project)
    if project.clip_seconds == run.own_clip_seconds != cut_at and not project.recordings.exists():
        project.clip_seconds = cut_at
        project.save(update_fields=["clip_seconds"])
    if project.clip_seconds != cut_at:
        raise Conflict(f"{report.file}: the clip length was changed meanwhile; ingest the file again.")
    keys = [arrival.prepared.recording.key for arrival in arrivals]
    stored = {recording.key: recording for recording in project.recordings.filter(key__in=keys)}
    placed = dict(library(project).filter(key__in=keys).values_list("key", F("split")))
    new, labels = [], []
    for prepared, its_labels, line in arrivals:
        recording = stored.get(prepared.recording.key)
        # An export declares the split that a recording is in, which is no news to its own project.
        if recording and prepared.recording.declared_split == placed[recording.key]:
            prepared.recording.declared_split = ""
        labels.append((recording or prepared.recording, its_labels))
        heard = bool(
            recording and prepared.recognised and recordings.keep_recognised(recording, prepared.recognised)
        )
        if recording is None:
            new.append(prepared)
        elif recording.digest == prepared.recording.digest:
            changed = _update_details(recording, prepared.recording) or heard
            report.updated += changed
            report.unchanged += not changed
            continue
        else:
            check_replaceable(recording, report.file, line)
            _update_details(recording, prepared.recording)
            recordings.replace_transcript(recording, prepared)
            report.replaced += 1
        report.clips += len(prepared.clips)
        report.utterances += prepared.recording.utterance_count
    recordings.insert_recordings(new)
    report.added = len(new)
    rows = store_labels(project, labels, run.settled_labels)
    report.labels, report.revised_labels = len(rows), sum(row.revision > 1 for row in rows)


def _update_details(stored: Recording, incoming: Recording) -> bool:
    """Media has rules of its own for what may displace what."""
    renamed = name_media(stored, incoming.media_name)
    incoming.media_name = stored.media_name
    return recordings.update_details(stored, incoming) or renamed
