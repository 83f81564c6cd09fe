"""The keyphrases of each paragraph or chapter."""

from collections.abc import Iterable

from models_bench.keyphrase.prediction import predict_keyphrases
from models_bench.keyphrase.scoring import KeyphraseScorer, KeyphraseScores
from models_bench.predictions import SegmentPrediction
from models_bench.tasks.task import Asked, Definition, Report, Scoring, Table, percent
from workspace.wording import counted


def predict(asked: Asked) -> Iterable[SegmentPrediction]:
    assert asked.level
    return predict_keyphrases(asked.system, asked.transcripts(), asked.level, asked.segmenter, asked.progress)


def describe(scores: KeyphraseScores) -> Report:
    rows = [
        (f"{name} at {cutoff}", kind.segments, percent(at.precision), percent(at.recall), percent(at.f1))
        for name, kind in {"all": scores.all, "present": scores.present, "absent": scores.absent}.items()
        for cutoff, at in kind.at.items()
    ]
    lines: list[str | Table] = [Table(("Phrases", "Segments", "Precision", "Recall", "F1"), rows)]
    if scores.segments_without_keyphrases:
        lines += ["", f"Segments with no reference phrase, left out: {scores.segments_without_keyphrases}."]
    return counted(scores.all.segments, scores.level.removesuffix("s")), lines


TASK = Definition(
    predict,
    Scoring(
        scorer=KeyphraseScorer,
        scores=KeyphraseScores,
        describe=describe,
        template="parts/keyphrase_scores.html",
        row_fields=("first", "keyphrases"),
        errors="transcript",
    ),
)
