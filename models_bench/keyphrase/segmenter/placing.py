"""From each utterance's chance of starting a segment to boundaries that keep their distance."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean

import numpy as np
from msgspec import Struct
from scipy.ndimage import gaussian_filter1d

from annotation.agreement.boundaries import pk, window_diff
from models_bench.keyphrase.recordings import Recording
from models_bench.keyphrase.segmenter.signals import Floats

# The defaults come first, and so win a tie.
EVIDENCE_TRIED = (0.4, 0.3, 0.25, 0.2, 0.5, 0.15, 0.6, 0.7)
DISTANCES_TRIED = ((0.1, 0.3), (0.05, 0.2), (0.05, 0.15), (0.02, 0.15), (0.05, 0.3), (0.1, 0.5), (0.2, 0.5))


class Placing(Struct, frozen=True):
    """Distances are in typical segments, so that they suit paragraphs as well as chapters."""

    segment_utterances: float
    """The mean length in training."""
    least_evidence: float = 0.4
    """The expected number of boundaries near one that is placed."""
    reach: float = 0.1
    """What counts as near. The default is wide, as suits a model with too few labels to tune on."""
    least_distance: float = 0.3

    def place(self, chances: Floats) -> list[int]:
        """The first utterance of each segment."""
        chances = np.append(0, chances[1:])
        # The model is often sure of a change, and yet spreads its chance over several utterances.
        spread = max(0.4, self.reach * self.segment_utterances)
        evidence = gaussian_filter1d(chances, spread, mode="constant") * spread * np.sqrt(2 * np.pi)
        near, distance = int(spread), int(self.least_distance * self.segment_utterances)
        free, firsts = np.ones(len(chances), bool), [0]
        free[0] = False
        for peak in np.argsort(-evidence, kind="stable"):
            if evidence[peak] < self.least_evidence:
                break
            if free[peak]:
                around = slice(max(0, peak - near), peak + near + 1)
                first = around.start + int(np.where(free[around], chances[around], -1).argmax())
                firsts.append(int(first))
                free[max(0, min(first, peak) - distance) : max(first, peak) + distance + 1] = False
        return sorted(firsts)


def tune_placing(
    start: Placing, recordings: Sequence[Recording], chances: Sequence[Floats]
) -> tuple[Placing, float, float] | None:
    """The placing with the least sum of Pk and WindowDiff, and those two. None if neither is defined."""
    tried = []
    for evidence, (reach, distance) in product(EVIDENCE_TRIED, DISTANCES_TRIED):
        placing = Placing(start.segment_utterances, evidence, reach, distance)
        cuts = [
            (recording.lengths(recording.firsts), recording.lengths(placing.place(own)))
            for recording, own in zip(recordings, chances, strict=True)
        ]
        errors = [
            [error for cut in cuts if (error := measure(*cut)) is not None] for measure in (pk, window_diff)
        ]
        if errors[0]:
            tried.append((placing, fmean(errors[0]), fmean(errors[1])))
    return min(tried, key=lambda trial: trial[1] + trial[2], default=None)
