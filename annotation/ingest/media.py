"""Joins audio and video files to their recordings."""

from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from annotation.ingest.names import Finder, could_be_one_place, folders_of, nearness
from annotation.ingest.report import FileReport, not_taken, skipped
from annotation.ingest.sources import Source
from corpus.media import attach_media
from corpus.models import MediaKind, Recording
from corpus.probing import Probe, probe
from workspace.progress import Progress
from workspace.wording import listed

# A last caption often runs a little past the sound.
SLACK_MS = 10_000


class Offer(NamedTuple):
    source: Source
    probe: Probe
    recordings: list[Recording]

    def rank(self, recording: Recording) -> tuple[int, bool, bool]:
        return nearness(recording, self.source.name), not self.probe.fault, self.probe.kind == MediaKind.VIDEO


def match_media(
    sources: Sequence[Source], recordings: Iterable[Recording], arrived: Container[str], progress: Progress
) -> Iterator[tuple[FileReport, Offer | None]]:
    """A recording takes one file: the nearest, then one that plays, then one with a picture."""
    finder = Finder(recordings if sources else [])
    offers: list[Offer] = []
    best: dict[str, Offer] = {}
    for done, source in enumerate(sources):
        progress.advance("Checking media", done, len(sources))
        named = finder.for_media(source.name)
        found = [each for each in named if each.key in arrived or _may_displace(source, each)]
        if not source.path.stat().st_size:
            yield not_taken(source.name, "the file is empty", stray=source.found and not found), None
        elif not named:
            why = "no recording has this name; transcribe it, or ingest a transcript of the same name"
            yield replace(not_taken(source.name, why, stray=source.found), untranscribed=True), None
        elif not found:
            why = f"the recording {named[0].key} has media already; give this file alone to replace it"
            yield replace(skipped(source.name, why), untranscribed=True), None
        else:
            offers.append(offer := Offer(source, probe(source.path, source.name), found))
            for each in found:
                if each.key not in best or offer.rank(each) > best[each.key].rank(each):
                    best[each.key] = offer
    for offer in offers:
        if won := [each for each in offer.recordings if best[each.key] is offer]:
            summary = f"{offer.probe.kind.label} of {listed(each.key for each in won)}."
            report = FileReport(offer.source.name, summary=summary, warning=_warning(offer.probe, won))
            yield report, offer._replace(recordings=won)
        else:
            key = offer.recordings[0].key
            why = f"the recording {key} takes {PurePosixPath(best[key].source.name).name} instead"
            yield skipped(offer.source.name, why), None


def ingest_media(
    matches: Iterable[tuple[FileReport, Offer | None]], progress: Progress
) -> Iterator[FileReport]:
    matches = list(matches)
    for done, (report, offer) in enumerate(matches):
        progress.advance("Storing media", done, len(matches))
        if offer:
            source, had_media = offer.source, any(each.has_media for each in offer.recordings)
            try:
                report.media = attach_media(
                    offer.recordings, source.path, source.name, offer.probe.kind, source.keeping
                )
            except OSError as error:
                report = not_taken(source.name, f"it cannot be stored ({error.strerror})", stray=False)
            if had_media and not report.error:
                report.summary += (
                    " It replaces the earlier media." if report.media else " It was there already."
                )
        yield report


def _may_displace(source: Source, recording: Recording) -> bool:
    """A namesake that was found in an unrelated folder must not cost a recording its media."""
    here, there = folders_of(source.name), folders_of(recording.source_file)
    return not (source.found and recording.has_media_file) or could_be_one_place(here, there)


def _warning(found: Probe, recordings: list[Recording]) -> str:
    if found.fault or found.duration_ms is None:
        return found.fault
    longer = [
        each.key
        for each in recordings
        if not each.estimated_count and each.duration_ms > found.duration_ms + SLACK_MS
    ]
    return f"It ends before the transcript of {listed(longer)} does." if longer else ""
