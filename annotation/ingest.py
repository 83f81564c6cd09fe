"""Ingest: transcripts with their labels, and media. Each file is stored whole or not at all."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from msgspec import Struct

from annotation.imported_labels import Incoming, incoming_labels, store_labels
from annotation.labels import has_work
from annotation.tasks import fill_queues
from corpus import recordings
from corpus.media import attach_media, media_type
from corpus.models import Recording
from corpus.readers import BadFile, read_file
from corpus.recordings import Prepared
from workspace.errors import Conflict, Refused
from workspace.jobs.lifecycle import submit_job
from workspace.jobs.uploads import keep_uploads, kept_upload
from workspace.models import Job, Project, User
from workspace.progress import QUIET, Progress
from workspace.projects import ensure_saved
from workspace.wording import counted, listed


class Source(NamedTuple):
    path: Path
    name: str
    """What its owner calls it."""


class Estimated(Struct):
    recording: str
    utterances: list[int]


class FileReport(Struct):
    file: str
    error: str | None = None
    summary: str = ""
    added: int = 0
    replaced: int = 0
    updated: int = 0
    unchanged: int = 0
    clips: int = 0
    utterances: int = 0
    labels: int = 0
    media: int = 0
    estimated: list[Estimated] = []
    """Utterances whose times were missing or faulty, and were filled in."""


class IngestReport(Struct):
    """The counts are of what this run stored."""

    project: str
    recordings: int
    clips: int
    utterances: int
    labels: int
    media: int
    estimated_utterances: int
    failed: int
    files: list[FileReport]
    warnings: list[str]


class Arrival(NamedTuple):
    prepared: Prepared
    labels: list[Incoming]
    line: int | None


def ingest(
    project: Project,
    sources: Sequence[Source],
    progress: Progress = QUIET,
    *,
    language: str | None = None,
    nearby_media: Sequence[Source] = (),
) -> IngestReport:
    """An unsaved `project` is saved with the first good file.

    `nearby_media` was not asked for, so it is taken only where it suits a recording that has none.
    """
    reports: list[FileReport] = []
    seen: dict[str, tuple[str, str]] = {}
    transcripts = [source for source in sources if not media_type(source.name)]
    for done, source in enumerate(transcripts):
        progress.advance("Reading transcripts", done, len(transcripts))
        try:
            reports.append(_ingest_transcripts(project, source, language or project.language, seen))
        except Refused as refusal:
            reports.append(FileReport(source.name, error=str(refusal)))

    stored = list(project.recordings.all()) if project.pk else []
    media = [source for source in sources if media_type(source.name)]
    matcher = MediaMatcher(stored)
    for done, source in enumerate(media):
        progress.advance("Storing media", done, len(media))
        reports.append(_ingest_media(source, matcher.recordings_for(source.name)))
    for source in nearby_media:
        if bare := [
            each for each in matcher.recordings_for(source.name) if each.key in seen and not each.media
        ]:
            reports.append(_ingest_media(source, bare))

    warnings = fill_queues(project.queues.all()) if project.pk else []
    if waiting := [
        each.media_name for each in stored if each.key in seen and each.media_name and not each.media
    ]:
        warnings.append(f"Media that the files name has not been given yet: {listed(waiting)}.")
    return IngestReport(
        project=project.slug,
        recordings=sum(report.added + report.replaced for report in reports),
        clips=sum(report.clips for report in reports),
        utterances=sum(report.utterances for report in reports),
        labels=sum(report.labels for report in reports),
        media=sum(report.media for report in reports),
        estimated_utterances=sum(len(each.utterances) for report in reports for each in report.estimated),
        failed=sum(report.error is not None for report in reports),
        files=reports,
        warnings=warnings,
    )


def start_ingest(project: Project, uploads: "list[UploadedFile[bytes]]", by: User) -> Job:
    job = Job(project=project, started_by=by, name="ingest")
    names = keep_uploads(job, uploads)
    job.title, job.arguments = f"Ingest {listed(names, most=2)}", {"names": names}
    return submit_job(job)


def ingest_job(job: Job, progress: Progress) -> IngestReport:
    sources = [
        Source(kept_upload(job, position), name) for position, name in enumerate(job.arguments["names"])
    ]
    report = ingest(job.project, sources, progress)
    if report.failed == len(report.files):
        raise Refused(" ".join(str(each.error) for each in report.files))
    return report


def _ingest_transcripts(
    project: Project, source: Source, language: str, seen: dict[str, tuple[str, str]]
) -> FileReport:
    """`seen` maps the id of each recording of this run to its digest and file."""
    report, arrivals = FileReport(source.name), []
    for transcript in read_file(source.path, language=language, name=source.name):
        prepared = recordings.prepare_recording(project, transcript)
        digest, other_file = seen.get(transcript.id, (prepared.recording.digest, ""))
        try:
            if digest != prepared.recording.digest:
                raise Refused(f"{other_file} has another transcript with the id {transcript.id}; rename one")
            labels = list(incoming_labels(transcript, project.clip_seconds))
        except Refused as refusal:
            raise BadFile(source.name, transcript.line, str(refusal)) from None
        arrivals.append(Arrival(prepared, labels, transcript.line))
        if prepared.recording.estimated_count:
            report.estimated.append(
                Estimated(transcript.id, [u.index for u in transcript.utterances if u.estimated])
            )
    _store(project, arrivals, report)
    seen.update(
        {each.prepared.recording.key: (each.prepared.recording.digest, source.name) for each in arrivals}
    )
    report.summary = _summarise(report)
    return report


@transaction.atomic
def _store(project: Project, arrivals: list[Arrival], report: FileReport) -> None:
    cut_at = project.clip_seconds
    ensure_saved(project)
    if project.clip_seconds != cut_at:
        raise Conflict(f"{report.file}: the clip length was changed meanwhile; ingest the file again.")
    keys = [arrival.prepared.recording.key for arrival in arrivals]
    stored = {recording.key: recording for recording in project.recordings.filter(key__in=keys)}
    new, labels = [], []
    for prepared, its_labels, line in arrivals:
        recording = stored.get(prepared.recording.key)
        labels.append((recording or prepared.recording, its_labels))
        if recording is None:
            new.append(prepared)
        elif recording.digest == prepared.recording.digest:
            changed = recordings.update_details(recording, prepared.recording)
            report.updated += changed
            report.unchanged += not changed
            continue
        elif has_work(Recording.objects.filter(pk=recording.pk)):
            cause = f"{recording.key} has labels or work in hand, so its transcript cannot be replaced"
            raise BadFile(report.file, line, f"{cause}; give the new one another id")
        else:
            recordings.update_details(recording, prepared.recording)
            recordings.replace_transcript(recording, prepared)
            report.replaced += 1
        report.clips += len(prepared.clips)
        report.utterances += prepared.recording.utterance_count
    recordings.insert_recordings(new)
    report.added = len(new)
    report.labels = store_labels(project, labels)


def _ingest_media(source: Source, matches: list[Recording]) -> FileReport:
    if not matches:
        cause = "no recording has this name; ingest its transcript first, or give both the same name"
        return FileReport(source.name, error=f"{source.name}: {cause}.")
    if not source.path.stat().st_size:
        return FileReport(source.name, error=f"{source.name}: the file is empty.")
    changed = attach_media(matches, source.path, source.name, str(media_type(source.name))[:5], "copy")
    owners = listed(recording.key for recording in matches)
    return FileReport(
        source.name, media=changed, summary=f"{'Media' if changed else 'Already the media'} of {owners}."
    )


def _summarise(report: FileReport) -> str:
    outcomes = ("added", "replaced", "updated", "unchanged")
    parts = [
        f"{counted(n, 'recording')} {outcome}" for outcome in outcomes if (n := getattr(report, outcome))
    ]
    parts += [counted(n, noun) for n, noun in [(report.clips, "clip"), (report.labels, "label")] if n]
    summary = f"{', '.join(parts)}."
    if report.estimated:
        count = counted(sum(len(each.utterances) for each in report.estimated), "utterance")
        where = listed(each.recording for each in report.estimated)
        summary += f" Times were missing or faulty, and are estimated, for {count} in {where}."
    return summary


def folded(name: str) -> str:
    """macOS decomposes accents in file names, and few people mind letter case in them."""
    return unicodedata.normalize("NFC", name).casefold()


def base_name(path: str) -> str:
    return folded(PureWindowsPath(path).name)


class MediaMatcher:
    """Finds the recordings that a media file's name points to."""

    def __init__(self, recordings: list[Recording]) -> None:
        self._by_file: dict[str, list[Recording]] = {}
        self._by_key: dict[str, list[Recording]] = {}
        for recording in recordings:
            self._by_file.setdefault(base_name(recording.media_name), []).append(recording)
            self._by_key.setdefault(folded(recording.key), []).append(recording)

    def recordings_for(self, name: str) -> list[Recording]:
        """Those that name the file, or else the one whose id is its name without the ending."""
        file = base_name(name)
        return self._by_file.get(file) or self._by_key.get(PurePosixPath(file).stem, [])
