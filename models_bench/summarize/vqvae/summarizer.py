"""A trained VQ-VAE as a summarizer."""

from pathlib import Path

from models_bench.pretrained import language_warning
from models_bench.run_folder import RunRecord
from models_bench.summarize.clips import Summarizer
from models_bench.summarize.vqvae.coder import Coder
from models_bench.summarize.vqvae.selection import rank
from workspace.progress import Progress


def load(run: RunRecord, folder: Path, languages: set[str], progress: Progress) -> Summarizer:
    coder = Coder.of_run(run, folder)
    if warning := language_warning(coder.settings.encoder, languages):
        progress.log(warning)
    return lambda clip: rank(clip, coder.count_codes(clip), run.findings["prominent_codes"])
