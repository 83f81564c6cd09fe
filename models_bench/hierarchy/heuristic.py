"""The heuristic score of Li et al. (2021): the mean of BERTScore and the cosine of sentence embeddings.

It compares each Long item with its source, so a copy scores 1. Read it beside the compression.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

import torch
from msgspec import Struct
from torch import Tensor
from torch.nn.functional import normalize

from corpus.transcript import Transcript
from models_bench.hardware import best_device
from models_bench.hierarchy.chunks import fixed_chunks
from models_bench.hierarchy.loading import Builders
from models_bench.pretrained import load_encoder
from workspace.progress import Progress

Cut = Literal["semantic", "fixed"]

BEST_LAYERS = {"roberta-base": 10, "roberta-large": 17, "bert-base-multilingual-cased": 9}
"""As BERTScore's authors tuned them. Any other encoder gives its last."""
MOST_TOKENS = 512


class BertScore:
    """F1 with no rescaling and no IDF weights, which are the published code's defaults."""

    def __init__(self, encoder: str) -> None:
        pretrained = load_encoder(encoder, layers=BEST_LAYERS.get(encoder.rpartition("/")[2]))
        self._tokenizer, self._network = pretrained.tokenizer, pretrained.network.eval().to(best_device())

    def __call__(self, candidate: str, reference: str) -> float:
        likeness = self._tokens(candidate) @ self._tokens(reference).T
        # The marks at either end can be matched, but are not themselves scored.
        precision, recall = (likeness.amax(axis)[1:-1].mean().nan_to_num().item() for axis in (1, 0))
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    @torch.inference_mode()
    def _tokens(self, text: str) -> Tensor:
        most = min(MOST_TOKENS, self._tokenizer.model_max_length)
        tokens = self._tokenizer(f" {text}", truncation=True, max_length=most, return_tensors="pt")
        return normalize(self._network(**tokens.to(best_device())).last_hidden_state[0])


class Scored(NamedTuple):
    bertscore: float
    cosine: float
    source_words: int
    words: int
    verbatim: bool


class Figures(Struct):
    """Scores are means over items, and None where there are no items."""

    items: int
    heuristic: float | None
    bertscore: float | None
    cosine: float | None
    compression: float | None
    """The items' words over those of their chunks."""

    @classmethod
    def of(cls, scored: Sequence[Scored]) -> "Figures":
        if not scored:
            return cls(0, None, None, None, None)
        bertscore, cosine, source_words, words, _ = map(fmean, zip(*scored, strict=True))
        return cls(len(scored), (bertscore + cosine) / 2, bertscore, cosine, words / source_words)


class CutFigures(Struct):
    cut: Cut
    all: Figures
    rewritten: Figures
    """Of the items that the summarizer wrote, without those that are their source's own words."""


def compare_cuts(
    transcripts: Sequence[Transcript], builders: Builders, encoder: str, progress: Progress
) -> list[CutFigures]:
    bertscore = BertScore(encoder)
    scored: dict[Cut, list[Scored]] = {"semantic": [], "fixed": []}
    for transcript in transcripts:
        builder = builders.for_language(transcript.language)
        spoken = builder.spoken
        semantic = [chunk for turn in builder.chunks(transcript.utterances) for chunk in turn]
        fixed = fixed_chunks(transcript.utterances, spoken, builder.settings.chunk_words)
        for rows, chunks in zip(scored.values(), (semantic, fixed), strict=True):
            for done, (chunk, item) in enumerate(zip(chunks, builder.long(chunks, progress), strict=True)):
                progress.advance("Scoring", done, len(chunks))
                if item:
                    source = spoken.join(sentence.text for sentence in chunk)
                    first, second = builder.embed([source, item.text])
                    sizes = spoken.count_words(source), spoken.count_words(item.text)
                    rows.append(
                        Scored(bertscore(item.text, source), float(first @ second), *sizes, item.verbatim)
                    )
    return [
        CutFigures(cut, Figures.of(rows), Figures.of([row for row in rows if not row.verbatim]))
        for cut, rows in scored.items()
    ]
