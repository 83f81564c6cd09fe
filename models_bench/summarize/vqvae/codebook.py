"""What a finished run says of its codes. It holds positions and counts, and no text. It needs no torch."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from models_bench.run_folder import MODEL
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip
from models_bench.summarize.vqvae.selection import CodeCounts, commonest_first, rank, scores
from models_bench.summarize.vqvae.settings import SKIPPED

CODEBOOK = f"{MODEL}/codebook.json"
EXPLORED_CLIPS = 40
MOST_CODES_SHOWN = 100
# As in the paper's appendix.
REPRESENTATIVES = 5
LEAST_LIVE_SHARE = 0.1


class Representative(Struct):
    utterance: int
    positions: int
    """How many of its vector's positions take the code."""


class ProminentCode(Struct):
    code: int
    share: float
    """Of all the positions in the clip."""
    counted: bool
    """The clip's two commonest codes add to no score."""
    representatives: list[Representative]
    """The utterances that take it most often."""


class ExploredClip(Struct):
    recording: str
    fingerprint: str
    number: int
    word_counts: dict[int, int]
    """Of each of its utterances, by position in the recording."""
    codes: list[ProminentCode]
    """The commonest first."""
    scores: dict[int, int]
    """An utterance that is too short to pick has none."""
    extract: list[int]
    reference: list[int]


class Codebook(Struct):
    usage: list[int]
    """How many positions take each code, in a sample of the training utterances."""
    prominent: int
    clips: list[ExploredClip]

    @property
    def live(self) -> int:
        return sum(map(bool, self.usage))

    @property
    def perplexity(self) -> float:
        """The number of codes that would carry as much if they were used evenly."""
        total = sum(self.usage)
        return math.exp(-sum(taken / total * math.log(taken / total) for taken in self.usage if taken))

    @property
    def collapse_warning(self) -> str | None:
        if self.live > SKIPPED and self.live >= LEAST_LIVE_SHARE * len(self.usage):
            return None
        return (
            f"The codebook has collapsed: the training text takes only {self.live:,} of its "
            f"{len(self.usage):,} codes. Train again with codebook_start=data and restart_after=50, "
            "or with fewer codes."
        )


def explore_clip(clip: Clip, fingerprint: str, counts: CodeCounts, prominent: int) -> ExploredClip:
    """Table 7 of the paper, for one clip."""
    positions: Sequence[int] = [utterance.index for utterance in clip.candidates]
    codes = []
    for place, code in enumerate(commonest_first(counts)[: min(prominent, MOST_CODES_SHOWN)].tolist()):
        taken = counts[:, code]
        most = np.argsort(-taken, kind="stable")[:REPRESENTATIVES]
        if representatives := [Representative(positions[at], int(taken[at])) for at in most if taken[at]]:
            codes.append(
                ProminentCode(code, float(taken.sum() / counts.sum()), place >= SKIPPED, representatives)
            )
    return ExploredClip(
        recording=clip.recording,
        fingerprint=fingerprint,
        number=clip.number,
        word_counts={utterance.index: utterance.word_count for utterance in clip.utterances},
        codes=codes,
        scores=dict(zip(positions, scores(counts, prominent), strict=True)),
        extract=sorted(rank(clip, counts, prominent)[:EXTRACT_LENGTH]),
        reference=clip.extract,
    )
