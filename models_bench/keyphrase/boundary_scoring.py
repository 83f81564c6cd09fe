"""Scores where segments start, by Pk and WindowDiff, for each recording and then averaged."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from annotation.agreement.boundaries import pk, window_diff
from annotation.agreement.estimate import Estimate
from models_bench.keyphrase.recordings import Recording, labelled_recordings
from models_bench.keyphrase.systems import load_segmenter
from models_bench.metrics.means import column_means
from models_bench.predictions import SegmentPrediction, read_rows
from models_bench.run_folder import Level
from models_bench.scorer import Mark, Outcome, Result, Scorer, Scores
from workspace.errors import Refused
from workspace.progress import Progress

# The shortest window spans three utterances.
LEAST_UTTERANCES = 3
NEAR = 2
"""A boundary is marked as found if the other side has one within this many utterances. No score uses it."""


class BoundaryScores(Scores, kw_only=True, tag="boundaries"):
    level: Level
    recordings: int
    pk: Estimate
    window_diff: Estimate
    segments: Estimate
    """Proposed for a recording."""
    reference_segments: float


class BoundaryScorer(Scorer[list[int]]):
    noun, headline, needs = "recording", "Pk", "labelled recordings of three utterances or more"
    lower_is_better = True

    @cached_property
    def scored(self) -> list[Recording]:
        labelled = labelled_recordings(self.release, self.level, self.split)
        return [recording for recording in labelled if len(recording.utterances) >= LEAST_UTTERANCES]

    @property
    def recordings(self) -> list[str]:
        return [recording.id for recording in self.scored]

    def ask(self, system: str, progress: Progress) -> list[list[int]]:
        segment = load_segmenter(system, self.level, self.release)
        return segment([replace(recording, firsts=[]) for recording in self.scored], progress)

    def read(self, file: Path) -> list[list[int] | None]:
        lengths = {recording.id: len(recording.utterances) for recording in self.scored}
        firsts: defaultdict[str, set[int]] = defaultdict(lambda: {0})
        for where, row in read_rows(file, SegmentPrediction):
            if row.recording in lengths:
                if row.first >= lengths[row.recording]:
                    raise Refused(f"{where}: {row.recording} ends at utterance {lengths[row.recording] - 1}.")
                firsts[row.recording].add(row.first)
        return [sorted(firsts[name]) if name in firsts else None for name in lengths]

    def measure(self, system: str, answers: Sequence[list[int] | None]) -> Result:
        rows, outcomes = [], []
        for recording, firsts in zip(self.scored, answers, strict=True):
            cuts = recording.lengths(recording.firsts), recording.lengths(firsts or [0])
            errors = (pk(*cuts) or 0.0, window_diff(*cuts) or 0.0) if firsts else (1.0, 1.0)
            rows.append((*errors, len(firsts or [])))
            expected, found = recording.firsts[1:], (firsts or [])[1:]
            outcomes.append(
                Outcome(
                    recording=recording.id,
                    first=0,
                    last=len(recording.utterances) - 1,
                    figure=errors[0],
                    reference=_marks(expected, found),
                    predicted=_marks(found, expected),
                )
            )
        mean_pk, mean_window_diff, segments = column_means(rows, self.recordings)
        scores = BoundaryScores(
            system=system,
            split=self.split,
            missing_predictions=answers.count(None),
            level=self.level,
            recordings=len(self.scored),
            pk=mean_pk.estimate,
            window_diff=mean_window_diff.estimate,
            segments=segments.estimate,
            reference_segments=sum(len(recording.firsts) for recording in self.scored) / len(self.scored),
        )
        return Result(scores, {"Pk": mean_pk, "WindowDiff": mean_window_diff}, outcomes)


def _marks(ours: list[int], theirs: list[int]) -> list[Mark]:
    return [
        Mark(bisect_left(theirs, at - NEAR) < bisect_left(theirs, at + NEAR + 1), utterance=at) for at in ours
    ]
