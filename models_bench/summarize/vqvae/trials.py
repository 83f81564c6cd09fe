"""Judges a finished run on the validation split, at several numbers of prominent codes."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from annotation.agreement.estimate import Estimate
from models_bench.run_folder import read_run
from models_bench.summarize.vqvae.codebook import CODEBOOK, Codebook
from models_bench.summarize.vqvae.examples import tuning_clips
from models_bench.summarize.vqvae.selection import prominent_choices, sweep_prominent
from workspace.progress import Progress


class Trial(Struct):
    codes: int
    filters: int
    prominent: int
    f1: Estimate
    """With five utterances, on the validation split."""
    live_codes: int
    collapsed: bool


def judge(folder: Path, release: Path, prominent: Sequence[int], progress: Progress) -> list[Trial]:
    """Every P is read from the same codes, so each clip is encoded once."""
    # The web process reads trials, and must not import torch.
    from models_bench.summarize.vqvae.coder import Coder

    run = read_run(folder)
    coder = Coder.of_run(run, folder)
    settings = coder.settings
    clips, _ = tuning_clips(release, settings, run.seed)
    counts = coder.count_in_each(clips, "Judging", progress)
    codebook = msgspec.json.decode((folder / CODEBOOK).read_bytes(), type=Codebook)
    collapsed = codebook.collapse_warning is not None
    return [
        Trial(settings.codes, settings.filters, each, f1.estimate, codebook.live, collapsed)
        for each, f1 in sweep_prominent(clips, counts, prominent_choices(settings.codes, prominent)).items()
    ]
