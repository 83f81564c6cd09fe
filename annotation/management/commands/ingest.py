import argparse
from collections.abc import Iterator
from pathlib import Path

from annotation.ingest import Source, ingest
from annotation.project_settings import ProjectChanges, language_code
from corpus.media import media_type
from corpus.readers import TRANSCRIPT_SUFFIXES
from workspace.command import EarmarkCommand
from workspace.errors import Refused
from workspace.projects import stored_or_new
from workspace.shapes import parse


class Command(EarmarkCommand):
    help = "Store transcripts, their labels and their media in a project."
    example = "earmark ingest streams captions/ videos/ --language es"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("project", help="made if it is new")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="files or folders")
        parser.add_argument("--language", help="of these files, and of the project if it is new")
        parser.add_argument("--clip-seconds", type=int, metavar="N", help="for a new project (default: 300)")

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

        files = list(dict.fromkeys(file for path in options.paths for file in files_at(path)))
        report = ingest(
            project,
            [Source(file, str(file)) for file in files],
            self.progress,
            language=language,
            nearby_media=[Source(file, str(file)) for file in media_beside(files)],
        )
        lines = [f"{each.file}: {each.summary}" for each in report.files if not each.error] + report.warnings
        if lines or options.json:
            self.report(report, "\n".join(lines))
        if report.failed:
            raise Refused("\n".join(each.error for each in report.files if each.error))


def files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise Refused(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if (file.name.lower().endswith(tuple(TRANSCRIPT_SUFFIXES)) or media_type(file.name))
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise Refused(f"{path} holds no transcripts and no media.")
    return files


def media_beside(files: list[Path]) -> Iterator[Path]:
    """Media in the files' folders, or in a `media` folder there, that was not named itself."""
    named = set(files)
    for folder in dict.fromkeys(file.parent for file in files):
        for file in sorted([*folder.glob("*"), *folder.glob("media/*")]):
            if media_type(file.name) and file not in named and file.is_file():
                yield file
