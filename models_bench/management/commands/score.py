import argparse
from pathlib import Path

from django.core.management.base import CommandParser

from annotation.agreement.estimate import Estimate
from corpus.transcript import SPLITS
from models_bench.compare import Comparison, compare
from models_bench.keyphrase.boundary_scoring import BoundaryScores
from models_bench.keyphrase.scoring import KeyphraseScores
from models_bench.registry import BASELINE_NAMES
from models_bench.run_folder import LEVELS
from models_bench.score import SCORERS, AnyScores, score
from models_bench.summarize.scoring import SummaryScores
from workspace.command import EarmarkCommand, table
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


def _describe(scores: AnyScores) -> str:
    match scores:
        case SummaryScores():
            scored, lines = counted(scores.clips, "clip"), _summaries(scores)
        case KeyphraseScores():
            scored, lines = counted(scores.all.segments, scores.level.removesuffix("s")), _keyphrases(scores)
        case BoundaryScores():
            scored, lines = (
                f"the {scores.level} of {counted(scores.recordings, 'recording')}",
                _boundaries(scores),
            )
    if scores.missing_predictions:
        lines.append(f"With no prediction, and counted as wrong: {scores.missing_predictions}.")
    heading = f"{scores.system} on {scored} of the {scores.split} split, in percent with 95% intervals."
    return "\n".join([heading, "", *lines])


def _summaries(scores: SummaryScores) -> list[str]:
    rows = [
        (k, _percent(at.precision), _percent(at.recall), _percent(at.f1), f"{at.words.value:.0f}")
        for k, at in scores.at.items()
    ]
    lines = [
        table(("Utterances", "Precision", "Recall", "F1", "Words"), rows),
        "",
        f"ROUGE-1  {_percent(scores.rouge1)}",
        f"ROUGE-2  {_percent(scores.rouge2)}",
        f"ROUGE-L  {_percent(scores.rougeL)}",
    ]
    if scores.clips_without_abstract:
        lines.append(f"Clips with no abstract, left out of ROUGE: {scores.clips_without_abstract}.")
    return lines


def _keyphrases(scores: KeyphraseScores) -> list[str]:
    rows = [
        (f"{name} at {cutoff}", kind.segments, _percent(at.precision), _percent(at.recall), _percent(at.f1))
        for name, kind in {"all": scores.all, "present": scores.present, "absent": scores.absent}.items()
        for cutoff, at in kind.at.items()
    ]
    lines = [table(("Phrases", "Segments", "Precision", "Recall", "F1"), rows)]
    if scores.segments_without_keyphrases:
        lines += ["", f"Segments with no reference phrase, left out: {scores.segments_without_keyphrases}."]
    return lines


def _boundaries(scores: BoundaryScores) -> list[str]:
    return [
        f"Pk          {_percent(scores.pk)}",
        f"WindowDiff  {_percent(scores.window_diff)}",
        "",
        f"Lower is better. A recording gets {scores.segments.value:.1f} segments, "
        f"and has {scores.reference_segments:.1f} in the reference.",
    ]


def _describe_comparison(comparison: Comparison) -> str:
    scorer = SCORERS[comparison.task]
    rows = [
        (
            each.figure,
            *map(_percent, (each.system, each.against)),
            _percent(each.difference, "+"),
            each.verdict,
        )
        for each in comparison.differences
    ]
    return "\n\n".join(
        [
            f"{comparison.system} against {comparison.against}, in percent with paired 95% intervals.",
            table(("", comparison.system, comparison.against, "Difference", "Verdict"), rows),
            f"By {scorer.headline}, it wins on {counted(comparison.wins, scorer.noun)}, "
            f"ties on {comparison.ties:,} and loses on {comparison.losses:,}.",
        ]
    )


def _percent(figure: Estimate, sign: str = "") -> str:
    if figure.value is None:
        return "none"
    if figure.low is None or figure.high is None:
        return f"{100 * figure.value:{sign}.1f}"
    value, low, high = (f"{100 * share:{sign}.1f}" for share in (figure.value, figure.low, figure.high))
    return f"{value} ({low}{' to ' if sign else '–'}{high})"
