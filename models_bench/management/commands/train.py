import argparse
from pathlib import Path

from django.core.management.base import CommandParser

from models_bench.findings import finding_rows
from models_bench.registry import TRAINABLE
from models_bench.run_folder import LEVELS
from models_bench.train import train
from workspace.command import EarmarkCommand, table
from workspace.errors import Refused


class Command(EarmarkCommand):
    help = "Train a model on a release. Repeat the command to resume."
    example = "earmark train vqvae releases/first --out runs/first --set epochs=2"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", metavar="MODEL", help=", ".join(TRAINABLE))
        parser.add_argument("release", metavar="RELEASE", type=Path, help="a release's folder")
        parser.add_argument("--out", metavar="RUN", type=Path, required=True, help="a folder for the run")
        parser.add_argument("--level", choices=LEVELS, help="for keyphrases and boundaries (paragraphs)")
        parser.add_argument(
            "--preset", default="default", help="`default`, for a CPU, or the `paper`'s sizes"
        )
        parser.add_argument("--seed", metavar="N", type=int, default=0, help="the random seed (%(default)s)")
        parser.add_argument(
            "--set", metavar="NAME=VALUE", action="append", default=[], help="change one of the settings"
        )

    def run(self, options: argparse.Namespace) -> None:
        run = train(
            options.model,
            options.release,
            options.out,
            level=options.level,
            preset=options.preset,
            seed=options.seed,
            settings=dict(map(name_and_value, options.set)),
            progress=self.progress,
        )
        findings = [("  " * row.inner + row.name, row.value) for row in finding_rows(run.findings)]
        headline = f"Trained {run.model} into {options.out} in {run.seconds:.0f} s, on {run.device}."
        self.report(run, f"{headline}\n\n{table(('Steps', str(run.steps)), findings)}")


def name_and_value(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise Refused(f"--set takes NAME=VALUE, such as epochs=2, not {setting}.")
    return name, value
