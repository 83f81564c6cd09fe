"""Where paragraphs or chapters start."""

from collections.abc import Iterable

from models_bench.keyphrase.boundary_scoring import BoundaryScorer, BoundaryScores
from models_bench.keyphrase.prediction import predict_boundaries
from models_bench.predictions import SegmentPrediction
from models_bench.tasks.task import Asked, Definition, Report, Scoring, percent
from workspace.wording import counted


def predict(asked: Asked) -> Iterable[SegmentPrediction]:
    assert asked.level
    return predict_boundaries(asked.system, asked.transcripts(), asked.level, asked.progress)


def describe(scores: BoundaryScores) -> Report:
    return f"the {scores.level} of {counted(scores.recordings, 'recording')}", [
        f"Pk          {percent(scores.pk)}",
        f"WindowDiff  {percent(scores.window_diff)}",
        "",
        f"Lower is better. A recording gets {scores.segments.value:.1f} segments, "
        f"and has {scores.reference_segments:.1f} in the reference.",
    ]


TASK = Definition(
    predict,
    Scoring(
        scorer=BoundaryScorer,
        scores=BoundaryScores,
        describe=describe,
        template="parts/boundary_scores.html",
        row_fields=("first",),
        errors="lanes",
    ),
)
