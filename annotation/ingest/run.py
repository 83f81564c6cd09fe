"""One ingest, from the files given to the report."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from annotation.ingest.batch import Batch
from annotation.ingest.choices import Choices
from annotation.ingest.details import group_translations, ingest_details
from annotation.ingest.heard import Hear, ingest_heard
from annotation.ingest.media import ingest_media, match_media
from annotation.ingest.report import FileReport, IngestReport, total
from annotation.ingest.sources import Source
from annotation.ingest.transcripts import Arrivals, ingest_transcripts
from annotation.previews.previewers import keep_up
from annotation.tasks import fill_queues
from corpus.models import Recording
from workspace.errors import Refused
from workspace.jobs.uploads import scratch_folder
from workspace.models import Project
from workspace.progress import QUIET, Progress
from workspace.wording import listed

MOST_CAUSES = 20


def ingest(
    project: Project,
    sources: Sequence[Source],
    progress: Progress = QUIET,
    *,
    choices: Choices | None = None,
    nearby_media: Sequence[Source] = (),
    unpack_into: Path | None = None,
    hear: Hear | None = None,
) -> IngestReport:
    """An unsaved `project` is saved with the first good file.

    `nearby_media` was not asked for, so it is taken only where it suits a recording that has none.
    With `hear`, media that belongs to no recording is transcribed.
    """
    with ExitStack() as stack:
        scratch = unpack_into or stack.enter_context(scratch_folder())
        batch = Batch(sources, choices or Choices(), project.language, scratch, progress)
        arrivals, reports = Arrivals(project), list(batch.set_aside)
        for done, reading in enumerate(batch.readings):
            progress.advance("Reading transcripts", done, len(batch.readings))
            try:
                reports.append(ingest_transcripts(arrivals, reading))
            except Refused as refusal:
                reports.append(reading.refused(refusal))

        details = _join_details(batch, project, progress)
        stored = _stored(project)
        new = [each for each in stored if each.key in arrivals.arrived]
        warnings = list(group_translations(new))
        reports += ingest_media(match_media(batch.media, stored, arrivals.arrived, progress), progress)
        if hear and (names := {report.file for report in reports if report.untranscribed}):
            unheard = [source for source in batch.media if source.name in names]
            reports = [report for report in reports if not report.untranscribed]
            reports += ingest_heard(arrivals, unheard, choices or Choices(), hear, progress)
            details = _join_details(batch, project, progress)
        reports += details
    bare = [each for each in new if not each.has_media]
    suited = match_media(nearby_media, bare, arrivals.arrived, progress)
    reports += ingest_media([(report, offer) for report, offer in suited if offer], progress)

    warnings += fill_queues(project.queues.all()) if project.pk else []
    if project.pk:
        keep_up(project)
    if waiting := [each.media_name for each in bare if each.media_name and not each.has_media]:
        warnings.append(f"The transcripts name media that is still to come: {listed(waiting)}.")
    return total(project.slug, sorted(reports, key=lambda report: batch.position(report.file)), warnings)


def require_something_taken(report: IngestReport) -> None:
    if report.failed + report.skipped == len(report.files):
        shown = [each.error for each in report.files if each.error]
        shown = shown or [
            "There is nothing to ingest.",
            *(f"{each.file}: {each.summary}" for each in report.files),
        ]
        raise Refused(" ".join(shown[:MOST_CAUSES]) + (" …" if len(shown) > MOST_CAUSES else ""))


def _join_details(batch: Batch, project: Project, progress: Progress) -> list[FileReport]:
    if not batch.details:
        return []
    progress.advance("Joining details", 0, 1)
    return list(ingest_details(batch, _stored(project)))


def _stored(project: Project) -> list[Recording]:
    return list(project.recordings.order_by("id")) if project.pk else []
