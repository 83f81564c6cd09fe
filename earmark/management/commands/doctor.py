import argparse

from earmark.doctor import examine
from workspace.command import EarmarkCommand
from workspace.errors import Refused
from workspace.wording import listed


class Command(EarmarkCommand):
    help = "Check the data folder, the database, the broker, the storage and the workers."
    example = "earmark doctor"
    # It must be able to report on a database that does not open.
    needs_database = False

    def run(self, options: argparse.Namespace) -> None:
        findings = examine()
        self.report(findings, "\n".join(f"{each.state:<9}{each.part:<13}{each.detail}" for each in findings))
        if failed := [each.part for each in findings if each.state == "failed"]:
            raise Refused(f"These checks failed: {listed(failed)}.")
