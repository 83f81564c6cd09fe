"""Sorts the files of one ingest by what they are. A preview and the ingest itself both start here."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from annotation.ingest.choices import Choices
from annotation.ingest.names import Finder, folded, folders_needed, folders_of, is_anonymous, language_tag
from annotation.ingest.report import FileReport, failed, not_taken, skipped
from annotation.ingest.sources import Source, unpacked
from corpus.media_types import media_type
from corpus.models import Recording
from corpus.readers import (
    TRANSCRIPT_SUFFIXES,
    BadFile,
    Corpus,
    Details,
    Inspection,
    ReadOptions,
    find_corpora,
    inspect_file,
    read_details,
    read_file,
)
from corpus.readers.archives import is_archive
from corpus.readers.names import id_and_media
from corpus.text.language import language
from corpus.transcript import Transcript
from workspace.errors import Refused
from workspace.progress import Progress

PAPERWORK = re.compile(r"(?:read[ _-]?me|licen[cs]e|copying|changelog|notes|todo)(?:\.\w+)?", re.IGNORECASE)
DETAILS_SUFFIX = re.compile(r"\.(?:jsonl?|[ct]sv|xlsx)(?:\.gz)?$", re.IGNORECASE)
# Much else than transcripts is saved with these.
EVERYDAY_SUFFIX = re.compile(r"\.(?:json|[ct]sv|xlsx|txt|docx|xml|pkl)(?:\.gz)?$", re.IGNORECASE)


@dataclass
class Reading:
    """A file or a corpus that holds transcripts, and how it is to be read."""

    source: Source
    language: str
    options: ReadOptions
    plain_id: str = ""
    """The id that its name gives."""
    depth: int = 0
    """How many of its folders that id needs before it."""
    corpus: Corpus | None = None

    def transcripts(self) -> Iterator[Transcript]:
        if self.corpus:
            return self.corpus.read(self.language)
        return read_file(
            self.source.path, language=self.language, name=self.source.name, options=self.options
        )

    def inspect(self) -> Inspection:
        return inspect_file(
            self.source.path, language=self.language, name=self.source.name, options=self.options
        )

    def is_named_after_file(self, transcript: Transcript) -> bool:
        return not self.corpus and transcript.id == id_and_media(self.source.name, language(self.language))[0]

    def refused(self, refusal: Refused) -> FileReport:
        """A spreadsheet or a note that was only found in a folder is no failure. A broken transcript is."""
        name = self.source.name
        if not self.source.found or self.corpus or not isinstance(refusal, BadFile):
            return failed(name, refusal)
        stray = EVERYDAY_SUFFIX.search(name) and refusal.line is None and not self._holds_speech()
        return skipped(name, refusal.cause) if stray else failed(name, refusal)

    def _holds_speech(self) -> bool:
        try:
            inspection = self.inspect()
        except BadFile:
            return False
        return not inspection.columns or "text" in inspection.mapping


class Batch:
    def __init__(
        self, sources: Sequence[Source], choices: Choices, spoken: str, scratch: Path, progress: Progress
    ) -> None:
        """Archives are unpacked under `scratch`. `spoken` is the project's language."""
        self.readings: list[Reading] = []
        self.details: list[tuple[Source, list[Details]]] = []
        self.media: list[Source] = []
        self.set_aside: list[FileReport] = []
        self.passed_over: list[Reading] = []
        """Transcripts among those set aside, which the lead may yet choose."""
        self._choices = choices
        self._language = choices.every_file.language or spoken
        self._positions: dict[str, int] = {}

        files = self._without_corpora(list(self._unpack(sources, scratch, progress)))
        for done, source in enumerate(files):
            progress.advance("Sorting files", done, len(files))
            try:
                self._sort(source)
            except Refused as refusal:
                self.set_aside.append(failed(source.name, refusal))
        self._take_languages_from_details()
        self._settle_namesakes(progress)

    def position(self, name: str) -> int:
        """Where a file stands among those given."""
        return self._positions.get(name, len(self._positions))

    def _unpack(self, sources: Sequence[Source], scratch: Path, progress: Progress) -> Iterator[Source]:
        for position, source in enumerate(sources):
            progress.advance("Opening folders and archives", position, len(sources))
            inside = [source]
            if self._choices.of(source.name).include is not False and is_archive(source.path):
                try:
                    inside = unpacked(source, scratch / str(position))
                except Refused as refusal:
                    inside = []
                    self.set_aside.append(failed(source.name, refusal))
            for each in inside or [source]:
                self._positions.setdefault(each.name, len(self._positions))
            yield from inside

    def _without_corpora(self, sources: list[Source]) -> list[Source]:
        by_path = {source.path: source for source in sources}
        for corpus in find_corpora(list(by_path)):
            members = [by_path.pop(path) for path in corpus.files if path in by_path]
            folder = os.path.commonpath([each.name for each in members])
            source = Source(corpus.files[0], folder or corpus.name)
            self._positions[source.name] = self.position(members[0].name)
            self._admit(Reading(source, self._language_of(source), ReadOptions(), corpus=corpus))
        return list(by_path.values())

    def _sort(self, source: Source) -> None:
        choice, name = self._choices.of(source.name), PurePosixPath(source.name).name
        if choice.include or self._choices.own(source.name).format:
            source = source._replace(found=False)
        if media_type(name):
            if not self._left_out(source):
                self.media.append(source)
            return
        plain_id = id_and_media(name, language(self._language))[0]
        reading = Reading(source, self._language_of(source), choice.options, plain_id)
        if source.found and (PAPERWORK.fullmatch(name) or not name.lower().endswith(TRANSCRIPT_SUFFIXES)):
            self._pass_over(reading, "its name is not that of a transcript, of details or of media")
        elif choice.include is not False and (details := self._details_in(reading)) is not None:
            self.details.append((source, details))
        else:
            self._admit(reading)

    def _details_in(self, reading: Reading) -> list[Details] | None:
        source = reading.source
        if not DETAILS_SUFFIX.search(source.name) or self._choices.own(source.name).format:
            return None
        return read_details(source.path, language=self._language, name=source.name)

    def _admit(self, reading: Reading) -> None:
        if not self._left_out(reading.source):
            self.readings.append(reading)

    def _left_out(self, source: Source) -> bool:
        left_out = self._choices.of(source.name).include is False
        if left_out:
            self.set_aside.append(skipped(source.name, "it was left out"))
        return left_out

    def _pass_over(self, reading: Reading, why: str) -> None:
        self.passed_over.append(reading)
        self.set_aside.append(not_taken(reading.source.name, why, stray=True))

    def _language_of(self, source: Source) -> str:
        return self._choices.own(source.name).language or language_tag(source.name) or self._language

    def _take_languages_from_details(self) -> None:
        """The language decides how a file is decoded and cut, so it must be known before it is read."""
        undecided = {
            name: each
            for each in self.readings
            if not (self._choices.own(name := each.source.name).language or language_tag(name))
        }
        stated = [(source, row) for source, rows in self.details for row in rows if row.language]
        if not stated:
            return
        finder = Finder(Recording(key=each.plain_id, source_file=name) for name, each in undecided.items())
        for source, row in stated:
            for recording in finder.for_ids(row.ids, source.name):
                undecided[recording.source_file].language = row.language

    def _settle_namesakes(self, progress: Progress) -> None:
        """Of one name in one folder the fullest is read. In different folders all are, under longer ids."""
        namesakes: defaultdict[str, list[Reading]] = defaultdict(list)
        for reading in self.readings:
            namesakes[folded(reading.plain_id)].append(reading)
        for done, group in enumerate(namesakes.values()):
            progress.advance("Comparing files of one name", done, len(namesakes))
            depth = folders_needed([reading.source.name for reading in group])
            rivals = defaultdict(list)
            for reading in group:
                reading.depth = max(depth, reading.source.found and is_anonymous(reading.source.name))
                rivals[folders_of(reading.source.name)].append(reading)
            for beside_each_other in rivals.values():
                if len({reading.source.name for reading in beside_each_other}) > 1:
                    self._keep_fullest(beside_each_other)
        dropped = set(map(id, self.passed_over))
        self.readings = [reading for reading in self.readings if id(reading) not in dropped]

    def _keep_fullest(self, rivals: list[Reading]) -> None:
        ranked = [(rank, reading) for reading in rivals if (rank := self._fullness(reading)) is not None]
        best_rank, best = max(ranked, key=lambda pair: pair[0], default=((), rivals[0]))
        for _, reading in ranked:
            if best_rank and reading is not best:
                self._pass_over(
                    reading, f"this recording is read from {PurePosixPath(best.source.name).name} instead"
                )

    def _fullness(self, reading: Reading) -> tuple[bool, ...] | None:
        """Empty for a file that is no transcript. None for one that has ids of its own, or is broken."""
        try:
            if reading.corpus or not reading.inspect().recut:
                return None
        except BadFile as bad:
            return () if bad.line is None and EVERYDAY_SUFFIX.search(bad.name) else None
        try:
            first, *others = reading.transcripts()
        except BadFile:
            return None
        if others or not reading.is_named_after_file(first):
            return None
        return (
            bool(self._choices.own(reading.source.name).include),
            not all(each.estimated for each in first.utterances),
            any(each.speaker for each in first.utterances),
            any(each.words for each in first.utterances),
            reading.source.name.lower().endswith(".vtt"),
        )
