import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory

from django.core.management.base import CommandParser

from corpus.readers import BadFile, bundle_line, read_file
from corpus.readers.archives import is_archive, unpack
from corpus.readers.arguments import add_reading_arguments, reading_options
from corpus.readers.faults import MAX_DOCUMENT_BYTES
from corpus.readers.folders import read_folder
from corpus.transcript import Transcript
from workspace.command import EarmarkCommand


class Command(EarmarkCommand):
    help = "Print a transcript, or a folder or archive of them, as a recording bundle."
    example = "earmark convert talk.vtt --language es > talk.jsonl"
    needs_database = False
    reports = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="a transcript in any format, a folder, a zip or a tar"
        )
        parser.add_argument(
            "--language",
            default="en",
            metavar="CODE",
            help="its language, unless it states one (default: en)",
        )
        add_reading_arguments(parser)

    def run(self, options: argparse.Namespace) -> None:
        # Held back until the last line is read, so that a bad file prints no half of a bundle.
        with SpooledTemporaryFile(MAX_DOCUMENT_BYTES) as bundle:
            for transcript in self._transcripts(options):
                bundle.write(bundle_line(transcript))
            if not bundle.tell():
                raise BadFile(options.file.name, None, "it holds no transcript")
            bundle.seek(0)
            for line in bundle:
                # A bundle is UTF-8 whatever the terminal's encoding is.
                if hasattr(self.stdout, "buffer"):
                    self.stdout.buffer.write(line)
                else:
                    self.stdout.write(line.decode())
            self.stdout.flush()

    def _transcripts(self, options: argparse.Namespace) -> Iterator[Transcript]:
        path, language, reading = options.file, options.language, reading_options(options)
        if path.is_dir():
            yield from read_folder(path, language, reading, self.progress.log)
        elif is_archive(path):
            with TemporaryDirectory() as folder:
                unpack(path, Path(folder), path.name)
                yield from read_folder(Path(folder), language, reading, self.progress.log)
        else:
            yield from read_file(path, language=language, options=reading)
