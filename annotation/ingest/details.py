"""Joins .info.json files and tables of titles, groups and splits to their recordings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db import transaction

from annotation.ingest.batch import Batch
from annotation.ingest.names import Finder, folders_of, language_tag, stem_of
from annotation.ingest.report import FileReport, failed, not_taken
from annotation.ingest.sources import Source
from corpus.details import DetailChanges, edit_details
from corpus.media import name_media
from corpus.models import Recording
from corpus.readers import BadFile, Details
from workspace.errors import Refused
from workspace.shapes import parse
from workspace.wording import listed

Joined = list[tuple[Recording, Details]]


def match_details(batch: Batch, recordings: Iterable[Recording]) -> Iterator[tuple[FileReport, Joined]]:
    """Tables come first, since what a lead typed counts for more than what a site said."""
    finder = Finder(recordings if batch.details else [])
    for source, rows in sorted(batch.details, key=lambda pair: pair[0].name.lower().endswith(".json")):
        matches = [(row, finder.for_ids(row.ids, source.name)) for row in rows]
        joined = [(recording, row) for row, found in matches for recording in found]
        yield _report(source, joined, [row.ids[0] for row, found in matches if row.ids and not found]), joined


def ingest_details(batch: Batch, recordings: Iterable[Recording]) -> Iterator[FileReport]:
    settled: set[tuple[str, str]] = set()
    for report, joined in match_details(batch, recordings):
        try:
            with transaction.atomic():
                report.updated = sum(_join(recording, row, report.file, settled) for recording, row in joined)
        except Refused as refusal:
            yield failed(report.file, refusal)
        else:
            report.unchanged = len(joined) - report.updated
            yield report


def group_translations(recordings: Iterable[Recording]) -> Iterator[str]:
    """talk.en.vtt and talk.es.vtt are one talk, so they must share a split. Yields warnings."""
    talks = defaultdict(list)
    for recording in recordings:
        if stem_of(recording.source_file) in recording.key.casefold():
            talks[folders_of(recording.source_file), stem_of(recording.source_file)].append(recording)
    for versions in talks.values():
        if len(versions) > 1 and any(language_tag(each.source_file) for each in versions):
            group = max(each.group for each in versions) or min(each.key for each in versions)
            try:
                for ungrouped in (each for each in versions if not each.group):
                    edit_details(ungrouped, DetailChanges(group=group))
            except Refused as refusal:
                yield str(refusal)


def _report(source: Source, joined: Joined, unmatched: list[str]) -> FileReport:
    if not joined:
        why = f"no one recording is called {listed(unmatched, last='or') or 'what it describes'}"
        return not_taken(source.name, f"{why}; add it together with the transcripts", stray=source.found)
    report = FileReport(source.name, summary=f"Details of {listed(each.key for each, _ in joined)}.")
    warnings = [f"No one recording is called {listed(unmatched, last='or')}."] if unmatched else []
    if others := [
        each.key
        for each, row in joined
        if row.language not in ("", each.language) and not language_tag(each.source_file)
    ]:
        warnings.append(f"The language of {listed(others)} stays as its transcript was read.")
    report.warning = " ".join(warnings)
    return report


def _join(recording: Recording, row: Details, file: str, settled: set[tuple[str, str]]) -> bool:
    """`settled` holds each recording's details that this run has given already."""
    given = {
        "title": row.title,
        "description": row.description,
        "group": row.group,
        "declared_split": row.split or "",
        "licence": row.licence,
        "source_url": row.source_url,
    }
    given = {
        name: value.strip() for name, value in given.items() if value and (recording.key, name) not in settled
    }
    settled.update((recording.key, name) for name in given)
    changes = {name: value for name, value in given.items() if value != getattr(recording, name)}
    if changes:
        try:
            edit_details(recording, parse(changes, DetailChanges))
        except Refused as refusal:
            raise BadFile(file, row.line, str(refusal).removesuffix(".")) from None
    return name_media(recording, row.media_url or row.media) or bool(changes)
