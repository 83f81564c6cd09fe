import argparse
from pathlib import Path

from earmark.backups.format import Manifest
from earmark.backups.write import write_backup
from workspace.command import EarmarkCommand
from workspace.wording import counted


def contents(manifest: Manifest) -> str:
    rows = sum(table.rows for table in manifest.tables.values())
    held = f"{counted(rows, 'row')} and {counted(len(manifest.files), 'file')}"
    return "\n".join([f"{held}, as of {manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC.", *manifest.warnings])


class Command(EarmarkCommand):
    help = "Back up every project and account to one file, while people go on working."
    example = "earmark backup --out earmark-monday.zip"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new zip file")

    def run(self, options: argparse.Namespace) -> None:
        manifest = write_backup(options.out, self.progress)
        self.report(manifest, f"Wrote {options.out}: {contents(manifest)}")
