import argparse
from pathlib import Path

from django.core.management.base import CommandParser

from annotation.agreement.estimate import Estimate
from corpus.transcript import SPLITS
from models_bench.registry import BASELINES
from models_bench.score import Scores, score
from workspace.command import EarmarkCommand, table


class Command(EarmarkCommand):
    help = "Score a baseline, a run or a file of predictions on a release."
    example = "earmark score textrank releases/first"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "model",
            metavar="MODEL",
            help=f"a baseline ({', '.join(BASELINES['summaries'])}), a run's folder, or a file as `predict` writes it",
        )
        parser.add_argument("release", metavar="RELEASE", type=Path, help="a release's folder")
        parser.add_argument("--split", choices=SPLITS, default="test", help="what to score (%(default)s)")

    def run(self, options: argparse.Namespace) -> None:
        scores = score(options.model, options.release, split=options.split, progress=self.progress)
        self.report(scores, _describe(scores))


def _describe(scores: Scores) -> str:
    rows = [
        (k, _percent(at.precision), _percent(at.recall), _percent(at.f1), f"{at.words.value:.0f}")
        for k, at in scores.at.items()
    ]
    lines = [
        f"{scores.system} on the {scores.split} split, in percent with 95% intervals. Clips: {scores.clips}.",
        "",
        table(("Utterances", "Precision", "Recall", "F1", "Words"), rows),
        "",
        f"ROUGE-1  {_percent(scores.rouge1)}",
        f"ROUGE-2  {_percent(scores.rouge2)}",
        f"ROUGE-L  {_percent(scores.rougeL)}",
    ]
    if scores.clips_without_abstract:
        lines.append(f"Clips with no abstract, left out of ROUGE: {scores.clips_without_abstract}.")
    if scores.missing_predictions:
        lines.append(f"Clips with no prediction, counted as wrong: {scores.missing_predictions}.")
    return "\n".join(lines)


def _percent(figure: Estimate) -> str:
    if figure.value is None:
        return "none"
    if figure.low is None or figure.high is None:
        return f"{100 * figure.value:.1f}"
    return f"{100 * figure.value:.1f} ({100 * figure.low:.1f}–{100 * figure.high:.1f})"
