import argparse
from collections.abc import Iterator
from pathlib import Path

from annotation.releases.differences import Differences, compare_releases
from workspace.command import EarmarkCommand
from workspace.text_table import table
from workspace.wording import counted, listed


class Command(EarmarkCommand):
    help = "Show what changed from one release to another."
    example = "earmark diff streams-v1 streams-v2"
    needs_database = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("before", type=Path, help="a release's folder")
        parser.add_argument("after", type=Path, help="another release's folder")

    def run(self, options: argparse.Namespace) -> None:
        found = compare_releases(options.before, options.after, self.progress)
        same = "They hold the same recordings, splits and labels."
        self.report(found, same if found.same else "\n".join(in_words(found)))


def in_words(found: Differences) -> Iterator[str]:
    yield from (f"{each.name.capitalize()}: {each.before} → {each.after}" for each in found.settings)
    recordings = {
        "added": [f"{each.recording} ({each.split})" for each in found.added],
        "removed": [f"{each.recording} ({each.split})" for each in found.removed],
        "changed": [f"{each.recording} ({', '.join(each.parts)})" for each in found.changed],
        "moved": [f"{each.recording} ({each.before} → {each.after})" for each in found.moved],
    }
    for outcome, some in recordings.items():
        if some:
            yield f"{counted(len(some), 'recording')} {outcome}: {listed(some)}"
    if found.labels:
        columns = ["before", "after", "added", "removed", "changed"]
        rows = [(each.table, *(f"{getattr(each, name):,}" for name in columns)) for each in found.labels]
        yield table(["Labels", *columns], rows)
