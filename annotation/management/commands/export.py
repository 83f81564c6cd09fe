import argparse
import gzip
import tempfile
from collections.abc import Iterable
from pathlib import Path

from annotation.exports.bundle import BundleOptions, export_bundle
from annotation.exports.labels_csv import CsvOptions, export_csv
from annotation.kinds.registry import DATASET_KINDS
from workspace.command import EarmarkCommand
from workspace.errors import Conflict, Refused
from workspace.projects import project_named


class Command(EarmarkCommand):
    help = "Write a whole project as a bundle, or its labels as CSV."
    example = "earmark export streams --out streams.jsonl.gz"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument(
            "--out", type=Path, required=True, metavar="FILE", help="ends in .jsonl, .jsonl.gz or .csv"
        )
        parser.add_argument(
            "--task", choices=list(DATASET_KINDS), help="whose labels a CSV has (default: summary)"
        )
        parser.add_argument(
            "--real-names", action="store_true", help="name a CSV's annotators, as a bundle does"
        )
        parser.add_argument(
            "--replace-speakers", action="store_true", help="number the speakers; names in the text stay"
        )

    def run(self, options: argparse.Namespace) -> None:
        project, out = project_named(options.project), options.out
        if out.name.lower().endswith(".csv"):
            chosen = CsvOptions(options.task or "summary", options.real_names, options.replace_speakers)
            pieces = export_csv(project, chosen, self.progress)
        elif not out.name.lower().endswith((".jsonl", ".jsonl.gz")):
            raise Refused(f"{out} must end in .jsonl or .jsonl.gz for a bundle, or in .csv for labels.")
        elif options.task:
            raise Refused("A bundle has the labels of every task; --task is for a .csv file.")
        else:
            pieces = export_bundle(project, BundleOptions(options.replace_speakers), self.progress)
        save(pieces, out)
        self.report({"out": str(out.resolve()), "bytes": out.stat().st_size}, f"Wrote {out}")


def save(pieces: Iterable[bytes], out: Path) -> None:
    """`out` appears whole or not at all."""
    if out.exists():
        raise Conflict(f"{out} exists already; choose a new name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=out.parent) as scratch:
        partial = Path(scratch, out.name)
        packed = out.suffix.lower() == ".gz"
        with gzip.GzipFile(partial, "wb", compresslevel=3, mtime=0) if packed else partial.open("wb") as file:
            file.writelines(pieces)
        partial.replace(out)
