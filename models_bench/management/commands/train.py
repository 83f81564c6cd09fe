import argparse
from pathlib import Path

from django.core.management.base import CommandParser

from models_bench.findings import finding_rows
from models_bench.registry import TRAINABLE
from models_bench.run_folder import LEVELS
from models_bench.setting_options import add_setting_options, settings_from
from models_bench.train import train
from workspace.command import EarmarkCommand
from workspace.text_table import table


class Command(EarmarkCommand):
    help = "Train a model on a release. Repeat the command to resume."
    example = "earmark train vqvae releases/first --out runs/first --set epochs=2"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", metavar="MODEL", help=", ".join(TRAINABLE))
        parser.add_argument("release", metavar="RELEASE", type=Path, help="a release's folder")
        parser.add_argument("--out", metavar="RUN", type=Path, required=True, help="a folder for the run")
        parser.add_argument("--level", choices=LEVELS, help="for keyphrases and boundaries (paragraphs)")
        add_setting_options(parser, "`default`, for a CPU, or the `paper`'s sizes")
        parser.add_argument("--seed", metavar="N", type=int, default=0, help="the random seed (%(default)s)")

    def run(self, options: argparse.Namespace) -> None:
        run = train(
            options.model,
            options.release,
            options.out,
            level=options.level,
            preset=options.preset,
            seed=options.seed,
            settings=settings_from(options),
            progress=self.progress,
        )
        findings = [("  " * row.inner + row.name, row.value) for row in finding_rows(run.findings)]
        headline = f"Trained {run.model} into {options.out} in {run.seconds:.0f} s, on {run.device}."
        self.report(run, f"{headline}\n\n{table(('Steps', str(run.steps)), findings)}")
