"""What an ingest would do with each file. Nothing is stored."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct, structs

from annotation.ingest.batch import Batch, Reading
from annotation.ingest.choices import Choices
from annotation.ingest.details import match_details
from annotation.ingest.media import match_media
from annotation.ingest.report import FileReport
from annotation.ingest.sources import Source
from annotation.ingest.transcripts import Arrivals, check_replaceable, identity_in_words
from corpus.models import Recording
from corpus.readers import BadFile, Inspection
from corpus.transcript import Utterance
from workspace.errors import Refused
from workspace.models import Project
from workspace.progress import Progress

FIRST_UTTERANCES = 12
LONGEST_TEXT = 1000


class FilePreview(Struct):
    report: FileReport
    """Its counts are of what would be stored, and of all the labels that it holds."""
    holds: Literal["transcripts", "details", "media"] | None = None
    inspection: Inspection | None = None
    language: str = ""
    utterances: list[Utterance] = []
    """The first of its first recording, as they will be cut."""

    @property
    def layout(self) -> tuple[str, ...]:
        """Files that share it can share a choice of columns or tiers."""
        return self.inspection.columns + self.inspection.tiers if self.inspection else ()


def preview(
    project: Project, sources: Sequence[Source], choices: Choices, unpack_into: Path, progress: Progress
) -> list[FilePreview]:
    batch, arrivals = Batch(sources, choices, project.language, unpack_into, progress), Arrivals(project)
    passed_over = {reading.source.name for reading in batch.passed_over}
    files = [
        FilePreview(each, "transcripts" if each.file in passed_over else None) for each in batch.set_aside
    ]
    for done, reading in enumerate(batch.readings):
        progress.advance("Reading transcripts", done, len(batch.readings))
        files.append(_read(arrivals, reading))
    for report, joined in match_details(batch, arrivals.known.values()):
        files.append(FilePreview(report, "details"))
        for recording, row in joined:
            if row.media and not recording.has_media:
                recording.media_name = row.media
    matches = match_media(batch.media, arrivals.known.values(), arrivals.arrived, progress)
    files += [FilePreview(report, "media") for report, _ in matches]
    return sorted(files, key=lambda file: batch.position(file.report.file))


def _read(arrivals: Arrivals, reading: Reading) -> FilePreview:
    report = FileReport(reading.source.name)
    file = FilePreview(report, "transcripts", language=reading.language)
    new: list[Recording] = []
    if not reading.corpus:
        # Reading it says what is wrong.
        with suppress(BadFile):
            file.inspection = reading.inspect()
    try:
        for transcript, (prepared, labels, line) in arrivals.read(reading, report):
            if not new:
                file.language = transcript.language
                file.utterances = [
                    structs.replace(each, text=each.text[:LONGEST_TEXT], words=())
                    for each in transcript.utterances[:FIRST_UTTERANCES]
                ]
            new.append(prepared.recording)
            stored = arrivals.known.get(prepared.recording.key)
            report.labels += len(labels)
            if stored and stored.digest == prepared.recording.digest:
                report.unchanged += 1
                continue
            if stored:
                check_replaceable(stored, report.file, line)
            report.replaced += bool(stored)
            report.added += not stored
            report.clips += len(prepared.clips)
            report.utterances += prepared.recording.utterance_count
    except Refused as refusal:
        file.report = reading.refused(refusal)
        return file
    arrivals.accept(new)
    report.summary = report.counts_in_words(to_be="to be ") + identity_in_words(new, arrivals.project)
    report.summary += report.estimates_in_words()
    if report.replaced:
        report.warning = "It replaces a stored transcript of the same id."
    return file
