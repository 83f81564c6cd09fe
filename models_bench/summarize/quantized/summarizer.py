"""A trained Quantized Transformer picks the utterances that lie nearest a clip's most popular codes."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from scipy.special import softmax
from tokenizers import Tokenizer

from models_bench.hardware import best_device
from models_bench.run_folder import MODEL, RunRecord
from models_bench.summarize.bags import Table, stem_counts, tfidf_cosines
from models_bench.summarize.clips import Clip, Summarizer
from models_bench.summarize.quantized.model import QuantizedTransformer
from models_bench.summarize.quantized.settings import Settings
from models_bench.training_loop import load_weights
from workspace.errors import Refused
from workspace.progress import Progress

TOKENIZER = f"{MODEL}/tokenizer.json"
POPULAR_SHARE = 0.1
NEAREST = 5
REDUNDANT = 0.75


def votes(distances: Table) -> Table:
    """From squared distances, utterances × heads × codes: each one's expected share of the paper's draws.

    A draw takes a popular code in proportion to its count, and then one of that code's nearest utterances.
    """
    total = np.zeros(len(distances))
    for of_head in distances.transpose(1, 0, 2):
        counts = np.bincount(of_head.argmin(axis=1))
        popular = np.argsort(-counts, kind="stable")[
            : max(1, round(POPULAR_SHARE * np.count_nonzero(counts)))
        ]
        for code in popular:
            nearest = np.argsort(of_head[:, code], kind="stable")[:NEAREST]
            total[nearest] += counts[code] / counts[popular].sum() * softmax(-of_head[nearest, code])
    return total


def repeats_last(clip: Clip, ranking: list[int]) -> list[int]:
    cosines, row = (
        tfidf_cosines(stem_counts(clip)),
        {said.index: at for at, said in enumerate(clip.candidates)},
    )
    fresh: list[int] = []
    repeats: list[int] = []
    for position in ranking:
        repeated = (cosines[row[position], [row[each] for each in fresh]] >= REDUNDANT).any()
        (repeats if repeated else fresh).append(position)
    return fresh + repeats


def read_tokenizer(folder: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception:  # The library raises nothing narrower.
        raise Refused(f"{folder / TOKENIZER} is missing or damaged; copy the run again.") from None


def tokenize(tokenizer: Tokenizer, texts: Sequence[str], settings: Settings) -> list[list[int]]:
    return [each.ids[: settings.max_tokens] for each in tokenizer.encode_batch(list(texts))]


def load(run: RunRecord, folder: Path, languages: set[str], progress: Progress) -> Summarizer:
    settings, tokenizer = msgspec.convert(run.settings, Settings), read_tokenizer(folder)
    model = QuantizedTransformer(tokenizer.get_vocab_size(), settings)
    load_weights(model, folder)
    model.to(best_device()).eval()

    @torch.inference_mode()
    def summarize(clip: Clip) -> list[int]:
        if not clip.candidates:
            return []
        vectors = model.vectors(tokenize(tokenizer, [said.text for said in clip.candidates], settings))
        distances = model.codebook.distances(vectors).cpu().double().numpy()
        return repeats_last(clip, clip.best_first(votes(distances)))

    return summarize
