import argparse
from pathlib import Path

from msgspec import structs

from annotation.ingest import ingest
from annotation.ingest.choices import Choice, Choices
from annotation.ingest.report import FileReport
from annotation.ingest.run import require_something_taken
from annotation.ingest.sources import media_beside, sources_at
from annotation.project_settings import ProjectChanges, language_code
from corpus.media import Keeping
from corpus.readers.arguments import add_reading_arguments, reading_options
from workspace.command import EarmarkCommand
from workspace.errors import Refused
from workspace.projects import stored_or_new
from workspace.shapes import parse


class Command(EarmarkCommand):
    help = "Store transcripts, their labels, details and media in a project."
    example = "earmark ingest streams captions/ videos/ --language es"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("project", help="made if it is new")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="files, folders or archives")
        parser.add_argument("--language", help="of these files, and of the project if it is new")
        parser.add_argument("--clip-seconds", type=int, metavar="N", help="for a new project (default: 300)")
        parser.add_argument(
            "--in-place", action="store_true", help="play media from where it is, with no copy"
        )
        add_reading_arguments(parser)

    def run(self, options: argparse.Namespace) -> None:
        project = stored_or_new(options.project)
        clip_seconds = parse({"clip_seconds": options.clip_seconds}, ProjectChanges).clip_seconds
        if project.pk and clip_seconds not in (None, project.clip_seconds):
            raise Refused(
                f"{project.name} cuts clips of {project.clip_seconds} seconds; change that in its settings."
            )
        project.clip_seconds = clip_seconds or project.clip_seconds
        language = language_code(options.language or project.language)
        if not project.pk:
            project.language = language

        choices = Choices(Choice(language=language, **structs.asdict(reading_options(options))))
        keeping: Keeping = "in place" if options.in_place else "copy"
        given = [source for path in options.paths for source in sources_at(path, keeping)]
        # A file that is named, and also lies in a folder that is, counts once, as named.
        sources = {source.path: source for source in given} | {
            each.path: each for each in given if not each.found
        }
        report = ingest(
            project,
            list(sources.values()),
            self.progress,
            choices=choices,
            nearby_media=list(media_beside(sources.values(), keeping)),
        )
        lines = [line_for(each) for each in report.files if not each.error] + report.warnings
        if report.failed + report.skipped < len(report.files) or options.json:
            self.report(report, "\n".join(lines))
        if report.failed:
            raise Refused("\n".join(each.error for each in report.files if each.error))
        require_something_taken(report)


def line_for(report: FileReport) -> str:
    return f"{report.file}: {'Skipped. ' if report.skipped else ''}{report.summary} {report.warning}".rstrip()
