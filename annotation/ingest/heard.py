"""Makes recordings of media that came without a transcript. The recogniser is the caller's."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from annotation.ingest.batch import Reading
from annotation.ingest.choices import Choices
from annotation.ingest.names import folders_needed, folders_of, free_id, is_anonymous, language_tag, stem_of
from annotation.ingest.report import FileReport, not_taken, skipped
from annotation.ingest.sources import Source
from annotation.ingest.transcripts import Arrivals, ingest_transcripts
from corpus.media import attach_media
from corpus.models import MediaKind, Recording
from corpus.probing import probe
from corpus.readers import ReadOptions
from corpus.readers.names import id_and_media
from corpus.text.language import language
from corpus.transcript import Transcript
from workspace.errors import Refused
from workspace.progress import Part, Progress

Hear = Callable[[Source, str, str | None, Progress], tuple[Transcript, str]]
"""Given a file, its id and its language if stated, gives its transcript and what was wrong with its sound."""


@dataclass(kw_only=True)
class _Heard(Reading):
    transcript: Transcript

    def transcripts(self) -> Iterator[Transcript]:
        yield self.transcript

    def is_named_after_file(self, transcript: Transcript) -> bool:
        return False


def ingest_heard(
    arrivals: Arrivals, sources: Sequence[Source], choices: Choices, hear: Hear, progress: Progress
) -> Iterator[FileReport]:
    """Each is stored as soon as it is heard. Files of one name in one folder are one recording."""
    versions: defaultdict[tuple[object, str], list[Source]] = defaultdict(list)
    namesakes: defaultdict[str, list[str]] = defaultdict(list)
    for source in sources:
        versions[folders_of(source.name), stem_of(source.name)].append(source)
        namesakes[stem_of(source.name)].append(source.name)
    for number, group in enumerate(versions.values()):
        source = max(group, key=_playability)
        name = PurePosixPath(source.name).name
        for other in group:
            if other is not source:
                yield skipped(other.name, f"this recording is transcribed from {name} instead")
        depth = max(folders_needed(namesakes[stem_of(name)]), source.found and is_anonymous(name))
        spoken = choices.own(source.name).language or language_tag(name) or choices.every_file.language
        try:
            id = _new_id(arrivals, source, depth)
            transcript, fault = hear(source, id, spoken or None, Part(progress, name, number, len(versions)))
            yield _store(arrivals, source, transcript, fault)
        except Refused as refusal:
            yield not_taken(source.name, str(refusal).removesuffix("."), stray=False)


def _playability(source: Source) -> tuple[bool, bool]:
    found = probe(source.path, source.name)
    return not found.fault, found.kind == MediaKind.VIDEO


def _new_id(arrivals: Arrivals, source: Source, depth: int) -> str:
    """Never that of a stored recording, whose transcript would be replaced."""
    plain = id_and_media(source.name, language(arrivals.project.language))[0]
    id = free_id(plain, Recording(source_file=source.name), depth, arrivals.known, arrivals.known)
    if id in arrivals.known:
        raise Refused(f"there is a recording {id} already; rename the file")
    return id


def _store(arrivals: Arrivals, source: Source, transcript: Transcript, fault: str) -> FileReport:
    transcript.media = PurePosixPath(source.name).name
    report = ingest_transcripts(
        arrivals, _Heard(source, transcript.language, ReadOptions(), transcript=transcript)
    )
    found, stored = probe(source.path, source.name), arrivals.project.recordings.get(key=transcript.id)
    report.media = attach_media([stored], source.path, source.name, found.kind, source.keeping)
    report.summary += f" Transcribed by {transcript.transcribed_by}."
    report.warning = f"{fault} {found.fault}".strip()
    return report
