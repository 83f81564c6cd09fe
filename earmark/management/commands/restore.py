import argparse
from pathlib import Path

from earmark.backups.restore import restore_backup
from earmark.management.commands.backup import contents
from workspace.command import EarmarkCommand


class Command(EarmarkCommand):
    help = "Fill an empty installation from a backup, on either database."
    example = "earmark restore earmark-monday.zip"
    migrates = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `earmark backup` wrote")

    def run(self, options: argparse.Namespace) -> None:
        manifest = restore_backup(options.file, self.progress)
        self.report(manifest, f"Restored {contents(manifest)}")
