import argparse
from pathlib import Path

from django.core.management.base import CommandParser

from corpus.transcript import SPLITS
from models_bench.compare import Comparison, compare
from models_bench.registry import BASELINE_NAMES
from models_bench.run_folder import LEVELS
from models_bench.score import SCORINGS, score
from models_bench.scorer import Scores
from models_bench.tasks.task import percent
from workspace.command import EarmarkCommand
from workspace.text_table import table
from workspace.wording import counted


class Command(EarmarkCommand):
    help = "Score a baseline, a run or a file of predictions on a release, or compare two."
    example = "earmark score runs/first releases/first --against tfidf"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "model",
            metavar="MODEL",
            help=f"a baseline ({', '.join(BASELINE_NAMES)}), a run's folder, or a file of predictions",
        )
        parser.add_argument("release", metavar="RELEASE", type=Path, help="a release's folder")
        parser.add_argument(
            "--level", choices=LEVELS, help="of keyphrases or boundaries (the run's, or paragraphs)"
        )
        parser.add_argument("--split", choices=SPLITS, default="test", help="what to score (%(default)s)")
        parser.add_argument("--against", metavar="MODEL", help="another system, for a paired comparison")

    def run(self, options: argparse.Namespace) -> None:
        what = {"level": options.level, "split": options.split, "progress": self.progress}
        if options.against:
            comparison = compare(options.model, options.against, options.release, **what)
            self.report(comparison, _describe_comparison(comparison))
        else:
            scores = score(options.model, options.release, **what)
            self.report(scores, _describe(scores))


def _describe(scores: Scores) -> str:
    describe = next(each.describe for each in SCORINGS.values() if isinstance(scores, each.scores))
    scored, lines = describe(scores)
    if scores.missing_predictions:
        lines.append(f"With no prediction, and counted as wrong: {scores.missing_predictions}.")
    heading = f"{scores.system} on {scored} of the {scores.split} split, in percent with 95% intervals."
    return "\n".join([heading, "", *(line if isinstance(line, str) else table(*line) for line in lines)])


def _describe_comparison(comparison: Comparison) -> str:
    scorer = SCORINGS[comparison.task].scorer
    rows = [
        (
            each.figure,
            *map(percent, (each.system, each.against)),
            percent(each.difference, "+"),
            each.verdict,
        )
        for each in comparison.differences
    ]
    parts = [
        f"{comparison.system} against {comparison.against}, in percent with paired 95% intervals.",
        table(("", comparison.system, comparison.against, "Difference", "Verdict"), rows),
    ]
    if comparison.wins is not None:
        parts.append(
            f"By {comparison.differences[0].figure}, it wins on {counted(comparison.wins, scorer.noun)}, "
            f"ties on {comparison.ties:,} and loses on {comparison.losses:,}."
        )
    return "\n\n".join(parts)
