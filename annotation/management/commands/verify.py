import argparse
from pathlib import Path

from annotation.releases.verify import verify_release
from workspace.command import EarmarkCommand
from workspace.errors import Refused


class Command(EarmarkCommand):
    help = "Check a release's files against its manifest, and its splits for leaks."
    example = "earmark verify streams-v1"
    needs_database = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("release", type=Path, metavar="DIR")

    def run(self, options: argparse.Namespace) -> None:
        verdict = verify_release(options.release, self.progress)
        if verdict.intact or options.json:
            self.report(verdict, f"{verdict.summary}\nThe release's hash is {verdict.hash}.")
        if not verdict.intact:
            raise Refused("\n".join(verdict.problems))
