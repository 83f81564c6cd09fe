"""A trained VQ-VAE as a summarizer."""

from pathlib import Path

import msgspec
import numpy as np
from torch import nn

from models_bench.hardware import best_device, has_bfloat16
from models_bench.pretrained import language_warning, load_encoder
from models_bench.run_folder import RECORD, WEIGHTS, RunRecord
from models_bench.summarize.clips import Clip, Summarizer
from models_bench.summarize.vqvae.model import Embedder, Quantizer
from models_bench.summarize.vqvae.selection import CodeCounts, rank
from models_bench.summarize.vqvae.settings import Settings
from models_bench.training_loop import load_tensors
from workspace.errors import Refused
from workspace.progress import Progress


def load(run: RunRecord, folder: Path, languages: set[str], progress: Progress) -> Summarizer:
    settings = msgspec.convert(run.settings, Settings)
    if warning := language_warning(settings.encoder, languages):
        progress.log(warning)
    pretrained = load_encoder(
        settings.encoder, revision=run.base_model_revision, layers=settings.encoder_layers
    )
    device = best_device()
    embedder, quantizer = Embedder(pretrained, settings).to(device), Quantizer(settings).to(device)
    try:
        kept_parts(embedder, quantizer, settings).load_state_dict(load_tensors(folder / WEIGHTS))
    except RuntimeError:
        raise Refused(f"{folder / WEIGHTS} does not belong with its {RECORD}; copy the run again.") from None
    embedder.freeze(bfloat16=settings.bfloat16 and has_bfloat16(device))
    return lambda clip: rank(clip, count_codes(embedder, quantizer, clip), run.findings["prominent_codes"])


def kept_parts(embedder: Embedder, quantizer: Quantizer, settings: Settings) -> nn.ModuleDict:
    """What a finished run stores. A frozen encoder is loaded by name again."""
    return nn.ModuleDict(
        {"quantizer": quantizer} | ({"embedder": embedder} if settings.train_encoder else {})
    )


def count_codes(embedder: Embedder, quantizer: Quantizer, clip: Clip) -> CodeCounts:
    """Each clip is embedded by itself, so that rounding never makes its picks depend on another clip."""
    texts = [utterance.text for utterance in clip.candidates]
    counts = np.zeros((len(texts), len(quantizer.codebook)), dtype=np.int32)
    if texts:
        codes = quantizer.codes(embedder.embed_all(embedder.tokenize(texts))).cpu().numpy()
        np.add.at(counts, (np.arange(len(texts))[:, None], codes), 1)
    return counts
