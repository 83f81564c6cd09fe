import argparse
from pathlib import Path

from django.core.management.base import CommandParser

from corpus.recognition import RECOGNISERS
from models_bench.cascade.results import Cascade
from models_bench.cascade.study import Study, run_study
from models_bench.management.commands.transcribe import add_silence_arguments, silence_of
from models_bench.setting_options import settings_from
from models_bench.tasks.task import percent
from workspace.command import EarmarkCommand
from workspace.errors import Refused
from workspace.files import StoredFolder
from workspace.shapes import parse
from workspace.text_table import table
from workspace.wording import counted


class Command(EarmarkCommand):
    help = "Tune a recogniser and teaser models, and score every pairing. Repeat it to resume."
    example = "earmark cascade releases/first --out runs/cascade --set wav2vec2.epochs=1"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("release", metavar="RELEASE", type=Path, help="a release's folder, with media")
        parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a folder for the runs")
        parser.add_argument(
            "--preset", default="default", help="`default`, for a CPU, or the `paper`'s sizes"
        )
        parser.add_argument("--seed", metavar="N", type=int, default=0, help="the random seed (%(default)s)")
        parser.add_argument(
            "--recogniser", choices=RECOGNISERS, action="append", default=[], help="try this one too"
        )
        parser.add_argument(
            "--set",
            metavar="MODEL.NAME=VALUE",
            action="append",
            default=[],
            help="change a setting of wav2vec2 or teaser",
        )
        add_silence_arguments(parser)

    def run(self, options: argparse.Namespace) -> None:
        settings: dict[str, dict[str, str]] = {"wav2vec2": {}, "teaser": {}}
        for name, value in settings_from(options).items():
            model, _, setting = name.partition(".")
            if model not in settings:
                raise Refused(f"Name the model first, as in wav2vec2.{name} or teaser.{name}.")
            settings[model][setting] = value
        chosen = {"preset": options.preset, "seed": options.seed, "recognisers": options.recogniser}
        study = parse(chosen | settings, Study)
        study.silence = silence_of(options)
        cascade = run_study(study, options.release, options.out, StoredFolder(options.out), self.progress)
        self.report(cascade, _describe(cascade))


def _describe(cascade: Cascade) -> str:
    parts = [f"On {counted(cascade.talks, 'test talk')}, in percent with 95% intervals."]
    for each in cascade.tables():
        rows = ([*row.names, *map(percent, row.figures)] for row in each.rows)
        parts.append(f"{each.title}. {each.note}\n{table([*each.names, *each.figures], rows)}")
    return "\n\n".join([*parts, f"Fine-tuning changed WER by {percent(cascade.wer_change, '+')}."])
