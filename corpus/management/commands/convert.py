import argparse
from pathlib import Path
from tempfile import SpooledTemporaryFile

from django.core.management.base import CommandParser

from corpus.readers import bundle_line, read_file
from corpus.readers.faults import MAX_DOCUMENT_BYTES
from workspace.command import EarmarkCommand


class Command(EarmarkCommand):
    help = "Print a transcript as a recording bundle."
    example = "earmark convert talk.vtt --language es > talk.jsonl"
    needs_database = False
    reports = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="a transcript in any format that ingest reads"
        )
        parser.add_argument(
            "--language",
            default="en",
            metavar="CODE",
            help="its language, unless it states one (default: en)",
        )

    def run(self, options: argparse.Namespace) -> None:
        # Held back until the last line is read, so that a bad file prints no half of a bundle.
        with SpooledTemporaryFile(MAX_DOCUMENT_BYTES) as bundle:
            for transcript in read_file(options.file, language=options.language):
                bundle.write(bundle_line(transcript))
            bundle.seek(0)
            for line in bundle:
                # A bundle is UTF-8 whatever the terminal's encoding is.
                if hasattr(self.stdout, "buffer"):
                    self.stdout.buffer.write(line)
                else:
                    self.stdout.write(line.decode())
            self.stdout.flush()
