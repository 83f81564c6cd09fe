import argparse
from pathlib import Path

from django.core.management.base import CommandParser

from corpus.readers import read_file
from models_bench.setting_options import add_setting_options, settings_from
from models_bench.tasks.hierarchies import load_builders
from workspace.command import EarmarkCommand
from workspace.text_table import table


class Command(EarmarkCommand):
    help = (
        "Score the Long level of `hierarchy` under semantic and under fixed cuts, by the paper's heuristic."
    )
    example = "earmark heuristic meeting.vtt"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="a transcript or a bundle")
        add_setting_options(parser, "`default`, or the `paper`'s")
        parser.add_argument(
            "--encoder", metavar="NAME", default="FacebookAI/roberta-base", help="for BERTScore (%(default)s)"
        )
        parser.add_argument("--language", default="en", help="for a file that states none (%(default)s)")

    def run(self, options: argparse.Namespace) -> None:
        transcripts = list(read_file(options.file, language=options.language))
        builders = load_builders(options.preset, settings_from(options), self.progress)
        # Imported here, once torch is known to be installed.
        from models_bench.hierarchy.heuristic import compare_cuts

        cuts = compare_cuts(transcripts, builders, options.encoder, self.progress)
        rows = [
            (
                f"{cut.cut.capitalize()}, {which}",
                each.items,
                *(
                    "none" if figure is None else f"{figure:.2f}"
                    for figure in (each.heuristic, each.bertscore, each.cosine, each.compression)
                ),
            )
            for cut in cuts
            for which, each in (("all items", cut.all), ("rewritten items", cut.rewritten))
        ]
        self.report(
            {"cuts": cuts}, table(("Cut", "Items", "Heuristic", "BERTScore", "Cosine", "Compression"), rows)
        )
