"""Long, Medium and Short summaries of each recording. A release holds nothing to score them against."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

from models_bench.hierarchy.settings import PRESETS
from models_bench.predictions import HierarchyPrediction
from models_bench.registry import laid_over
from models_bench.systems import Board, load_baseline
from models_bench.tasks.task import Asked, Definition
from workspace.progress import Progress

if TYPE_CHECKING:
    from models_bench.hierarchy.loading import Builders

MODEL = "hierarchy"


def load_builders(preset: str, settings: dict[str, Any], progress: Progress) -> "Builders":
    resolved = laid_over(MODEL, PRESETS, preset, settings)
    return cast("Builders", load_baseline(MODEL, Board("hierarchies"), None)(resolved, progress))


def predict(asked: Asked) -> Iterator[HierarchyPrediction]:
    transcripts = asked.transcripts()
    builders = load_builders(asked.preset, asked.settings, asked.progress)
    for transcript in transcripts:
        levels = builders.for_language(transcript.language).levels(transcript.utterances, asked.progress)
        yield HierarchyPrediction(transcript.id, levels.long, levels.medium, levels.short)


TASK = Definition(predict)
